/** What this tab knows about a plan that waits for approval. The plan's row and Plan Studio share it. */

import { useEffect } from "react";
import { keep, readKept } from "@/api/tabStorage";
import { useKept } from "./kept";

const seenName = (planId: string) => `seen:${planId}`;

/** The last revision that the person has been shown: the first that was drawn, until they look at what has changed. */
export function useSeenRevision(planId: string, current: number) {
  const [seen] = useKept(seenName(planId));
  useEffect(() => {
    if (!seen) markSeen(planId, current);
  }, [planId, current, seen]);
  return seen ? Number(seen) : current;
}

export const markSeen = (planId: string, revision: number) => keep(seenName(planId), String(revision));

/** A person knows what their own edit has changed, but not what others had changed before it. */
export function markEdited(planId: string, from: number, to: number) {
  if (readKept(seenName(planId)) === String(from)) markSeen(planId, to);
}

/** The cap that has been typed for a plan's approval. */
export function useTypedCap(planId: string) {
  const [text, setText] = useKept(`cap:${planId}`);
  return { text, setText, usd: text ? Number(text) : undefined };
}
