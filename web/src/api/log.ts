/** Folds a space's events into the rows of a conversation. These are plain rules, with no I/O. */

import { type Draft, extend } from "./draft";
import { type Earlier, isMadeUp, preludeTo } from "./prelude";
import type { Branch, EventOf, Frame, Logged, Schemas, Todo } from "./types";

/** One outage of a git host, a model or memory, however often the run has tried again. It has the latest reason. */
export interface Delay {
  type: "delay";
  seq: number;
  since: string;
  cause: Schemas["DelayCause"];
  reason: string;
}

export type Entry =
  | EventOf<"agent_message" | "mode_changed" | "notice" | "run_requeued">
  | Delay
  | (EventOf<"run_steered"> & { isHeard?: boolean })
  | (EventOf<"tool_call"> & { result?: EventOf<"tool_result"> })
  | (EventOf<"approval_opened"> & { settled?: EventOf<"approval_settled"> });

export interface Run {
  id: string;
  /** Unknown until a runner has taken it. */
  kind?: Schemas["RunKind"];
  status: Schemas["RunStatus"];
  attempt: number;
  /** The person's message that it answers. */
  message?: string;
  /** What it was asked, if that was not a person's message. */
  brief?: EventOf<"step_asked" | "repair_asked" | "delegated">;
  /** What has started it, if that came from outside. */
  cause?: Schemas["Cause"];
  /** For a step whose work a person has to review: what became of that request. */
  review?: Schemas["ApprovalStatus"];
  /** The plan whose final merge it is. */
  mergeOf?: string;
  /** The facts of memory that it was given unasked. */
  factIds?: string[];
  entries: Entry[];
  /** The one of its entries that still holds it up. */
  delay?: Delay;
  draft?: Draft;
  todos: Todo[];
  ending?: EventOf<"run_finished">;
}

export type Row =
  | EventOf<"user_message" | "outside_message" | "mode_changed" | "log_expired">
  | { type: "run"; seq: number; runId: string }
  | { type: "plan" | "plan_ended"; seq: number; planId: string; event: EventOf<"plan_changed"> };

export interface Log {
  /** That of the last event. */
  seq: number;
  /** There are events before those that have been read. */
  hasEarlier: boolean;
  rows: Row[];
  runs: Map<string, Run>;
  /** The last word on each plan. A dropped amendment uses up a number, so `previous` is the revision that it had before. */
  plans: Map<string, EventOf<"plan_changed"> & { previous?: number }>;
  /** The last word on each pull request that has been left to people. */
  needingPerson: EventOf<"pull_request_changed">[];
}

export const EMPTY_LOG: Log = {
  seq: 0,
  hasEarlier: false,
  rows: [],
  runs: new Map(),
  plans: new Map(),
  needingPerson: [],
};

/** A run that gathers evidence posts no ending, and is in the log only for what it asks of a person. */
export const isActive = (run: Run) => !run.ending && run.kind !== "evidence";

/** Whether it is a step, a repair or a delegated task that can still be told something. */
export const canBeSteered = (run: Run) => !!run.brief && isActive(run);

/** A run's status, with a wait for something that is away told apart from a wait for a person. */
export const stateOf = (run: Run) => (run.delay && run.status === "waiting" ? delayedBy(run.delay.cause) : run.status);

export const delayedBy = (cause: Delay["cause"]) => `delayed.${cause}` as const;

/** Whether it is a turn that works on a pull request, at the cost of the plan that has delivered it. */
export const tendsPullRequest = ({ cause }: Run) => cause === "review" || cause === "failed_ci" || cause === "conflict";

/** Nothing is left to do on a pull request that has ended. */
export function needsPerson({ needs_person, pull_request }: Pick<Branch, "needs_person" | "pull_request">) {
  return !!needs_person && pull_request?.state !== "merged" && pull_request?.state !== "closed";
}

