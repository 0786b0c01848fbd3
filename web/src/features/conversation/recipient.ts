/** Whom a conversation's composer writes to. Only the person changes it, and it is kept as long as the draft is. */

import { useKept } from "@/ui/kept";

export interface Recipient {
  runId: string;
  name: string;
}

/** With no recipient, a message goes to the conversation. */
export function useRecipient(spaceId: string) {
  const [json, keep] = useKept(`recipient:${spaceId}`);
  const recipient = json ? (JSON.parse(json) as Recipient) : undefined;
  return [recipient, (next?: Recipient) => keep(next ? JSON.stringify(next) : "")] as const;
}
