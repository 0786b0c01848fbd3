/** The requests that wait for a person, kept current. */

import { useEffect } from "react";
import { refreshSoon } from "./cache";
import { useList } from "./hooks";
import { useWorkspace } from "./session";
import { follow } from "./stream";

export const useWaiting = () => useList("approval.list", { status: "pending" });

/** The stream only says when to read the list again, so that there is one source for what waits. */
export function useInboxStream() {
  const { id } = useWorkspace();
  useEffect(() => {
    const stop = new AbortController();
    void follow({
      path: `workspaces/${id}/approvals/events`,
      onFrames: () => refreshSoon("approval.list", "space.list"),
      signal: stop.signal,
    });
    return () => stop.abort();
  }, [id]);
}
