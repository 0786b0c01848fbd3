/** Whom a conversation's composer writes to. Only the person changes it, and it is kept as long as the draft is. */

import { useKeptJson } from "@/ui/kept";

export interface Recipient {
  runId: string;
  name: string;
}

/** With no recipient, a message goes to the conversation. */
export const useRecipient = (spaceId: string) => useKeptJson<Recipient>(`recipient:${spaceId}`);
