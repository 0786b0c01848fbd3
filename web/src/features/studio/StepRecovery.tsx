/** Why a step has failed, and the ways on from there. */

import { t } from "i18next";
import { RotateCw, SkipForward } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Plan, PlanNode } from "@/api/types";
import { AskToMend } from "@/ui/AskToMend";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/fields";
import { isolate } from "@/ui/format";
import { useKept } from "@/ui/kept";
import { Callout } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { Ending } from "@/ui/Transcript";

interface Props {
  plan: Plan;
  node: PlanNode;
}

export function StepRecovery({ plan, node }: Props) {
  const canRecover = useCan().write && plan.status !== "cancelled";
  return (
    <section className="stack tight" aria-label={t("studio.failure")}>
      {node.run_id && <Reason runId={node.run_id} />}
      {canRecover && <WaysOn plan={plan} node={node} />}
    </section>
  );
}

function Reason({ runId }: { runId: string }) {
  const run = useRead("run.get", { run_id: runId }, { staleTime: 0 }).data;
  if (!run) return null;
  return (
    // A check's output can be long, and must not push the buttons out of view.
    <div className="failure-reason" tabIndex={0}>
      {run.status === "completed" ? (
        <Callout tone="bad">{t("studio.rejectedInReview")}</Callout>
      ) : (
        <Ending ending={run} />
      )}
    </div>
  );
}

function WaysOn({ plan, node }: Props) {
  const [note, setNote] = useKept(`note:${plan.id}:${node.key}`);
  const [isSkipping, setSkipping] = useState(false);
  const retry = useAction("ticket.retry", { onSuccess: () => setNote("") });
  const skip = useWrite("ticket.skip");
  const ticket = { plan_id: plan.id, key: node.key };
  return (
    <>
      <TextArea rows={2} label={t("studio.retryNote")} value={note} onChange={(event) => setNote(event.target.value)} />
      <div className="row wrap">
        <Button
          variant="primary"
          icon={RotateCw}
          busy={retry.isPending}
          onClick={() => retry.mutate({ ...ticket, note: note.trim() || undefined })}
        >
          {t("studio.retry")}
        </Button>
        <Button icon={SkipForward} onClick={() => setSkipping(true)}>
          {t("studio.skip")}
        </Button>
      </div>
      <AskToMend planId={plan.id} spaceId={plan.space_id} />
      {isSkipping && (
        <FormDialog
          danger
          title={t("studio.skipTitle", { name: isolate(node.title) })}
          action={t("studio.skip")}
          change={skip}
          onSubmit={() => skip.mutateAsync(ticket)}
          onClose={() => setSkipping(false)}
        >
          <p>{t("studio.skipHint")}</p>
        </FormDialog>
      )}
    </>
  );
}