/** A run or a row that no frame touches keeps its identity, so it is not drawn again. */
export function fold(before: Log, frames: Frame[]): Log {
  const log = { ...before, rows: [...before.rows], runs: new Map(before.runs), plans: new Map(before.plans) };
  for (const frame of frames) {
    if (!("seq" in frame)) {
      addDelta(log, frame);
    } else if (frame.seq > log.seq) {
      log.seq = frame.seq;
      addEvent(log, frame);
    }
  }
  return log;
}

/** Folds afresh all that has been read of a log. Text that is being written is no event, and comes from `last`. */
export function foldEnd(events: Logged[], last: Log, earlier?: Earlier): Log {
  const prelude = earlier ? preludeTo(events, earlier) : [];
  const log = fold({ ...EMPTY_LOG, hasEarlier: !!earlier }, [...prelude, ...events]);
  // A plan that is over has its rows where it ended, and not at the top of what happens to be read.
  const isOver = (planId: string) => ["completed", "cancelled", "rejected"].includes(log.plans.get(planId)!.status);
  log.rows = log.rows.filter((row) => !("planId" in row && isMadeUp(row) && isOver(row.planId)));
  for (const { id, draft } of last.runs.values()) {
    const run = log.runs.get(id);
    if (run && draft) log.runs.set(id, { ...run, draft, delay: undefined });
  }
  return log;
}

function addDelta(log: Log, { run_id, attempt, offset, text }: Exclude<Frame, Logged>) {
  const run = log.runs.get(run_id);
  if (run?.status !== "running" || attempt !== run.attempt) return;
  log.runs.set(run_id, { ...run, delay: undefined, draft: extend(run.draft, offset, text) });
}

function addEvent(log: Log, event: Logged) {
  if (event.type === "log_expired") {
    // What a page that was open still holds is gone from the server.
    log.hasEarlier = false;
    log.rows = [event];
    log.runs.clear();
    log.plans.clear();
    log.needingPerson = [];
  }
  if (event.type === "user_message" || event.type === "outside_message") log.rows.push(event);
  if (event.type === "mode_changed") addModeChange(log, event);
  if (event.type === "pull_request_changed") addPullRequestChange(log, event);
  if (event.type === "plan_changed") addPlanChange(log, event);
  if (!("run_id" in event)) return;

  const known = log.runs.get(event.run_id);
  const run: Run = known ?? { id: event.run_id, status: "queued", attempt: 0, entries: [], todos: [] };
  const change = changeOf(run, event);
  if (!change) return;
  if (!known) log.rows.push({ type: "run", seq: event.seq, runId: run.id });
  if (!known && event.type === "approval_opened" && event.kind === "tool_call") change.kind = "evidence";
  if (change.kind === "merge") change.mergeOf = run.mergeOf ?? planAtWork(log);
  log.runs.set(run.id, { ...run, ...change });
}

/** A turn that leaves plan mode goes on, so the change belongs inside it, before the edits that it allows. */
function addModeChange(log: Log, event: EventOf<"mode_changed">) {
  const isLeaving = (it: Entry) => it.type === "tool_call" && it.tool === "exit_plan_mode" && !it.result;
  const turn = [...log.runs.values()].findLast((it) => it.status === "running" && it.entries.some(isLeaving));
  if (turn) log.runs.set(turn.id, { ...turn, entries: [...turn.entries, event] });
  else log.rows.push(event);
}

/** No event names a merge's plan, but a space runs one plan at a time. */
const planAtWork = (log: Log) =>
  [...log.plans.values()].find(({ status }) => status === "running" || status === "paused")?.plan_id;

function addPlanChange(log: Log, event: EventOf<"plan_changed">) {
  const { plan_id: planId, seq, revision, amendment, status } = event;
  const last = log.plans.get(planId);
  const isNewRevision = last?.revision !== revision || (amendment != null && amendment !== last.amendment);
  const hasEnded = status === "completed" || status === "failed" || status === "cancelled";
  log.plans.set(planId, { ...event, previous: last?.revision === revision ? last.previous : last?.revision });

  // A plan has one row, at its latest revision or amendment, and one more for how it ended, unless it has since resumed.
  const isOutdated = (row: Row) =>
    "planId" in row && row.planId === planId && (isNewRevision || row.type === "plan_ended");
  log.rows = log.rows.filter((row) => !isOutdated(row));
  if (hasEnded) log.rows.push({ type: "plan_ended", seq, planId, event });
  if (isNewRevision) log.rows.push({ type: "plan", seq, planId, event });
}

