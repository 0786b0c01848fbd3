/** The bar under a plan: the decision while it is open, and afterwards its progress, its cost and its brake. */

import { useIsMutating } from "@tanstack/react-query";
import { t } from "i18next";
import { RotateCw } from "lucide-react";
import { useRef, useState } from "react";
import { Link } from "wouter";
import type { Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Estimate, Plan } from "@/api/types";
import { changesPath } from "@/ui/address";
import { ApproveButton } from "@/ui/ApproveButton";
import { useSeenRevision, useTypedCap } from "@/ui/beforeApproval";
import { Button } from "@/ui/Button";
import { canBeCancelled, CancelPlanDialog } from "@/ui/CancelPlanDialog";
import { CapDialog } from "@/ui/CapDialog";
import { AssumedNote, Reserved } from "@/ui/costs";
import { DOLLARS } from "@/ui/fields";
import { Cost, ExactCost } from "@/ui/format";
import { LinkNotice } from "@/ui/LinkNotice";
import { checksSubject } from "@/ui/PolicyChecks";
import { DoneMeter, Tally } from "@/ui/Progress";
import { stateOfNode } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { AfterRejection } from "./AfterRejection";
import { isOpen } from "./edits";
import { MergeRecovery } from "./MergeRecovery";
import { PolicyChecksButton } from "./PolicyChecksButton";
import { CostRange } from "./ranges";

interface Props {
  plan: Plan;
  log: Log;
  estimate?: Estimate;
  onReject: () => void;
}

export function ApprovalBar({ plan, log, ...decision }: Props) {
  const seen = useSeenRevision(plan.id, plan.revision);
  return (
    <section className="toolbar approval-bar" aria-label={t("studio.bar")}>
      {plan.status === "rejected" ? (
        <AfterRejection plan={plan} log={log} />
      ) : isOpen(plan) ? (
        <Decision plan={plan} seen={seen} {...decision} />
      ) : (
        <Execution plan={plan} />
      )}
    </section>
  );
}

function Decision({ plan, seen, estimate, onReject }: Omit<Props, "log"> & { seen: number }) {
  const canDecide = useCan().decide;
  const approve = useAction("plan.approve");
  const cap = useTypedCap(plan.id);
  const capField = useRef<HTMLInputElement>(null);
  const { revision } = plan;
  // The event of a person's own edit can come before the reply which says that it is theirs.
  const isSaving = useIsMutating({ mutationKey: ["plan.revise"] }) > 0;

  if (!canDecide) return <p className="muted">{t("request.cannotDecide")}</p>;

  // This is no form, because Enter in the cap's field must not start the work.
  const onApprove = () => {
    if (capField.current?.reportValidity()) approve.mutate({ plan_id: plan.id, revision, max_cost_usd: cap.usd });
  };
  return (
    <>
      {seen < revision && !isSaving && (
        <LinkNotice href={changesPath(plan.space_id, plan.id, seen, revision)} action={t("plan.seeChanges")}>
          {t("plan.changedSince", { seen, revision })}
        </LinkNotice>
      )}
      <p className="approval-estimate" role="status">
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
      <PolicyChecksButton plan={plan} />
      <label className="row muted">
        {t("studio.cap")}
        <input
          ref={capField}
          className="input cap"
          placeholder={t("common.none")}
          value={cap.text}
          onChange={(event) => cap.setText(event.target.value)}
          {...DOLLARS}
        />
      </label>
      <Button onClick={onReject}>{t("request.reject")}</Button>
      <ApproveButton
        subject={`${plan.id} ${revision} ${checksSubject(plan)}`}
        disabled={plan.status !== "proposed" || seen < revision}
        busy={approve.isPending}
        onClick={onApprove}
      >
        {t("studio.approve")}
      </ApproveButton>
    </>
  );
}

function Execution({ plan }: { plan: Plan }) {
  const can = useCan();
  const [dialog, setDialog] = useState<"cap" | "cancel">();
  const close = () => setDialog(undefined);
  const states = plan.nodes.map(stateOfNode);
  const isLive = canBeCancelled(plan);
  const failedSteps = plan.nodes.filter((it) => it.state === "failed").length;
  // Work on its pull request can meet the cap after the plan has completed.
  const isAtCap = plan.paused_by === "plan";
  const isOverBudget = plan.paused_by === "workspace";

  return (
    <>
      <div className="plan-progress">
        <Tally states={states} />
        <DoneMeter states={states} status={plan.status} />
      </div>
      <div className="plan-costs">
        <p className="dotted">
          <span>
            {t("studio.cost")} <ExactCost usd={plan.cost_usd} />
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
      {isOverBudget && (
        <Link className="button primary" href="/settings/limits">
          {t(can.configure ? "studio.changeBudget" : "studio.seeBudget")}
        </Link>
      )}
      {(isLive || isAtCap) && can.decide && !isOverBudget && (
        <Button variant={plan.status === "paused" || isAtCap ? "primary" : "plain"} onClick={() => setDialog("cap")}>
          {t("studio.changeCap")}
        </Button>
      )}
      {failedSteps > 1 && plan.status !== "cancelled" && can.write && <RetryAll planId={plan.id} />}
      {plan.status === "failed" && plan.merge && can.write && (
        <MergeRecovery key={plan.merge.run_id} planId={plan.id} merge={plan.merge} />
      )}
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
