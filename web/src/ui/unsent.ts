/** What a person has typed for a request, and has not sent. It outlasts a reload, and the request itself. */

import { useWorkspace } from "@/api/session";
import { useKeptJson, useKeptNames } from "./kept";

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
  const [unsent, set] = useKeptJson<Unsent>(usePrefix() + requestId);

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
