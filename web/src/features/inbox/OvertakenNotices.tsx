/** Tells a person that a request was settled while they were answering or rejecting it, and hands back what they typed. */

import { t } from "i18next";
import { X } from "lucide-react";
import { useRead } from "@/api/hooks";
import { useWaiting } from "@/api/inbox";
import { IconButton } from "@/ui/Button";
import { CopyButton } from "@/ui/Code";
import { Outcome, titleOf } from "@/ui/Request";
import { Callout } from "@/ui/states";
import { type Unsent, useRequestsWithUnsent, useUnsent } from "@/ui/unsent";

export function OvertakenNotices() {
  const waiting = useWaiting().data;
  const ids = useRequestsWithUnsent();
  if (!waiting) return null;
  return ids.filter((id) => waiting.every((it) => it.id !== id)).map((id) => <Notice key={id} requestId={id} />);
}

function textOf({ reason = "", replies = [] }: Unsent) {
  const answers = replies.map(({ selected, text }) => [...selected, text].filter(Boolean).join(" · "));
  return [reason, ...answers].filter(Boolean).join("\n");
}

function Notice({ requestId }: { requestId: string }) {
  const { unsent, set } = useUnsent(requestId);
  const request = useRead("approval.get", { approval_id: requestId }, { staleTime: 0 }).data;
  if (!unsent || unsent.isSending || !request || request.status === "pending") return null;
  const typed = textOf(unsent);
  return (
    <div className="notice-bar row" role="alert">
      <div className="grow">
        <Callout tone="warn">
          <p className="row wrap">
            <strong>{titleOf(request)}</strong>
            <Outcome settled={request} />
          </p>
          <p>{t(typed ? "inbox.overtakenTyped" : "inbox.overtaken")}</p>
          {typed && (
            <p className="verbatim" dir="auto">
              {typed}
            </p>
          )}
        </Callout>
      </div>
      {typed && <CopyButton text={typed} />}
      <IconButton icon={X} label={t("common.dismiss")} onClick={() => set(undefined)} />
    </div>
  );
}
