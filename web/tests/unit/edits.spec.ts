import { expect, test } from "@playwright/test";
import { applyEdit, changedFields } from "@/features/studio/edits";
import { removeNode, replaceNode } from "@/ui/flow/edits";

/** In `"a b:a"`, `b` depends on `a`. */
const nodes = (text: string) =>
  text.split(" ").map((word) => {
    const [key = "", ...dependsOn] = word.split(":");
    return { key, dependsOn };
  });

test("removing a step keeps the order of the rest", () => {
  expect(removeNode(nodes("a b:a c:b:a"), 1)).toEqual(nodes("a c:a"));
});

test("removing a step of a cycle leaves none depending on itself", () => {
  expect(removeNode(nodes("a:b b:a"), 1)).toEqual(nodes("a"));
});

test("dependents follow a new key, unless another step still has the old one", () => {
  expect(replaceNode(nodes("a b:a"), 0, nodes("z")[0]!)).toEqual(nodes("z b:z"));
  expect(replaceNode(nodes("a b:a a"), 2, nodes("z")[0]!)).toEqual(nodes("a b:a z"));
});

const step = (key: string, description = "Do it") => ({ key, title: key, description, dependsOn: [] });

test("an edit changes only its own fields in a later revision, wherever the step has moved", () => {
  const later = [step("z"), { ...step("a"), check: "make test" }];
  expect(applyEdit(later, { node: step("a"), index: 0 }, step("a", "Mine"))).toEqual([
    step("z"),
    { ...step("a", "Mine"), check: "make test" },
  ]);
});

test("space, order and the ways to say nothing are no change", () => {
  const stored = { ...step("a", "Do it\r\nnow\n"), dependsOn: ["y", "x"], check: null, review: false };
  expect(changedFields(stored, { ...step("a", "Do it\nnow"), dependsOn: ["x", "y"], paths: [] })).toEqual([]);
});
