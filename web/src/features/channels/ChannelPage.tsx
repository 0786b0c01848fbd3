import { t } from "i18next";
import { Bell } from "lucide-react";
import { useLocation } from "wouter";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { ChannelControls } from "./ChannelControls";
import { ChannelSummary } from "./ChannelSummary";
import { useChannels } from "./live";
import { Notifications } from "./Notifications";

export function ChannelPage({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const leave = () => navigate("/settings/notifications", { replace: true });
  return (
    <Loaded query={useChannels()}>
      {(channels) => {
        const channel = channels.find((it) => it.id === id);
        if (!channel) return <Empty icon={Bell} title={t("problem.not_found")} />;
        return (
          <Page title={channel.name} action={<ChannelControls channel={channel} onDeleted={leave} />}>
            <div className="card padded stack tight">
              <ChannelSummary channel={channel} />
            </div>
            <Notifications channel={channel} />
          </Page>
        );
      }}
    </Loaded>
  );
}
