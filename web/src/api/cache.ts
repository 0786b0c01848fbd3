/** What has been read from the gateway, and when it has to be read again. A key is `[operation, workspace, body]`. */

import { QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus, isTransient } from "./client";
import type { Operation } from "./types";

const READ_RETRIES = 2;
const FRESH_MS = 10_000;
const BURST_MS = 150;

/** The answers that a change can alter, where that is not just those about the same noun. */
const REACH = [
  { changes: /^approval\./, answers: /^(plan\.get|approval\.|space\.|memory)/ },
  { changes: /^(plan|ticket)\./, answers: /^(plan\.get|approval\.|space\.)/ },
  { changes: /^memory_policy\./, answers: /^(memory|approval\.|plan\.get)/ },
  { changes: /^memory/, answers: /^memory/ },
  { changes: /^agent\.remove/, answers: /^(agent|team\.)/ },
  { changes: /^repo\.remove/, answers: /^(secret\.|repo\.|memory)/ },
  { changes: /^space\.delete/, answers: /^(space\.list|approval\.|memory)/ },
  { changes: /^(server|runner)\./, answers: /^(server\.|runner\.|workspace\.settings)/ },
  { changes: /^(secret|repo)\./, answers: /^(secret|repo)\./ },
  { changes: /^(channel|notification)\./, answers: /^(channel|notification)\./ },
  { changes: /^pipeline/, answers: /^(pipeline|space\.list)/ },
  { changes: /^(member|group)\./, answers: /^(member\.|group\.|token\.|workspace\.list)/ },
];

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      // A refusal of one of these two must not ask for itself again.
      const [name] = query.queryKey;
      if (name !== "person.get" && (name !== "workspace.list" || hasStatus(error, 401))) noticeRefusal(error);
    },
  }),
  defaultOptions: {
    // A server on this machine is there even when the browser believes that it is offline.
    queries: {
      networkMode: "always",
      staleTime: FRESH_MS,
      retry: (failures, error) => failures < READ_RETRIES && isTransient(error),
    },
    mutations: { networkMode: "always" },
  },
});

/** Asks again who is signed in, or where they have a role, so that the app leaves a page that is no longer theirs. */
export function noticeRefusal(error: unknown) {
  if (hasStatus(error, 401)) void cache.invalidateQueries({ queryKey: ["person.get"] });
  if (hasStatus(error, 403) || hasStatus(error, 404)) void cache.invalidateQueries({ queryKey: ["workspace.list"] });
}

export function refreshAfter(change: Operation) {
  const answers = REACH.find((it) => it.changes.test(change))?.answers ?? new RegExp(`^${change.split(".")[0]}\\.`);
  return cache.invalidateQueries({ predicate: ({ queryKey }) => answers.test(String(queryKey[0])) });
}

const due = new Set<Operation>();
let isRefreshing = false;

/** Reads these again soon. A burst of events costs one round of requests, and rounds never overlap. */
export function refreshSoon(...names: Operation[]) {
  for (const name of names) due.add(name);
  if (!isRefreshing) void refreshDue();
}

async function refreshDue() {
  isRefreshing = true;
  while (due.size > 0) {
    const round = [...due].map(async (name) => {
      // A first load that is under way cannot be restarted, and may be too early to hold the change.
      const isLoading = cache.isFetching({ queryKey: [name] }) > 0;
      await cache.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
      if (isLoading) due.add(name);
    });
    due.clear();
    await Promise.all([...round, new Promise((resume) => setTimeout(resume, BURST_MS))]);
  }
  isRefreshing = false;
}
