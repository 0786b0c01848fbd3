import { useEffect } from "react";
import { Unanswered } from "@/api/client";
import { endIntent, requestOf } from "@/api/intents";
import type { Log } from "@/api/log";
import { usePerson, useWorkspace } from "@/api/session";
import { markDelivered, requestFor, useReturned } from "./outbox";
import { withoutCommand } from "./title";

/** When only the reply to a message was lost, the log shows that it arrived, and it leaves the composer again. */
export function useLateDelivery(spaceId: string, log: Log) {
  const workspaceId = useWorkspace().id;
  const userId = usePerson().user_id;
  const { message, error } = useReturned(spaceId) ?? {};
  const hasArrived =
    error instanceof Unanswered &&
    message?.afterSeq !== undefined &&
    log.rows.some(
      (row) =>
        row.type === "user_message" &&
        row.seq > message.afterSeq! &&
        row.user_id === userId &&
        withoutCommand(row.text) === withoutCommand(message.text),
    );

  useEffect(() => {
    if (!hasArrived) return;
    markDelivered(spaceId, message);
    endIntent("space.send", requestOf(workspaceId, requestFor(spaceId, message)));
  }, [hasArrived, message, spaceId, workspaceId]);
}
