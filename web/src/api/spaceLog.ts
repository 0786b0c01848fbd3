/** A space's log as a hook: its history in pages, and then its stream. */

import { useEffect, useEffectEvent, useState } from "react";
import { noticeRefusal, refreshSoon } from "./cache";
import { read } from "./client";
import { EMPTY_LOG, fold, type Log } from "./log";
import { outdatedBy } from "./refreshes";
import { useWorkspace } from "./session";
import { follow } from "./stream";
import type { Frame, Logged } from "./types";

const newborn = new Set<string>();

/** Says that this page has just made a space. It has no history then, and all that happens in it is news. */
export const markNewborn = (spaceId: string) => newborn.add(spaceId);

/** `onNews` hears of what arrives while the space is open, and never of its history. */
export function useSpaceLog(spaceId: string, onNews: (event: Logged) => void) {
  const workspaceId = useWorkspace().id;
  const [state, setState] = useState<{ data?: Log; error: Error | null }>({ error: null });
  const [attempt, setAttempt] = useState(0);
  const tell = useEffectEvent(onNews);

  useEffect(() => {
    const stop = new AbortController();
    const watch = async () => {
      let log = newborn.has(spaceId) ? EMPTY_LOG : await readHistory(workspaceId, spaceId, stop.signal);
      setState({ data: log, error: null });
      // The space may have been cached from an earlier visit, and have changed since.
      refreshSoon("space.get", "plan.get");
      const refusal = await follow<Frame>({
        path: () => `workspaces/${workspaceId}/spaces/${encodeURIComponent(spaceId)}/events?after=${log.seq}`,
        poll: async () =>
          (await read(workspaceId, "space.events", { space_id: spaceId, after: log.seq }, stop.signal)).items,
        signal: stop.signal,
        onFrames(frames) {
          newborn.delete(spaceId);
          log = fold(log, frames);
          setState({ data: log, error: null });
          const events = frames.filter((frame) => "seq" in frame);
          refreshSoon(...outdatedBy(events, "own"));
          for (const event of events) tell(event);
        },
      });
      if (!refusal) return;
      refreshSoon("space.list");
      throw refusal;
    };
    watch().catch((error: Error) => {
      noticeRefusal(error);
      if (!stop.signal.aborted) setState({ error });
    });
    return () => stop.abort();
  }, [workspaceId, spaceId, attempt]);

  return { ...state, refetch: () => setAttempt(attempt + 1) };
}

async function readHistory(workspaceId: string, spaceId: string, signal: AbortSignal) {
  for (let log = EMPTY_LOG; ;) {
    const page = await read(workspaceId, "space.events", { space_id: spaceId, after: log.seq }, signal);
    log = fold(log, page.items);
    if (page.next == null) return log;
  }
}
