/** The ways on from a final merge that has failed. Only its checks or its findings can be overruled. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Run } from "@/api/log";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";
import { useAction } from "@/ui/Toast";

export function MergeRecovery({ planId, ending }: { planId: string; ending: Run["ending"] }) {
  const retry = useAction("ticket.retry");
  const skip = useAction("ticket.skip");
  return (
    <>
      <Button variant="primary" busy={retry.isPending} onClick={() => retry.mutate({ plan_id: planId })}>
        {t("studio.retryMerge")}
      </Button>
      {ending?.outcome === "check_failed" && (
        <Button busy={skip.isPending} onClick={() => skip.mutate({ plan_id: planId })}>
          {t("studio.publishAnyway")}
        </Button>
      )}
      {ending?.outcome === "withheld" && <DeliverAnyway planId={planId} findings={ending.error} />}
    </>
  );
}

/** A push cannot be taken back, so this asks first. */
function DeliverAnyway({ planId, findings }: { planId: string; findings?: string | null }) {
  const skip = useWrite("ticket.skip");
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>{t("studio.deliverAnyway")}</Button>
      {isAsking && (
        <FormDialog
          danger
          title={t("studio.deliverTitle")}
          action={t("studio.deliverAnyway")}
          change={skip}
          onSubmit={() => skip.mutateAsync({ plan_id: planId, pass_findings: true })}
          onClose={() => setAsking(false)}
        >
          <Remark text={findings} />
          <Callout tone="warn">{t("studio.deliverHint")}</Callout>
        </FormDialog>
      )}
    </>
  );
}
