import { expect, test } from "@playwright/test";
import { EMPTY_LOG, fold, isActive, stateOf } from "@/api/log";
import type { Frame } from "@/api/types";

const started = (attempt = 1) => ({ type: "run_started", run_id: "r", kind: "turn", attempt });
const delta = (offset: number, text: string, attempt = 1) => ({ type: "delta", run_id: "r", attempt, offset, text });
const plan = (revision: number, status: string) => ({ type: "plan_changed", plan_id: "p", revision, status });

function logOf(...frames: ({ type: string } & Record<string, unknown>)[]) {
  const numbered = frames.map((it, index) => (it.type === "delta" ? it : { seq: index + 1, ...it }));
  return fold(EMPTY_LOG, numbered as Frame[]);
}

const draftOf = (...frames: { type: string }[]) => logOf(started(), ...frames).runs.get("r")?.draft;
const rowsOf = (...frames: { type: string }[]) => logOf(...frames).rows.map((it) => `${it.type}@${it.seq}`);

test("a delta's offset counts bytes, and voids what lies past it", () => {
  expect(draftOf(delta(0, "اب"), delta(4, "😀"), delta(8, "!"))?.text).toBe("اب😀!");
  expect(draftOf(delta(0, "اب😀"), delta(2, "ک"))?.text).toBe("اک");
});

test("after a gap, a draft starts afresh and knows that its beginning is missing", () => {
  expect(draftOf(delta(0, "one"), delta(9, "four"), delta(13, "!"))).toMatchObject({ text: "four!", start: 9 });
});

test("a lost attempt's text is void, and so are its late deltas", () => {
  expect(draftOf(delta(0, "old"), started(2), delta(3, "er"))).toBeUndefined();
});

test("a message from outside opens a turn", () => {
  const message = { type: "outside_message", run_id: "r", cause: "review" };
  expect(rowsOf(message, started())).toEqual(["outside_message@1", "run@1"]);
});

test("a pull request needs a person until that is withdrawn or it ends", () => {
  const change = (fields = {}) => ({ type: "pull_request_changed", repo_id: "repo", branch: "b", ...fields });
  const stuck = { needs_person: "CI still fails" };
  expect(logOf(change(stuck), change(stuck), change({ branch: "other" })).needingPerson).toHaveLength(1);
  expect(logOf(change(stuck), change()).needingPerson).toEqual([]);
  expect(logOf(change(stuck), change({ ...stuck, pull_request: { state: "merged" } })).needingPerson).toEqual([]);
});

test("an event that comes twice counts once", () => {
  const message = { type: "agent_message", run_id: "r", text: "Hi", seq: 1 };
  expect(logOf(message, message).runs.get("r")?.entries).toHaveLength(1);
});

test("calls that share an id get their results in order", () => {
  const call = { type: "tool_call", run_id: "r", call_id: "c" };
  const result = (output: string) => ({ type: "tool_result", run_id: "r", call_id: "c", output });
  const { entries } = logOf(call, call, result("one"), result("two")).runs.get("r")!;
  expect(entries).toMatchObject([{ result: { output: "one" } }, { result: { output: "two" } }]);
});

const waiting = (reason?: string, cause?: string) => ({ type: "run_waiting", run_id: "r", reason, cause });

test("an outage is one entry with its latest reason, in the place of the server's notice", () => {
  const notice = { type: "notice", run_id: "r", text: "This waits: slow" };
  const run = logOf(started(), notice, waiting("slow"), started(2), waiting("down")).runs.get("r")!;
  expect(run.entries).toMatchObject([{ type: "delay", seq: 3, reason: "down" }]);
  expect(stateOf(run)).toBe("delayed.git_host");
});

test("an outage of the model that follows one of the git host is an entry of its own", () => {
  const run = logOf(started(), waiting("down", "git_host"), started(2), waiting("busy", "model")).runs.get("r")!;
  expect(run.entries).toMatchObject([
    { cause: "git_host", seq: 2 },
    { cause: "model", seq: 4 },
  ]);
  expect(stateOf(run)).toBe("delayed.model");
});

test("an outage is over once the run gets further, or waits for a person", () => {
  const after = (frame: { type: string }) => logOf(started(), waiting("down"), started(2), frame).runs.get("r")!;
  expect(after(delta(0, "Hi", 2)).delay).toBeUndefined();
  expect(stateOf(after(waiting()))).toBe("waiting");
});

test("a merge belongs to the plan that is at work when it starts", () => {
  const other = { ...plan(1, "failed"), plan_id: "other" };
  const log = logOf(other, plan(1, "running"), { ...started(), kind: "merge" }, plan(1, "failed"));
  expect(log.runs.get("r")?.mergeOf).toBe("p");
});

test("a plan has one row, at its last revision, and its ending goes when it resumes", () => {
  expect(rowsOf(plan(1, "proposed"), plan(2, "proposed"), plan(2, "running"))).toEqual(["plan@2"]);
  expect(rowsOf(plan(1, "proposed"), plan(1, "failed"))).toEqual(["plan@1", "plan_ended@2"]);
  expect(rowsOf(plan(1, "proposed"), plan(1, "failed"), plan(1, "running"))).toEqual(["plan@1"]);
});

test("what has expired goes from a page that is open, and what comes later stays", () => {
  const log = logOf(
    started(),
    plan(1, "proposed"),
    { type: "log_expired", retention_days: 30 },
    { type: "mode_changed" },
  );
  expect(log.rows.map((it) => it.type)).toEqual(["log_expired", "mode_changed"]);
  expect([...log.runs, ...log.plans]).toEqual([]);
});

test("an event of a type from a newer server is passed over", () => {
  expect(logOf({ type: "novelty" })).toMatchObject({ seq: 1, rows: [] });
});

test("an event of an unknown type moves the cursor and adds no run", () => {
  const frames = [
    { seq: 1, type: "from_a_later_release", run_id: "run_1" },
    { seq: 2, type: "user_message", run_id: "run_2", text: "Hello" },
    { seq: 3, type: "from_a_later_release", run_id: "run_2" },
  ];
  const log = fold(EMPTY_LOG, frames as Frame[]);
  expect(log.seq).toBe(3);
  expect(log.rows.map((row) => row.type)).toEqual(["user_message", "run"]);
  expect([...log.runs.keys()]).toEqual(["run_2"]);
});

test("an amendment brings its plan's row to the end, after the failure that it answers", () => {
  const amended = { ...plan(1, "failed"), amendment: 2 };
  expect(rowsOf(plan(1, "running"), plan(1, "failed"), amended)).toEqual(["plan_ended@3", "plan@3"]);
});

test("a run that is known only by a blocked call gathers evidence, and never looks active", () => {
  const run = logOf({ type: "approval_opened", run_id: "r", kind: "tool_call" }).runs.get("r")!;
  expect([run.kind, isActive(run)]).toEqual(["evidence", false]);
});

test("a wait for memory is told apart from a wait for a person", () => {
  const waiting = { type: "run_waiting", run_id: "r", cause: "memory", reason: "memory is away" };
  expect(stateOf(logOf(started(), waiting).runs.get("r")!)).toBe("delayed.memory");
});

test("a run lists each fact that it was given once, however often it has started", () => {
  const given = (...fact_ids: string[]) => ({ type: "facts_given", run_id: "r", fact_ids });
  expect(logOf(started(), given("a"), started(2), given("a", "b")).runs.get("r")?.factIds).toEqual(["a", "b"]);
});
