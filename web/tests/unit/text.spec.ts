import { expect, test } from "@playwright/test";
import { openingOf } from "@/features/conversation/opening";
import { titleOf } from "@/features/conversation/title";
import { en } from "@/i18n/en";
import { ur } from "@/i18n/ur";
import { splitPatch } from "@/ui/patch";
import { plainWords } from "@/ui/plainWords";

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

test("a file's name is read whole, even if it holds ` b/` or was renamed", () => {
  const names = (patch: string) => splitPatch(patch).map((it) => it.path);
  expect(names("diff --git a/dir a b/x y.txt b/dir a b/x y.txt\nnew file mode 100644\n")).toEqual(["dir a b/x y.txt"]);
  expect(names("diff --git a/old b/a b/new\nrename from old\nrename to a b/new\n")).toEqual(["a b/new"]);
  expect(names('diff --git "a/say \\"hi\\"" "b/say \\"hi\\""\n')).toEqual(['say "hi"']);
  expect(names("diff --git a/a b/a\n@@ -0,0 +1 @@\n+x\u2028diff --git a/fake b/fake\n")).toEqual(["a"]);
});

test("a refusal names people and things, and leaves a branch's name alone", () => {
  const id = "0".repeat(32);
  expect(
    plainWords(`apr_${id} is already approved by usr_${id}`, (it) => (it.startsWith("usr") ? "Sana" : undefined)),
  ).toBe("This request is already approved by Sana");
  expect(plainWords(`naqsha/plan_${id} has moved`)).toBe(`naqsha/plan_${id} has moved`);
});

test("a text from outside is folded for its lines or its length, and no character is cut in half", () => {
  expect(openingOf("A short\nticket")).toBeUndefined();
  expect(openingOf("line\r\n".repeat(20))).toBe("line\nline\nline\nline…");
  expect(openingOf(`a${"😀".repeat(1000)}`)).toBe(`a${"😀".repeat(399)}…`);
});
