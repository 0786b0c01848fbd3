/** The channels to which the workspace's notifications go. Only admins see them. */

import { t } from "i18next";
import { Bell } from "lucide-react";
import { Link } from "wouter";
import type { Channel } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { channelPath } from "@/ui/address";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { ChannelControls } from "./ChannelControls";
import { ChannelDialog } from "./ChannelDialog";
import { ChannelSummary } from "./ChannelSummary";
import { useChannels } from "./live";

export function Channels() {
  const empty = <Empty icon={Bell} title={t("channels.empty")} hint={t("channels.emptyHint")} />;
  return (
    <Page
      title={t("settings.notifications")}
      hint={t("channels.hint")}
      action={<AddButton label={t("channels.create")} dialog={ChannelDialog} />}
    >
      <Loaded query={useChannels()} empty={empty}>
        {(channels) => (
          <div className="stack">
            {channels.map((channel) => (
              <ChannelCard key={channel.id} channel={channel} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function ChannelCard({ channel }: { channel: Channel }) {
  return (
    <article className="card padded stack tight" aria-label={channel.name}>
      <header className="row wrap">
        <h2 className="grow">
          <Link href={channelPath(channel.id)} dir="auto">
            {channel.name}
          </Link>
        </h2>
        <ChannelControls channel={channel} />
      </header>
      <ChannelSummary channel={channel} />
    </article>
  );
}
