/** For server admins: the runners, the runs of every workspace, and what the operator imposes on them. */

import { t } from "i18next";
import { CirclePause, CirclePlay } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Time } from "@/ui/format";
import { Page } from "@/ui/layout";
import { Callout } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { Ceilings } from "./Ceilings";
import { LIVE } from "./live";
import { Runners } from "./Runners";
import { ServerRuns } from "./ServerRuns";
import "./fleet.css";

export function Fleet() {
  return (
    <Page title={t("settings.fleet")} hint={t("fleet.hint")}>
      {useCan().runServer ? (
        <>
          <ServerPause />
          <Runners />
          <ServerRuns />
          <Ceilings />
        </>
      ) : (
        <Callout>{t("fleet.needsServerAdmin")}</Callout>
      )}
    </Page>
  );
}

function ServerPause() {
  const since = useRead("server.diagnostics", {}, LIVE).data?.paused_since;
  const resume = useAction("server.pause");
  const [isAsking, setAsking] = useState(false);
  return (
    <div className="card padded row wrap">
      <p className="fleet-text">
        {since ? (
          <>
            {t("fleet.pausedSince")} <Time at={since} />
          </>
        ) : (
          t("fleet.pauseHint")
        )}
      </p>
      {since ? (
        <Button icon={CirclePlay} busy={resume.isPending} onClick={() => resume.mutate({ paused: false })}>
          {t("fleet.resume")}
        </Button>
      ) : (
        <Button icon={CirclePause} onClick={() => setAsking(true)}>
          {t("fleet.pause")}
        </Button>
      )}
      {isAsking && <PauseDialog onClose={() => setAsking(false)} />}
    </div>
  );
}

function PauseDialog({ onClose }: { onClose: () => void }) {
  const pause = useWrite("server.pause");
  return (
    <FormDialog
      danger
      title={t("fleet.pauseTitle")}
      action={t("fleet.pause")}
      change={pause}
      onSubmit={() => pause.mutateAsync({ paused: true })}
      onClose={onClose}
    >
      <p>{t("fleet.pauseHint")}</p>
    </FormDialog>
  );
}