function addPullRequestChange(log: Log, event: EventOf<"pull_request_changed">) {
  const others = log.needingPerson.filter((it) => it.repo_id !== event.repo_id || it.branch !== event.branch);
  log.needingPerson = needsPerson(event) ? [...others, event] : others;
}

function changeOf(run: Run, event: Logged): Partial<Run> | undefined {
  switch (event.type) {
    case "user_message":
      return { message: event.text };
    case "outside_message":
      return { cause: event.cause };
    case "step_asked":
    case "repair_asked":
    case "delegated":
      return { brief: event };
    case "run_started":
      return { kind: event.kind, status: "running", attempt: event.attempt, draft: undefined };
    case "run_waiting":
      return { status: "waiting", draft: undefined, ...delayed(run, event) };
    case "run_requeued":
      return { status: "queued", draft: undefined, entries: [...run.entries, event] };
    case "run_finished":
      return { status: event.status, delay: undefined, draft: undefined, ending: event };
    case "facts_given":
      return { factIds: [...new Set([...(run.factIds ?? []), ...event.fact_ids])] };
    case "todos_changed":
      return { todos: event.todos };
    case "agent_message":
    case "tool_call":
      return { delay: undefined, draft: undefined, entries: [...run.entries, event] };
    case "notice":
      return isNoNews(run, event) ? {} : { entries: [...run.entries, event] };
    case "run_steered":
      return { entries: [...run.entries, event] };
    case "steer_heard":
      return amend(run, { isHeard: true }, (it) => it.type === "run_steered" && it.number === event.number);
    case "approval_opened":
      return { entries: [...run.entries, event], ...(event.kind === "step_review" && { review: "pending" }) };
    case "tool_result":
      // Some models give every call the same id.
      return amend(
        run,
        { result: event },
        (it) => it.type === "tool_call" && it.call_id === event.call_id && !it.result,
      );
    case "approval_settled":
      return {
        ...amend(
          run,
          { settled: event },
          (it) => it.type === "approval_opened" && it.approval_id === event.approval_id,
        ),
        ...(event.kind === "step_review" && { review: event.status }),
      };
    default:
      // A later release may add types. One of those must not add a run that would look queued for ever.
      return undefined;
  }
}

/** A turn that has asked to leave plan mode has not failed to make a plan. */
const isNoNews = (run: Run, { text }: EventOf<"notice">) =>
  text.startsWith("Ended without submitting a plan") &&
  run.entries.some((it) => it.type === "approval_opened" && it.kind === "plan_exit");

function delayed(run: Run, event: EventOf<"run_waiting">): Partial<Run> {
  const { seq, at, reason } = event;
  if (!reason) return { delay: undefined };
  // Older logs name no cause, because only a git host could be one.
  const cause = event.cause ?? "git_host";
  const earlier = run.delay?.cause === cause ? run.delay : undefined;
  const delay: Delay = { type: "delay", seq, since: at, ...earlier, cause, reason };
  if (earlier) return { delay, entries: run.entries.map((entry) => (entry === earlier ? delay : entry)) };
  // The server has just said the same in a notice.
  const isSame = (entry: Entry) => entry.type === "notice" && entry.seq === seq - 1 && entry.text.endsWith(reason);
  return { delay, entries: [...run.entries.filter((entry) => !isSame(entry)), delay] };
}

function amend(run: Run, addition: object, isWanted: (entry: Entry) => boolean): Partial<Run> {
  const wanted = run.entries.find(isWanted);
  return { entries: run.entries.map((entry) => (entry === wanted ? { ...entry, ...addition } : entry)) };
}
