/** The bar under a plan: the decision while it is open, and afterwards its progress, its cost and its brake. */

import { t } from "i18next";
import { RotateCw } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Run } from "@/api/log";
import { useCan } from "@/api/session";
import type { Estimate, Plan } from "@/api/types";
import { Meter } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { canBeCancelled, CancelPlanDialog } from "@/ui/CancelPlanDialog";
import { AssumedNote, Reserved } from "@/ui/costs";
import { FormDialog } from "@/ui/Dialog";
import { DOLLARS, TextField } from "@/ui/fields";
import { Cost } from "@/ui/format";
import { RejectDialog } from "@/ui/RejectDialog";
import { toneOf } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { isOpen } from "./edits";
import { MergeRecovery } from "./MergeRecovery";
import { CostRange } from "./ranges";

export function ApprovalBar({ plan, merge, estimate }: { plan: Plan; merge?: Run; estimate?: Estimate }) {
  return (
    <section className="toolbar approval-bar" aria-label={t("studio.bar")}>
      {isOpen(plan) ? <Decision plan={plan} estimate={estimate} /> : <Execution plan={plan} merge={merge} />}
    </section>
  );
}

function Decision({ plan, estimate }: { plan: Plan; estimate?: Estimate }) {
  const canDecide = useCan().decide;
  const approve = useAction("plan.approve");
  const reject = useWrite("plan.reject");
  const [rejecting, setRejecting] = useState<{ plan_id: string; revision: number }>();
  const [cap, setCap] = useState<HTMLInputElement | null>(null);
  const shown = { plan_id: plan.id, revision: plan.revision };

  if (plan.status === "rejected") return <p className="muted">{t("studio.rejectedHint")}</p>;
  if (!canDecide) return <p className="muted">{t("request.cannotDecide")}</p>;

  // This is no form, because Enter in the cap's field must not start the work.
  const onApprove = () => {
    if (cap?.reportValidity()) approve.mutate({ ...shown, max_cost_usd: cap.value ? cap.valueAsNumber : undefined });
  };
  return (
    <>
      <p className="grow" role="status">
        {plan.violations.length > 0 ? (
          <span className="toned" data-tone="bad">
            {t("studio.fixFirst", { count: plan.violations.length })}
          </span>
        ) : (
          <>
            <span className="muted">{t("studio.estimatedCost")}</span> <CostRange range={estimate?.cost_usd} />
          </>
        )}
      </p>
      <label className="row muted">
        {t("studio.cap")}
        <input ref={setCap} className="input cap" placeholder={t("common.none")} {...DOLLARS} />
      </label>
      <Button onClick={() => setRejecting(shown)}>{t("request.reject")}</Button>
      <Button variant="primary" disabled={plan.status !== "proposed"} busy={approve.isPending} onClick={onApprove}>
        {t("studio.approve")}
      </Button>
      {rejecting && (
        <RejectDialog
          title={t("studio.rejectTitle")}
          action={t("request.reject")}
          change={reject}
          onReject={(reason) => reject.mutateAsync({ ...rejecting, reason })}
          onClose={() => setRejecting(undefined)}
        />
      )}
    </>
  );
}

function Execution({ plan, merge }: { plan: Plan; merge?: Run }) {
  const can = useCan();
  const [dialog, setDialog] = useState<"cap" | "cancel">();
  const close = () => setDialog(undefined);
  const { settled, total } = plan.progress;
  const isLive = canBeCancelled(plan);
  const failedSteps = plan.nodes.filter((it) => it.state === "failed").length;
  const hasMergeFailed = plan.status === "failed" && failedSteps === 0;

  return (
    <>
      <span className="figure">{`${settled}/${total}`}</span>
      <Meter label={t("plan.progress")} share={settled / total} tone={toneOf(plan.status)} />
      <div className="plan-costs">
        <p className="dotted">
          <span>
            {t("studio.cost")} <Cost usd={plan.cost_usd} />
          </span>
          {plan.reserved_usd > 0 && <Reserved usd={plan.reserved_usd} />}
          {plan.max_cost_usd != null && (
            <span>
              {t("studio.capShort")} <Cost usd={plan.max_cost_usd} />
            </span>
          )}
        </p>
        <AssumedNote usd={plan.assumed_usd} />
      </div>
      {isLive && can.decide && (
        <Button variant={plan.status === "paused" ? "primary" : "plain"} onClick={() => setDialog("cap")}>
          {t("studio.changeCap")}
        </Button>
      )}
      {failedSteps > 1 && plan.status !== "cancelled" && can.write && <RetryAll planId={plan.id} />}
      {hasMergeFailed && can.write && <MergeRecovery planId={plan.id} ending={merge?.ending} />}
      {isLive && can.write && (
        <Button variant="danger" onClick={() => setDialog("cancel")}>
          {t("plan.cancel")}
        </Button>
      )}
      {dialog === "cap" && <CapDialog plan={plan} onClose={close} />}
      {dialog === "cancel" && <CancelPlanDialog planId={plan.id} onClose={close} />}
    </>
  );
}

function RetryAll({ planId }: { planId: string }) {
  const retry = useAction("ticket.retry");
  return (
    <Button variant="primary" icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate({ plan_id: planId })}>
      {t("studio.retryAll")}
    </Button>
  );
}

function CapDialog({ plan, onClose }: { plan: Plan; onClose: () => void }) {
  const setCap = useWrite("plan.set_cap");
  return (
    <FormDialog
      title={t("studio.changeCap")}
      action={t("common.save")}
      change={setCap}
      onSubmit={(values) => setCap.mutateAsync({ plan_id: plan.id, max_cost_usd: values.number("cap") ?? null })}
      onClose={onClose}
    >
      <TextField
        name="cap"
        label={t("studio.cap")}
        hint={t("studio.capHint")}
        defaultValue={plan.max_cost_usd ?? ""}
        {...DOLLARS}
      />
    </FormDialog>
  );
}
