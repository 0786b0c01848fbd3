/** Where a channel sends, what it is told of, and what it has failed to send. */

import { t } from "i18next";
import { Link } from "wouter";
import type { Channel } from "@/api/types";
import { channelPath } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { formatCount } from "@/ui/format";
import { Detail } from "@/ui/layout";
import { Callout } from "@/ui/states";
import { ChannelTest } from "./ChannelTest";

export function ChannelSummary({ channel: { id, to, topics, enabled, pending, dead } }: { channel: Channel }) {
  return (
    <>
      <dl className="details">
        <Detail term={t("channels.to")}>
          {to.kind === "webhook" ? <code>{to.url}</code> : t("channels.destination.slack")}
        </Detail>
        <Detail term={t(`channels.secret.${to.kind}`)}>
          <code>{to.secret}</code>
        </Detail>
        <Detail term={t("channels.topics")}>
          <div className="row wrap">
            {topics.length === 0 && t("common.none")}
            {topics.map((topic) => (
              <Badge key={topic}>{t(`channels.topic.${topic}`)}</Badge>
            ))}
          </div>
        </Detail>
        {pending > 0 && <Detail term={t("notifications.status.pending")}>{formatCount(pending)}</Detail>}
      </dl>
      {!enabled && <Callout>{t("channels.disabledHint")}</Callout>}
      {dead > 0 && (
        <Callout tone="bad">
          <div className="row wrap">
            <strong className="grow">{t("channels.dead", { count: dead })}</strong>
            <Link className="button" href={`${channelPath(id)}?show=dead`}>
              {t("channels.seeDead")}
            </Link>
          </div>
        </Callout>
      )}
      <ChannelTest channelId={id} />
    </>
  );
}
