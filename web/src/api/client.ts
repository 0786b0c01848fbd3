/** Requests to the gateway. The session is an HttpOnly cookie, so no secret is ever held here. */

import { beginIntent, endIntent, requestOf } from "./intents";
import { parseReply } from "./json";
import type { Body, Operation, Reply, Schemas, ServerOperation } from "./types";

export const API_ROOT = "/api/v1/";
/** A page on another origin cannot set this header, which is what stops it from borrowing the cookie. */
export const CSRF_HEADER = "X-Naqsha-CSRF";

const WRITE_ATTEMPTS = 3;
const WRITE_PAUSE_MS = 400;
/** A request that meets the rate limit waits as long as it is told to, this often, unless that is too long. */
const LIMITED_ATTEMPTS = 3;
const MAX_LIMITED_PAUSE_MS = 5_000;

/** The operations that have no workspace in their path. The type keeps the list complete. */
const ON_SERVER: Record<ServerOperation, true> = {
  "memory.install": true,
  "person.get": true,
  "runner.cordon": true,
  "runner.drain": true,
  "runner.list": true,
  "runner.uncordon": true,
  "server.audit": true,
  "server.diagnostics": true,
  "server.pause": true,
  "server.runs": true,
  "server.set_quota": true,
  "workspace.create": true,
  "workspace.delete": true,
  "workspace.list": true,
};

/** A refusal from the gateway, or the lack of any answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: Schemas["Code"] | "unreachable",
    detail = "",
    /** What the gateway asked for with `Retry-After`. */
    readonly retryAfterMs = 0,
    readonly violations: Schemas["Violation"][] = [],
    /** The field of the request that is at fault. */
    readonly field?: string | null,
  ) {
    super(detail);
  }

  /** Whether the same request may succeed later. */
  get isTransient() {
    return this.code === "unreachable" || this.code === "unavailable";
  }
}

/** A change got no answer, so nobody knows whether it took effect. */
export class Unanswered extends ApiError {
  constructor() {
    super(0, "unreachable");
  }
}

export const isTransient = (error: unknown) => error instanceof ApiError && error.isTransient;
export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;
/** A proxy's own 404 page is not this: it says nothing of what was asked for. */
export const isGone = (error: unknown) => error instanceof ApiError && error.code === "not_found";

let clockSkewMs = 0;

/** The time on the server's clock, which is the one that stamps events. */
export const serverNow = () => Date.now() + clockSkewMs;

export async function send(path: string, init: RequestInit & { headers?: Record<string, string> }) {
  const headers = { ...init.headers, [CSRF_HEADER]: "1" };
  const response = await fetch(API_ROOT + path, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new ApiError(0, "unreachable");
  });
  const date = Date.parse(response.headers.get("Date") ?? "");
  if (date) clockSkewMs = date - Date.now();
  if (response.ok) return response;

  const problem = (await response.json().catch(() => ({}))) as object;
  throw refusalFrom(response.status, problem, Number(response.headers.get("Retry-After")) * 1000 || 0);
}

/** A proxy in front of the gateway answers with a page of its own, which has no code. */
export function refusalFrom(status: number, problem: Partial<Schemas["Problem"]>, retryAfterMs = 0) {
  const code = problem.code ?? (status === 429 ? "rate_limited" : status === 413 ? "too_large" : "unreachable");
  return new ApiError(status, code, problem.detail, retryAfterMs, problem.violations, problem.field);
}

const sleep = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

async function post(path: string, body: unknown, extra?: Record<string, string>, signal?: AbortSignal) {
  const headers = { ...extra, "Content-Type": "application/json" };
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(path, { method: "POST", body: JSON.stringify(body), headers, signal });
    } catch (error) {
      const isLimited = error instanceof ApiError && error.code === "rate_limited";
      if (!isLimited || attempt === LIMITED_ATTEMPTS || error.retryAfterMs > MAX_LIMITED_PAUSE_MS) throw error;
      await sleep(Math.max(error.retryAfterMs, WRITE_PAUSE_MS));
    }
  }
}

const pathOf = (workspaceId: string, name: Operation) =>
  name in ON_SERVER ? name : `workspaces/${encodeURIComponent(workspaceId)}/${name}`;

export async function read<Name extends Operation>(
  workspaceId: string,
  name: Name,
  body: Body<Name>,
  signal?: AbortSignal,
) {
  const response = await post(pathOf(workspaceId, name), body, {}, signal);
  return parseReply(await response.text()) as Reply<Name>;
}

/** Makes a change once, even if its reply is lost and this code or a person sends it again. */
export async function write<Name extends Operation>(workspaceId: string, name: Name, body: Body<Name>) {
  const request = requestOf(workspaceId, body);
  const key = beginIntent(name, request);
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await post(pathOf(workspaceId, name), body, { "Idempotency-Key": key });
      const reply = (await response
        .text()
        .then(parseReply)
        .catch(() => Promise.reject(new ApiError(0, "unreachable")))) as Reply<Name>;
      endIntent(name, request);
      return reply;
    } catch (error) {
      if (!isTransient(error)) {
        // These come before the gateway looks at the key, so they say nothing of an earlier attempt.
        if (!hasStatus(error, 401) && !hasStatus(error, 429)) endIntent(name, request);
        throw error;
      }
      if (attempt === WRITE_ATTEMPTS) throw (error as ApiError).code === "unreachable" ? new Unanswered() : error;
      await sleep(WRITE_PAUSE_MS * attempt);
    }
  }
}

export const signIn = (proof: { token: string } | { code: string }) => post("session", proof);
export const signOut = () => send("session", { method: "DELETE" });

export const readWaysIn = async () => (await (await send("session", {})).json()) as { oidc: boolean };
/** Where the browser goes to sign in at the identity provider, and then to come back to `next`. */
export const oidcStartUrl = (next: string) => `${API_ROOT}oidc/start?${new URLSearchParams({ next })}`;
