/** Requests to the gateway. The session is an HttpOnly cookie, so no secret is ever held here. */

import type { Body, Operation, Reply, Schemas, ServerOperation } from "./types";

const WRITE_ATTEMPTS = 3;
const WRITE_PAUSE_MS = 400;
/** A request that meets the rate limit waits as long as it is told to, this often, unless that is too long. */
const LIMITED_ATTEMPTS = 3;
const MAX_LIMITED_PAUSE_MS = 5_000;

/** How long a change that got no answer is taken to be the same one when a person makes it again. */
const UNANSWERED_MS = 5 * 60_000;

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

export const isTransient = (error: unknown) => error instanceof ApiError && error.isTransient;
export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;
/** A proxy's own 404 page is not this: it says nothing of what was asked for. */
export const isGone = (error: unknown) => error instanceof ApiError && error.code === "not_found";

let clockSkewMs = 0;

/** The time on the server's clock, which is the one that stamps events. */
export const serverNow = () => Date.now() + clockSkewMs;

export async function send(path: string, init: RequestInit & { headers?: Record<string, string> }) {
  // A page on another origin cannot set this header, which is what stops it from borrowing the cookie.
  const headers = { ...init.headers, "X-Naqsha-CSRF": "1" };
  const response = await fetch(`/api/v1/${path}`, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new ApiError(0, "unreachable");
  });
  const date = Date.parse(response.headers.get("Date") ?? "");
  if (date) clockSkewMs = date - Date.now();
  if (response.ok) return response;

  // A proxy in front of a gateway that is away answers with a page of its own.
  const problem = (await response.json().catch(() => ({}))) as Partial<Schemas["Problem"]>;
  const code = problem.code ?? (response.status === 429 ? "rate_limited" : "unreachable");
  const retryAfterMs = Number(response.headers.get("Retry-After")) * 1000 || 0;
  throw new ApiError(response.status, code, problem.detail, retryAfterMs, problem.violations, problem.field);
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
  return (await response.json()) as Reply<Name>;
}

/** The last change, if nobody knows whether it took effect. */
let unanswered: { request: string; key: string; at: number } | undefined;

/** Making an unanswered change again, with no other in between, is one more attempt at it. */
function idempotencyKeyFor(request: string) {
  const last = unanswered;
  unanswered = undefined;
  if (last?.request === request && Date.now() - last.at < UNANSWERED_MS) return last.key;
  // `randomUUID` is missing from pages that are served over plain HTTP.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Makes a change once, even if its reply is lost and this code or a person sends it again. */
export async function write<Name extends Operation>(workspaceId: string, name: Name, body: Body<Name>) {
  const request = JSON.stringify([workspaceId, name, body]);
  const key = idempotencyKeyFor(request);
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await post(pathOf(workspaceId, name), body, { "Idempotency-Key": key });
      return (await response.json().catch(() => Promise.reject(new ApiError(0, "unreachable")))) as Reply<Name>;
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (attempt === WRITE_ATTEMPTS) {
        // Storing a secret twice does no harm, and its value must not linger here.
        if (name !== "secret.set") unanswered = { request, key, at: Date.now() };
        throw error;
      }
      await sleep(WRITE_PAUSE_MS * attempt);
    }
  }
}

export const signIn = (proof: { token: string } | { code: string }) => post("session", proof);
export const signOut = () => send("session", { method: "DELETE" });

export const readWaysIn = async () => (await (await send("session", {})).json()) as { oidc: boolean };
/** Where the browser goes to sign in at the identity provider, and then to come back to `next`. */
export const oidcStartUrl = (next: string) => `/api/v1/oidc/start?${new URLSearchParams({ next })}`;
