/** A refusal is about a moment. This notices when it has stopped being true, so that the page can take it away. */

import { ApiError, serverNow } from "./client";
import { Store, useStore } from "./store";
import type { Logged } from "./types";

const MAX_WATCHED = 20;

/** The refusals that mean "not now", as opposed to "not this". */
const PASSING: ApiError["code"][] = ["wrong_state", "plan_already_running", "too_many_queued"];

export interface Watched {
  error: ApiError;
  /** The request, with the ids that it names. */
  request: string;
  at: number;
}

let watched: Watched[] = [];
const lapsed = new WeakSet<Error>();
const changes = new Store(0);

export function lapse(error: Error) {
  if (lapsed.has(error)) return;
  lapsed.add(error);
  changes.set(changes.get() + 1);
}

/** The error, for as long as it holds. */
export function useStanding<Kind extends Error>(error: Kind | null | undefined) {
  useStore(changes);
  return error && !lapsed.has(error) ? error : null;
}

export function watchRefusal(error: unknown, request: unknown) {
  if (!(error instanceof ApiError) || !PASSING.includes(error.code)) return;
  watched = [...watched.slice(1 - MAX_WATCHED), { error, request: JSON.stringify(request), at: serverNow() }];
}

/** Whether a plan or a run that a refusal is about has since come to another state than the one that it tells of. */
export function isOvertaken({ error, request, at }: Watched, event: Logged, spaceId: string) {
  if (event.type !== "plan_changed" && event.type !== "run_finished") return false;
  if (Date.parse(event.at) < at || error.message.includes(event.status)) return false;
  const id = event.type === "plan_changed" ? event.plan_id : event.run_id;
  // The end of the run that a request was for only confirms that it came too late.
  if (event.type === "run_finished" && request.includes(id)) return false;
  if (error.code === "too_many_queued") return request.includes(spaceId);
  return error.message.includes(id) || request.includes(id);
}

export function noticeEvent(event: Logged, spaceId: string) {
  for (const it of watched) if (isOvertaken(it, event, spaceId)) lapse(it.error);
}
