/** Sorts the work that has not ended into what is stuck and what runs. These are plain rules. */

import type { Plan, Schemas } from "@/api/types";

type ActiveRun = Schemas["ActiveRun"];
type Waiting = Schemas["Waiting"];

export type Work = { plan: Plan; waiting?: Waiting } | { plan?: undefined; run: ActiveRun };

/** A wait that is part of the work's ordinary course is no fault. One for a person is among the requests. */
const IS_STUCK: Record<Waiting["cause"], boolean> = {
  cap: true,
  delegate: false,
  earlier_turn: false,
  free_slot: false,
  git_host: true,
  memory: true,
  model: true,
  no_runner: true,
  operator_paused: true,
  person: false,
  server_paused: true,
  step_limit: false,
  workspace_paused: true,
};

const holdsUp = (waiting?: Waiting | null) => !!waiting && IS_STUCK[waiting.cause];

/** A plan stands for all the runs of its conversation but the turns, and one turn for all the rest. */
export function sortWork(runs: ActiveRun[], plans: Plan[]) {
  const atWork = new Set(plans.filter((it) => it.status !== "failed").map((it) => it.space_id));
  const isOfPlan = (run: ActiveRun) => run.kind !== "turn" && atWork.has(run.space_id);

  const ofPlans = plans.map((plan) => {
    const own = runs.filter((it) => it.space_id === plan.space_id && isOfPlan(it) && plan.status !== "failed");
    const waiting = [plan.waiting, ...own.map((it) => it.waiting)].find(holdsUp) ?? undefined;
    return { work: { plan, waiting }, isStuck: plan.status !== "running" || !!waiting };
  });

  const bySpace = new Map<string, ActiveRun>();
  const weight = (run: ActiveRun) => (holdsUp(run.waiting) ? 2 : run.status === "running" ? 1 : 0);
  for (const run of runs.filter((it) => !isOfPlan(it) && it.kind !== "evidence")) {
    const other = bySpace.get(run.space_id);
    if (!other || weight(run) > weight(other)) bySpace.set(run.space_id, run);
  }
  const ofTurns = [...bySpace.values()]
    .filter((run) => run.waiting?.cause !== "person")
    .map((run) => ({ work: { run }, isStuck: holdsUp(run.waiting) }));

  const all: { work: Work; isStuck: boolean }[] = [...ofTurns, ...ofPlans];
  return {
    stuck: all.filter((it) => it.isStuck).map((it) => it.work),
    running: all.filter((it) => !it.isStuck).map((it) => it.work),
  };
}
