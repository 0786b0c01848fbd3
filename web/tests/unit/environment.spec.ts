import { expect, test } from "@playwright/test";
import { covers, linesOf, reachOf, withReach } from "@/features/settings/environment";
import { changedFields } from "@/ui/changedFields";

test("an allowed host covers the names and ports that it does on the server", () => {
  expect(covers("Example.com", "example.com:8443")).toBe(true);
  expect(covers("*.example.com", "a.b.example.com")).toBe(true);
  expect(covers("[::1]", "[::1]:8080")).toBe(true);
  expect(covers("*.example.com", "example.com")).toBe(false);
  expect(covers("*.example.com", "badexample.com")).toBe(false);
  expect(covers("example.com:443", "example.com")).toBe(false);
  expect(covers("*", "example.com")).toBe(false);
});

test("a secret in both lists reaches every command, and leaves both when it is taken away", () => {
  const lists = { secrets: ["A", "B"], command_secrets: ["A"] };
  expect(["A", "B", "C"].map((name) => reachOf(lists, name))).toEqual(["commands", "setup", "none"]);
  expect(withReach(lists, "A", "none")).toEqual({ secrets: ["B"], command_secrets: [] });
  expect(withReach(lists, "B", "commands")).toEqual({ secrets: ["A"], command_secrets: ["A", "B"] });
});

test("blank and repeated lines are dropped", () => {
  expect(linesOf(" a \n\nb c\r\na")).toEqual(["a", "b c"]);
});

test("a field that was emptied counts as changed, and an equal one does not", () => {
  expect(changedFields({ a: ["x"], b: ["y"] }, { a: ["x"], b: [] })).toEqual({ b: [] });
});
