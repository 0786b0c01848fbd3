import { t } from "i18next";
import { Workflow } from "lucide-react";
import { Link } from "wouter";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { EventOf } from "@/api/types";
import { planPath } from "@/ui/address";
import { Branches } from "@/ui/Branches";
import { Button } from "@/ui/Button";
import { Remark } from "@/ui/Remark";
import { StateIcon, Status } from "@/ui/Status";
import { useAction } from "@/ui/Toast";

interface Props {
  plan: EventOf<"plan_changed">;
  spaceId: string;
}

export function PlanRow({ plan: { plan_id, revision, goal, status, progress, reason }, spaceId }: Props) {
  const canDecide = useCan().decide;
  const approve = useAction("plan.approve");
  return (
    <article className="plan-row card row wrap" aria-label={t("mode.plan")}>
      <Workflow />
      <div className="grow">
        <strong dir="auto">{goal}</strong>
        <div className="row muted small">
          <Status state={status} />
          {t("plan.steps", { count: progress.total })}
        </div>
        {status === "paused" && <Remark text={reason} />}
      </div>
      <Link className="button" href={planPath(spaceId, plan_id)}>
        {t("plan.open")}
      </Link>
      {status === "proposed" && canDecide && (
        <Button variant="primary" busy={approve.isPending} onClick={() => approve.mutate({ plan_id, revision })}>
          {t("plan.approveAndRun")}
        </Button>
      )}
    </article>
  );
}

export function PlanEnded({ plan: { plan_id, status, reason, branches }, spaceId }: Props) {
  // A later message can add a commit to a branch, which the event knows nothing of.
  const plan = useRead("plan.get", { plan_id }, { enabled: branches.length > 0 }).data;
  const title = t("plan.ended", { status: t(`state.${status}`) });
  return (
    <article className="plan-row card stack tight" aria-label={title}>
      <div className="row">
        <StateIcon state={status} />
        <Link href={planPath(spaceId, plan_id)}>{title}</Link>
      </div>
      <Remark text={reason} />
      <Branches branches={plan?.branches.length ? plan.branches : branches} />
    </article>
  );
}
