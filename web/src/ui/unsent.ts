/** What a person has typed for a request, and has not sent. It outlasts a reload, and the request itself. */

import { useWorkspace } from "@/api/session";
import { useKept, useKeptNames } from "./kept";

export interface Reply {
  selected: string[];
  text: string;
}

/** Answers to questions, or the reason for a rejection. */
export interface Unsent {
  replies?: Reply[];
  reason?: string;
  /** It is on its way, so the request's end is no news. */
  isSending?: boolean;
}

const usePrefix = () => `unsent:${useWorkspace().id}:`;

export const useRequestsWithUnsent = () => useKeptNames(usePrefix());

export function useUnsent(requestId: string) {
  const [json, keep] = useKept(usePrefix() + requestId);
  const unsent = json ? (JSON.parse(json) as Unsent) : undefined;
  const set = (next?: Unsent) => keep(next ? JSON.stringify(next) : "");

  /** Forgets what was typed once the person's own decision has been taken, and keeps it if that is refused. */
  const send = async (decide: () => Promise<unknown>) => {
    set(unsent && { ...unsent, isSending: true });
    try {
      await decide();
      set(undefined);
    } catch (error) {
      set(unsent);
      throw error;
    }
  };
  return { unsent, set, send };
}
