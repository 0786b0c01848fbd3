/** A plan whose steps leave each kind of evidence. */

import { expect } from "@playwright/test";
import { act, call, type Model, type Part } from "./model";
import { step, stepOf, type Workspace } from "./workspace";

const write = (path: string, content: string) => call("write_file", { path, content });

const WORK: Record<string, Part[]> = {
  fix: [
    write("greeting.txt", "Hello\nworld\n"),
    write("tests/test_spelling.sh", "grep Hello greeting.txt || { echo 'no Hello in it'; exit 1; }\n"),
  ],
  tidy: [write("notes.txt", "Tidied\n"), write("tests/test_spelling.sh", "true\n")],
  docs: [write("README.md", "Greets\n")],
};

const CHECK = "sh tests/test_spelling.sh";

export const EVIDENCE_NODES = [
  { ...step("fix"), check: CHECK, paths: ["greeting.txt", "tests/"] },
  { ...step("tidy", "fix"), check: CHECK, paths: ["tests/"] },
  step("docs", "fix"),
];

export const leaveEvidence = (model: Model) => {
  model.script = (ask) => act(WORK[stepOf(ask.prompt) ?? ""] ?? [])(ask);
};

/** Runs the plan in a space that has a repository, until all of its evidence is in. */
export async function fillEvidence(w: Workspace, model: Model, spaceId: string) {
  leaveEvidence(model);
  const { id } = await w.call("plan.submit", {
    space_id: spaceId,
    goal: "The greeting is spelt right",
    nodes: EVIDENCE_NODES,
  });
  await w.call("plan.approve", { plan_id: id, revision: 1 });
  const evidence = { proof: expect.any(String) as unknown };
  await expect
    .poll(() => w.call("plan.get", { plan_id: id }))
    .toMatchObject({ status: "completed", nodes: EVIDENCE_NODES.map(() => ({ evidence })) });
  return w.url(`/spaces/${spaceId}/plans/${id}`);
}
