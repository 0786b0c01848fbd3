/** What has been read from the gateway, and when it has to be read again. A key is `[operation, workspace, body]`. */

import { QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus, isTransient } from "./client";
import { AFTER_OPERATION } from "./refreshes";
import type { Operation } from "./types";

const READ_RETRIES = 2;
const FRESH_MS = 10_000;
const BURST_MS = 150;
const LISTS_BURST_MS = 1000;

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
  const outdated = AFTER_OPERATION[change];
  if (outdated === "changes nothing") return Promise.resolve();
  return cache.invalidateQueries({ predicate: ({ queryKey }) => outdated.includes(queryKey[0] as Operation) });
}

/** Reads these again soon. */
export const refreshSoon = refresher(BURST_MS);
/** The same for the workspace's lists, which everyone's work puts out of date all the time. */
export const refreshLists = refresher(LISTS_BURST_MS);

/** A burst of events costs one round of requests, and rounds never overlap. */
function refresher(burstMs: number) {
  const due = new Set<Operation>();
  let isRefreshing = false;

  const refreshDue = async () => {
    isRefreshing = true;
    while (due.size > 0) {
      const round = [...due].map(async (name) => {
        // A first load that is under way cannot be restarted, and may be too early to hold the change.
        const isLoading = cache.isFetching({ queryKey: [name] }) > 0;
        await cache.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
        if (isLoading) due.add(name);
      });
      due.clear();
      await Promise.all([...round, new Promise((resume) => setTimeout(resume, burstMs))]);
    }
    isRefreshing = false;
  };

  return (...names: Operation[]) => {
    for (const name of names) due.add(name);
    if (!isRefreshing) void refreshDue();
  };
}
