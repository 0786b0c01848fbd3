/** A channel's notifications, of which those that were given up can be sent again. */

import { t } from "i18next";
import { CircleCheck, CircleX, Clock, RotateCw } from "lucide-react";
import { Link } from "wouter";
import type { Channel } from "@/api/types";
import { pipelineRunPath, planPath, spacePath, useWordParam } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { optionsOf } from "@/ui/fields";
import { Moment, Time } from "@/ui/format";
import { Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Segments } from "@/ui/Segments";
import { ShowMore } from "@/ui/ShowMore";
import { Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { type Notification, useNotifications } from "./live";

const FILTERS = ["all", "pending", "dead"] as const;

const LOOKS = {
  pending: { tone: "neutral", icon: Clock },
  sent: { tone: "good", icon: CircleCheck },
  dead: { tone: "bad", icon: CircleX },
} as const;

export function Notifications({ channel }: { channel: Channel }) {
  const [filter, setFilter] = useWordParam("show", FILTERS);
  const notifications = useNotifications(channel.id, filter === "all" ? undefined : filter);
  return (
    <Section title={t("settings.notifications")} hint={t("notifications.hint")}>
      <div className="row wrap">
        <Segments
          label={t("notifications.show")}
          value={filter}
          options={optionsOf(FILTERS, (it) => t(`notifications.filter.${it}`))}
          onChange={setFilter}
        />
        <span className="grow" />
        {channel.dead + channel.pending > 0 && <Retry channelId={channel.id} />}
      </div>
      <Loaded query={notifications} empty={<p className="muted">{t(`notifications.empty.${filter}`)}</p>}>
        {(notifications) => (
          <ul className="card rows">
            {notifications.map((notification) => (
              <NotificationRow key={notification.id} notification={notification} />
            ))}
          </ul>
        )}
      </Loaded>
      <ShowMore pages={notifications} />
    </Section>
  );
}

/** With no notification named, it sends all that the channel has not sent. */
function Retry({ channelId, notificationId }: { channelId: string; notificationId?: string }) {
  const retry = useAction("notification.retry");
  return (
    <Button
      icon={RotateCw}
      busy={retry.isPending}
      onClick={() => retry.mutate({ channel_id: channelId, notification_id: notificationId })}
    >
      {t(notificationId ? "notifications.retry" : "notifications.retryAll")}
    </Button>
  );
}

function pathOf({ space_id, plan_id, pipeline_run_id }: Notification["data"]) {
  if (space_id) return plan_id ? planPath(space_id, plan_id) : spacePath(space_id);
  return pipeline_run_id && pipelineRunPath(pipeline_run_id);
}

function NotificationRow({ notification }: { notification: Notification }) {
  const { id, channel_id, type, timestamp, data, status, tries, next_try_at, error } = notification;
  const path = pathOf(data);
  const text = <bdi dir="auto">{data.text}</bdi>;
  return (
    <li className="row">
      <div className="grow stack tight">
        <p>{path ? <Link href={path}>{text}</Link> : text}</p>
        <div className="row wrap">
          <Badge {...LOOKS[status]}>{t(`notifications.status.${status}`)}</Badge>
          <p className="dotted">
            <span>
              <code>{type}</code>
            </span>
            <Time at={timestamp} />
            {tries > 0 && <span>{t("notifications.tries", { count: tries })}</span>}
            {status === "pending" && next_try_at && (
              <span>
                {t("notifications.nextTry")} <Moment at={next_try_at} />
              </span>
            )}
          </p>
        </div>
        {status !== "sent" && <Remark className="small" text={error} />}
      </div>
      {status !== "sent" && <Retry channelId={channel_id} notificationId={id} />}
    </li>
  );
}
