/** The rows that no agent wrote. */

import { t } from "i18next";
import { Archive, Workflow } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { useNames } from "@/api/hooks";
import { usePerson } from "@/api/session";
import type { EventOf } from "@/api/types";
import { pipelineRunPath } from "@/ui/address";
import { Time } from "@/ui/format";
import { MessageAttachments } from "./Attachments";
import { MODE_ICONS } from "./ModeMenu";

function Byline({ userId, at }: { userId: string; at: string }) {
  const name = useNames().member(userId);
  return (
    <span className="dotted">
      <span>
        <bdi>{usePerson().user_id === userId ? t("common.you") : name}</bdi>
      </span>
      <Time at={at} />
    </span>
  );
}

export const UserMessage = memo(function UserMessage({ message }: { message: EventOf<"user_message"> }) {
  return (
    <article className="user-message">
      <div className="row wrap">
        {message.pipeline_run_id && (
          <Link className="badge" data-tone="violet" href={pipelineRunPath(message.pipeline_run_id)}>
            <Workflow />
            {t("conversation.fromPipeline")}
          </Link>
        )}
        <Byline userId={message.user_id} at={message.at} />
      </div>
      <p className="prose verbatim" dir="auto">
        {message.text}
      </p>
      {!!message.attachments?.length && <MessageAttachments attachments={message.attachments} />}
    </article>
  );
});

export function ModeLine({ change }: { change: EventOf<"mode_changed"> }) {
  const Icon = MODE_ICONS[change.mode];
  return (
    <div className="mode-line row muted small">
      <Icon />
      {t("mode.changed", { mode: t(`mode.${change.mode}`) })}
      <Byline userId={change.user_id} at={change.at} />
    </div>
  );
}

export function ExpiredLine({ event }: { event: EventOf<"log_expired"> }) {
  return (
    <div className="mode-line row muted small">
      <Archive />
      {t("conversation.expired", { count: event.retention_days })}
    </div>
  );
}
