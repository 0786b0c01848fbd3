import { expect, test } from "@playwright/test";
import { hasRoundedInteger, parseReply } from "@/api/json";
import { openingOf } from "@/features/conversation/opening";
import { titleOf } from "@/features/conversation/title";
import { en } from "@/i18n/en";
import { ur } from "@/i18n/ur";
import { isCut, splitPatch } from "@/ui/patch";
import { plainWords } from "@/ui/plainWords";
import { spellOut, spellOutProse } from "@/ui/spelling";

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

test("a file with hunks still shows its old name, a change of its mode, and that it is a link", () => {
  const hunk = ["@@ -1 +1 @@", "-x", "+y"];
  const shown = (...header: string[]) =>
    splitPatch(["diff --git a/a b/b", ...header, "--- a/a", "+++ b/b", ...hunk].join("\n"))[0]?.lines;
  for (const header of [
    ["rename from a", "rename to b"],
    ["old mode 100644", "new mode 100755"],
    ["new file mode 120000"],
    ["index 12..34 120000"],
  ]) {
    expect(shown(...header)).toEqual([...header, ...hunk]);
  }
  expect(shown("index 12..34 100644")).toEqual(hunk);
});

test("a cut is found in a patch", () => {
  const mark = "[… truncated: 9 bytes cut …]";
  const patch = `diff --git a/a b/a\n@@ -0,0 +1,9 @@\n+x\n${mark}\ndiff --git a/b b/b\n${mark}\n`;
  expect(isCut(patch)).toBe(true);
  expect(splitPatch(patch)).toEqual([
    { path: "a", lines: ["@@ -0,0 +1,9 @@", "+x", mark] },
    { path: "b", lines: [mark] },
  ]);
  expect(isCut(`diff --git a/a b/a\n@@ -0,0 +1 @@\n+${mark}\n`)).toBe(false);
});

test("every character that cannot be seen is spelt out, except line feeds and tabs", () => {
  for (const code of ["0", "d", "1b", "85", "34f", "200c", "2028", "2029", "202e", "3164", "fe0f", "e0041", "e0100"]) {
    const text = `a${String.fromCodePoint(parseInt(code, 16))} \n\tb`;
    expect([spellOut(text), spellOutProse(text)]).toEqual(Array(2).fill(`a\\u{${code}} \n\tb`));
  }
});

test("prose keeps its emoji and its Urdu, but nothing that hides behind them", () => {
  const ordinary = "❤\ufe0f 👩\u200d💻 1\ufe0f\u20e3 خوش\u200cآمدید \u0601۲۰۲۶\r\n";
  expect(spellOutProse(ordinary)).toBe(ordinary);
  expect(spellOutProse("😀\u{e0041} ❤\ufe0f\ufe0f")).toBe("😀\\u{e0041} ❤\ufe0f\\u{fe0f}");
  expect(spellOutProse("ش\u200c\u200cآ")).toBe("ش\\u{200c}\\u{200c}آ");
});

test("a large integer in a call's arguments is exact or is known to be rounded, and elsewhere is a number", () => {
  const given = '{"ids":[9007199254740993]}';
  const reply = parseReply(`{"size":9007199254740993,"arguments":${given}}`) as { size: number; arguments: unknown };
  expect(reply.size).toBe(2 ** 53);
  expect(hasRoundedInteger(reply.arguments)).toBe(JSON.stringify(reply.arguments) !== given);
  expect(hasRoundedInteger({ id: Number.MAX_SAFE_INTEGER, share: 0.1, none: null })).toBe(false);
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
