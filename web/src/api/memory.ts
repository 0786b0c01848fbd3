/** Reading memory, which has no stream of its own. */

import { useEffect, useRef } from "react";
import { refreshSoon } from "./cache";
import { useList, useRead } from "./hooks";
import { FROM_MEMORY } from "./refreshes";

export const MEMORY_POLL_MS = 3_000;

/** Polls memory's status. Whatever depends on memory is read again when its version changes. */
export function useLiveMemory(enabled = true) {
  const status = useRead("memory.status", {}, { enabled, refetchInterval: MEMORY_POLL_MS }).data;
  const version = status?.version;
  const previous = useRef(version);
  useEffect(() => {
    if (previous.current !== undefined && previous.current !== version) refreshSoon(...FROM_MEMORY);
    previous.current = version;
  }, [version]);
  return status;
}

/** These facts as they are now, superseded or not. One that has been deleted is left out. */
export const useFacts = (ids: string[]) =>
  useList("memory_fact.list", { fact_ids: ids, include_superseded: true }, { enabled: ids.length > 0, staleTime: 0 });
