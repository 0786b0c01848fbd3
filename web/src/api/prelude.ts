/**
 * The end of a log leans on what came before it: a step that was asked, a request that still waits. This makes up
 * the few events that stand for all that, from the space's present state. These are plain rules, with no I/O.
 */

import type { Logged, Schemas } from "./types";

type StoredRun = Schemas["Run"];

/** What is known of the part of a log that has not been read. */
export interface Earlier extends Pick<Schemas["SpaceState"], "plans" | "requests"> {
  /** Those that have not ended, and those that the events name and do not introduce. */
  runs: StoredRun[];
}

type Unnumbered<Event = Logged> = Event extends Logged ? Omit<Event, "seq" | "at"> : never;

/** A made-up event is numbered with a fraction, between the last unread event and the first that has been read. */
export const isMadeUp = ({ seq }: { seq: number }) => !Number.isInteger(seq);

const OPENINGS: Logged["type"][] = ["user_message", "outside_message", "step_asked", "repair_asked", "delegated"];

function introducedBy(events: Logged[]) {
  // A merge, and a turn that follows a decision, begin with no message.
  const opens = (it: Logged) =>
    OPENINGS.includes(it.type) ||
    (it.type === "run_started" && it.attempt === 1 && ["turn", "merge"].includes(it.kind));
  return new Set(events.flatMap((it) => ("run_id" in it && opens(it) ? [it.run_id] : [])));
}

/** The runs whose beginning lies before these events. */
export function cutRuns(events: Logged[]) {
  const introduced = introducedBy(events);
  return [...new Set(events.flatMap((it) => ("run_id" in it && !introduced.has(it.run_id) ? [it.run_id] : [])))];
}

export function preludeTo(events: Logged[], { runs, plans, requests }: Earlier): Logged[] {
  const [first] = events;
  if (!first) return [];
  const introduced = introducedBy(events);
  const toldPlans = new Set(events.flatMap((it) => (it.type === "plan_changed" ? [it.plan_id] : [])));
  const toldRequests = new Set(events.flatMap((it) => (it.type === "approval_opened" ? [it.approval_id] : [])));

  const made: Unnumbered[] = [
    ...plans.filter((plan) => !toldPlans.has(plan.id)).map(planEvent),
    ...plans.flatMap((plan) =>
      plan.branches.map((branch) => ({ ...branch, type: "pull_request_changed" as const, plan_id: plan.id })),
    ),
    // A merge or a check for evidence has no place in a conversation until it posts something.
    ...runs.filter((it) => !introduced.has(it.id) && it.kind !== "evidence").flatMap(runEvents),
    ...requests
      .filter((it) => !toldRequests.has(it.approval_id))
      .map((request) => ({ ...request, type: "approval_opened" as const })),
  ];
  return made.map((event, index) => ({ ...event, at: first.at, seq: first.seq - 1 + (index + 1) / (made.length + 1) }));
}

function planEvent({ id, revision, status, goal, progress, branches, reason, amendment }: Schemas["Plan"]): Unnumbered {
  const stands = { revision, status, goal, progress, branches, reason };
  return { type: "plan_changed", plan_id: id, ...stands, amendment: amendment?.revision };
}

/** What a run was asked is in the part that has not been read, so its text is empty. */
function briefOf({ id: run_id, kind, step, parent_id, agent_id }: StoredRun): Unnumbered[] {
  if (kind === "delegate") return [{ type: "delegated", run_id, parent_id: parent_id ?? "", agent_id, task: "" }];
  if (kind === "repair" && step) return [{ type: "repair_asked", run_id, ...step, conflict_run_id: "", conflict: "" }];
  return kind === "step" && step?.key ? [{ type: "step_asked", run_id, ...step, key: step.key, text: "" }] : [];
}

function runEvents(run: StoredRun): Unnumbered[] {
  const { id: run_id, kind, attempt, status, delay } = run;
  if (kind === "merge" && attempt === 0) return [];
  const events: Unnumbered[] = [...briefOf(run), { type: "todos_changed", run_id, todos: run.todos }];
  if (status !== "queued") events.push({ type: "run_started", run_id, kind, attempt });
  if (status === "waiting") events.push({ type: "run_waiting", run_id, cause: delay?.cause, reason: delay?.reason });
  return events;
}
