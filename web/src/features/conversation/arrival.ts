import type { EventOf, Logged } from "@/api/types";

const FRESH_MS = 30_000;

/** Whether an event is a plan that should open its tab. After a lost connection, one may arrive late. */
export const isFreshProposal = (event: Logged, now: number): event is EventOf<"plan_changed"> =>
  event.type === "plan_changed" && event.status === "proposed" && now - Date.parse(event.at) <= FRESH_MS;
