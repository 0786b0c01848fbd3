/** Keeps the workspace's lists current. Its streams only say when to read a list again, so each has one source. */

import { useEffect } from "react";
import { refreshLists, refreshSoon } from "./cache";
import { read } from "./client";
import { noticeEvent } from "./lapse";
import { ALL_LISTS, outdatedBy } from "./refreshes";
import { useWorkspace } from "./session";
import { follow } from "./stream";
import type { Schemas } from "./types";

export function useWorkspaceStream() {
  const { id } = useWorkspace();
  useEffect(() => {
    const stop = new AbortController();
    followEvents(id, stop.signal);
    followRequests(id, stop.signal);
    return () => stop.abort();
  }, [id]);
}

/** Reading the lists again costs less than catching up on all that has happened, so this never resumes. */
function followEvents(workspaceId: string, signal: AbortSignal) {
  let lastSeq: number | undefined;
  void follow<Schemas["WorkspaceEvent"]>({
    path: () => `workspaces/${workspaceId}/events?after=now`,
    onOpen: () => refreshLists(...ALL_LISTS),
    async poll() {
      const { items } = await read(workspaceId, "workspace.events", { last: 1 }, signal);
      if (items[0]?.seq === lastSeq) return [];
      lastSeq = items[0]?.seq;
      refreshLists(...ALL_LISTS);
      return items;
    },
    onFrames(events) {
      refreshLists(...outdatedBy(events, "lists"));
      for (const event of events) noticeEvent(event, event.space_id);
    },
    signal,
  });
}

/** A request to change a policy is in no conversation's log, and so not among the workspace's events. */
function followRequests(workspaceId: string, signal: AbortSignal) {
  const refresh = () => refreshSoon("approval.list");
  void follow({
    path: () => `workspaces/${workspaceId}/approvals/events`,
    // A request that was settled while there was no stream is not sent.
    onOpen: refresh,
    poll() {
      refresh();
      return Promise.resolve([]);
    },
    onFrames: refresh,
    signal,
  });
}
