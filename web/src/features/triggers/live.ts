/** No event tells of a trigger, so what is shown of one is read again for as long as it is in view. */

import { useList, usePages } from "@/api/hooks";

const LIVE = { refetchInterval: 5_000, staleTime: 0 };
const PAGE = 25;

export const useTriggers = () => useList("trigger.list", {}, LIVE);

export const useFirings = (triggerId: string) =>
  usePages("trigger.firings", { trigger_id: triggerId, limit: PAGE }, LIVE);
