import { expect, test } from "@playwright/test";
import { titleOf } from "@/features/conversation/title";
import { en } from "@/i18n/en";
import { ur } from "@/i18n/ur";
import { splitPatch } from "@/ui/patch";

test("a title is the first line without /plan, and always fits the server's limit", () => {
  const messages = ["/plan", "/plan\nFix it\nnow", "/planet", "/plan\u3000Go"];
  expect(messages.map(titleOf)).toEqual([undefined, "Fix it", "/planet", "Go"]);
  expect(Buffer.byteLength(titleOf("😀".repeat(99))!)).toBeLessThanOrEqual(256);
});

test("a patch is split by file, whatever its lines or its names look like", () => {
  const text = "diff --git a/a b b/a b\n--- a/a b\n+++ b/a b\n@@ -1 +1 @@\n--- x\n+diff --git y\n";
  const binary = "diff --git a/logo b/logo\nBinary files differ\n";
  const quoted = 'diff --git "a/\\330\\247" "b/\\330\\247"\n@@ -0,0 +1 @@\n+x\n';
  expect(splitPatch(text + binary + quoted)).toEqual([
    { path: "a b", lines: ["@@ -1 +1 @@", "--- x", "+diff --git y"] },
    { path: "logo", lines: ["Binary files differ"] },
    { path: "ا", lines: ["@@ -0,0 +1 @@", "+x"] },
  ]);
});

const placeholders = (words: object | string): unknown =>
  typeof words === "string"
    ? words.match(/{{.*?}}/g)?.sort()
    : Object.entries(words).map(([key, value]) => [key, placeholders(value as object)]);

test("each Urdu string has the placeholders of its English", () => {
  expect(placeholders(ur)).toEqual(placeholders(en));
});
