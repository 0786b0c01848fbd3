/** Sends a channel a test, and says what has become of it. */

import { t } from "i18next";
import { Send } from "lucide-react";
import { Button } from "@/ui/Button";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { type Notification, useOutcome } from "./live";

export function ChannelTest({ channelId }: { channelId: string }) {
  const test = useAction("channel.test");
  return (
    <>
      <div className="row">
        <Button icon={Send} busy={test.isPending} onClick={() => test.mutate({ channel_id: channelId })}>
          {t("channels.test")}
        </Button>
      </div>
      <div role="status">{test.data && <Outcome key={test.data.id} queued={test.data} />}</div>
    </>
  );
}

function Outcome({ queued }: { queued: Notification }) {
  const { status, error } = useOutcome(queued);
  return (
    <Callout tone={status === "dead" ? "bad" : "neutral"}>
      <p>{t(`channels.tested.${status}`)}</p>
      {status === "dead" && <Remark text={error} />}
    </Callout>
  );
}
