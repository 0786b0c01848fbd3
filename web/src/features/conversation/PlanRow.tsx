/** A plan in its conversation: a row for its latest revision, and one for how it ended. */

import { t } from "i18next";
import { Workflow } from "lucide-react";
import { Link } from "wouter";
import { useRead } from "@/api/hooks";
import { useLiveMemory } from "@/api/memory";
import { useCan } from "@/api/session";
import type { EventOf } from "@/api/types";
import { amendmentPath, changesPath, planPath } from "@/ui/address";
import { ApproveButton } from "@/ui/ApproveButton";
import { AskToMend } from "@/ui/AskToMend";
import { useSeenRevision, useTypedCap } from "@/ui/beforeApproval";
import { Branches } from "@/ui/Branches";
import { EvidenceSummary, hasEvidence } from "@/ui/EvidenceSummary";
import { Cost } from "@/ui/format";
import { LinkNotice } from "@/ui/LinkNotice";
import { checksSubject, PolicyChecks } from "@/ui/PolicyChecks";
import { Tally } from "@/ui/Progress";
import { Remark } from "@/ui/Remark";
import { Reviser } from "@/ui/Reviser";
import { spellOutProse } from "@/ui/spelling";
import { Callout } from "@/ui/states";
import { StateIcon, stateOfNode, Status } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { ReadyStepsNote } from "@/ui/waits";

interface Props {
  plan: EventOf<"plan_changed">;
  spaceId: string;
}

export function PlanRow({ plan: { plan_id, revision, amendment, goal, status, progress, reason }, spaceId }: Props) {
  const canDecide = useCan().decide;
  const approve = useAction("plan.approve");
  const plan = useRead("plan.get", { plan_id }).data;
  const seen = useSeenRevision(plan_id, revision);
  const cap = useTypedCap(plan_id).usd;
  const isProposed = status === "proposed";
  const isUnseen = isProposed && seen < revision;
  const hasBegun = !isProposed && status !== "draft" && status !== "rejected";
  // The checks that approving lets run come with the plan, and not with its event.
  const isLoaded = plan?.revision === revision;
  useLiveMemory(isProposed);

  return (
    <article className="plan-row card stack tight" aria-label={t("mode.plan")}>
      <div className="plan-summary row wrap">
        <Workflow />
        <div className="grow">
          <strong dir="auto">{spellOutProse(goal)}</strong>
          <div className="row wrap">
            <Status state={status} />
            <p className="dotted">
              <span>{t("plan.steps", { count: progress.total })}</span>
              <span>{t("plan.revision", { revision })}</span>
              {isLoaded && <Reviser userId={plan.revised_by} />}
              {isProposed && cap !== undefined && (
                <span>
                  {t("studio.capShort")} <Cost usd={cap} />
                </span>
              )}
            </p>
          </div>
          {hasBegun && plan && <Tally states={plan.nodes.map(stateOfNode)} />}
          {status === "paused" && <Remark text={reason} />}
        </div>
        <Link className="button" href={planPath(spaceId, plan_id)}>
          {t("plan.open")}
        </Link>
        {isProposed && canDecide && (
          <ApproveButton
            subject={`${plan_id} ${revision} ${checksSubject(plan)}`}
            disabled={isUnseen || !isLoaded}
            busy={approve.isPending}
            onClick={() => approve.mutate({ plan_id, revision, max_cost_usd: cap })}
          >
            {t("plan.approveAndRun")}
          </ApproveButton>
        )}
      </div>
      {status === "running" && <ReadyStepsNote planId={plan_id} />}
      {isProposed && isLoaded && <PolicyChecks plan={plan} />}
      {isUnseen && (
        <LinkNotice href={changesPath(spaceId, plan_id, seen, revision)} action={t("plan.seeChanges")}>
          {t("plan.changedSince", { seen, revision })}
        </LinkNotice>
      )}
      {amendment != null && (
        <LinkNotice href={amendmentPath(spaceId, plan_id)} action={t("plan.reviewAmendment")}>
          {t("plan.amendmentWaits", { revision: amendment })}
        </LinkNotice>
      )}
    </article>
  );
}

export function PlanEnded({ plan: { plan_id, status, reason, branches, amendment }, spaceId }: Props) {
  // A later message can add a commit to a branch, and evidence can come late. The event knows of neither.
  const plan = useRead("plan.get", { plan_id }).data;
  const title = t("plan.ended", { status: t(`state.${status}`) });
  return (
    <article className="plan-row card stack tight" aria-label={title}>
      <div className="row wrap">
        <StateIcon state={status} />
        <Link className="plan-ending" href={planPath(spaceId, plan_id)}>
          {title}
        </Link>
        {plan && <Tally states={plan.nodes.map(stateOfNode)} />}
      </div>
      {status === "completed" && reason ? (
        <Callout tone="warn">
          <Remark text={reason} />
        </Callout>
      ) : (
        <Remark text={reason} />
      )}
      <Branches branches={plan?.branches.length ? plan.branches : branches} />
      {status === "completed" && plan && hasEvidence(plan) && <EvidenceSummary plan={plan} />}
      {status === "failed" && amendment == null && <AskToMend planId={plan_id} spaceId={spaceId} />}
    </article>
  );
}
