import { expect, test } from "@playwright/test";
import { type DraftNode, newNode, templateOf } from "@/features/pipelines/draft";
import { inputFrom, inputsOf, placeholdersFor, renameNode } from "@/features/pipelines/placeholders";

const node = (key: string, prompt = "", ...dependsOn: string[]): DraftNode => ({
  key,
  type: "promptAgent",
  dependsOn,
  config: { prompt },
  extras: [],
});

test("inputs are found as the server finds them", () => {
  const prompt = String.raw`{{ input.a }} {{input.نام}} {{input.a}} \{{input.escaped}} {{input.open {{inputs.b}} {{input}}`;
  expect(inputsOf([node("n", prompt)])).toEqual(["a", "نام"]);
});

test("an input that has fields is asked for by its fields, and put together again", () => {
  const paths = inputsOf([node("n", "{{input.t}} {{input.t.title}} {{input.t.by.name}} {{input.top}}")]);
  expect(inputFrom(paths.map((path) => [path, path === "top" ? "" : path]))).toEqual({
    t: { title: "t.title", by: { name: "t.by.name" } },
    top: "",
  });
});

test("a new key changes the node's placeholders, and no other text", () => {
  const nodes = [
    node("a"),
    node("b", String.raw`a {{ a.message }} {{a}} {{ab.message}} {{input.a}} \{{a.message}}`, "a"),
  ];
  expect(renameNode(nodes, 0, "z")[1]).toMatchObject({
    dependsOn: ["z"],
    config: { prompt: String.raw`a {{ z.message }} {{z}} {{ab.message}} {{input.a}} \{{a.message}}` },
  });
});

test("only ancestors are offered as placeholders, even in a cycle", () => {
  const nodes = [node("a", "", "c"), node("b", "", "a"), node("c", "", "b"), node("aside")];
  const messages = placeholdersFor(nodes, nodes[2]!).filter((it) => it.endsWith(".message}}"));
  expect(messages).toEqual(["{{b.message}}", "{{a.message}}"]);
});

test("a new node has a key of its own", () => {
  expect(newNode([node("agent"), node("agent2")], "promptAgent").key).toBe("agent3");
});

test("blank rows and lines are not saved", () => {
  const [saved] = templateOf([{ ...node("a"), config: { decisions: ["Ship", " "] }, extras: [["", ""]] }]);
  expect(saved!.config).toEqual({ decisions: ["Ship"], extras: {} });
});
