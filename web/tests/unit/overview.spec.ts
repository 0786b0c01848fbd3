import { expect, test } from "@playwright/test";
import type { Plan, Schemas } from "@/api/types";
import { sortWork } from "@/features/overview/work";

const run = (space_id: string, kind: string, cause?: string) =>
  ({
    id: `${kind} of ${space_id}`,
    space_id,
    kind,
    status: cause ? "waiting" : "running",
    waiting: cause && { cause },
  }) as Schemas["ActiveRun"];
const plan = (space_id: string, status: string) => ({ id: `plan of ${space_id}`, space_id, status }) as Plan;

function sorted(runs: Schemas["ActiveRun"][], plans: Plan[] = []) {
  const { stuck, running } = sortWork(runs, plans);
  return [stuck, running].map((list) => list.map((it) => (it.plan ? it.plan.id : it.run.id)));
}

test("a plan is stuck if it has paused or failed, or if a step of it is held up", () => {
  const plans = [plan("a", "running"), plan("b", "running"), plan("c", "paused"), plan("d", "failed")];
  expect(sorted([run("a", "step", "step_limit"), run("b", "step"), run("b", "step", "model")], plans)).toEqual([
    ["plan of b", "plan of c", "plan of d"],
    ["plan of a"],
  ]);
});

test("a conversation has one line for its turns, and none while it only waits for a person", () => {
  const runs = [run("a", "turn", "earlier_turn"), run("a", "turn", "no_runner"), run("b", "turn", "person")];
  expect(sorted([...runs, run("c", "turn")])).toEqual([["turn of a"], ["turn of c"]]);
});
