/** One intent has one idempotency key, until the server has said what came of it. That holds through a reload. */

import { keepJson, readKeptJson } from "./tabStorage";
import type { Operation } from "./types";

const KEPT_NAME = "unanswered";

/** How long a change that got no answer is taken to be the same one when a person makes it again. */
const UNANSWERED_MS = 60 * 60_000;

/**
 * Any other change may have been undone by a later one, and must then take effect anew. Nothing undoes these, so
 * they keep their keys whatever is done in between.
 */
const STARTS_WORK: Operation[] = ["pipeline.start", "run.steer", "space.create", "space.send"];

interface Intent {
  name: Operation;
  request: string;
  key: string;
  at: number;
}

const unanswered = () => (readKeptJson<Intent[]>(KEPT_NAME) ?? []).filter((it) => Date.now() - it.at < UNANSWERED_MS);

/** `randomUUID` is missing from pages that are served over plain HTTP. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The key for a change that is about to be sent. It counts as unanswered from now on. */
export function beginIntent(name: Operation, request: string) {
  const earlier = unanswered();
  const key = earlier.find((it) => it.name === name && it.request === request)?.key ?? randomId();
  const others = earlier.filter((it) => it.key !== key && STARTS_WORK.includes(it.name));
  // Storing a secret twice does no harm, and its value must not linger here.
  keepJson(KEPT_NAME, name === "secret.set" ? others : [...others, { name, request, key, at: Date.now() }]);
  return key;
}

/** The outcome is known, so the same request would now be a new intent. */
export function endIntent(name: Operation, request: string) {
  const others = unanswered().filter((it) => it.name !== name || it.request !== request);
  keepJson(KEPT_NAME, others.length > 0 ? others : undefined);
}

export const requestOf = (workspaceId: string, body: unknown) => JSON.stringify([workspaceId, body]);
