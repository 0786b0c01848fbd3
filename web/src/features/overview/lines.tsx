/** One piece of work, as a line of the overview. */

import { t } from "i18next";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useNames } from "@/api/hooks";
import type { Item, Plan, Schemas } from "@/api/types";
import { planPath, spacePath } from "@/ui/address";
import { OnForge } from "@/ui/Branches";
import { Cost, Time } from "@/ui/format";
import { Tally } from "@/ui/Progress";
import { Callout, Explanation } from "@/ui/states";
import { stateOfNode, Status } from "@/ui/Status";
import { WaitReason } from "@/ui/waits";

interface Props {
  href: string;
  title: string;
  userId?: string | null;
  badge?: ReactNode;
  /** What stands after the name of the person who started it. */
  details?: ReactNode;
  children?: ReactNode;
}

function Line({ href, title, userId, badge, details, children }: Props) {
  const author = useNames().member(userId);
  return (
    <li className="work-line stack tight">
      <div className="row">
        <Link className="grow" href={href}>
          <bdi>{title}</bdi>
        </Link>
        {badge}
      </div>
      <p className="dotted">
        {author && (
          <span>
            <bdi>{author}</bdi>
          </span>
        )}
        {details}
      </p>
      {children}
    </li>
  );
}

function CostDetail({ usd }: { usd?: number | null }) {
  return (
    <span>
      {t("studio.cost")} <Cost usd={usd} />
    </span>
  );
}

export function PlanLine({ plan, waiting }: { plan: Plan; waiting?: Schemas["Waiting"] }) {
  const details = (
    <>
      <Time at={plan.updated_at} />
      <CostDetail usd={plan.cost_usd} />
    </>
  );
  return (
    <Line
      href={planPath(plan.space_id, plan.id)}
      title={plan.goal}
      userId={plan.created_by}
      badge={<Status state={plan.status} />}
      details={details}
    >
      <Tally states={plan.nodes.map(stateOfNode)} />
      {plan.status !== "running" && plan.reason ? (
        <Explanation text={plan.reason} />
      ) : (
        waiting && <WaitReason waiting={waiting} />
      )}
    </Line>
  );
}

export function RunLine({ run }: { run: Schemas["ActiveRun"] }) {
  return (
    <Line
      href={spacePath(run.space_id)}
      title={run.space_title}
      userId={run.created_by}
      badge={<Status state={run.status} />}
    >
      {run.waiting && <WaitReason waiting={run.waiting} />}
    </Line>
  );
}

export function PullRequestLine({ pull }: { pull: Item<"pull_request.list"> }) {
  const details = (
    <>
      <span>
        <bdi>{useNames().repo(pull.repo_id)}</bdi>
      </span>
      {pull.plan_id && <CostDetail usd={pull.cost_usd} />}
    </>
  );
  const href = pull.plan_id ? planPath(pull.space_id, pull.plan_id) : spacePath(pull.space_id);
  return (
    <Line href={href} title={pull.title} userId={pull.created_by} details={details}>
      <OnForge {...pull} />
      {pull.needs_person && (
        <Callout tone="bad">
          <strong>{t("pull.needsPerson")}</strong>
          <Explanation text={pull.needs_person} />
        </Callout>
      )}
    </Line>
  );
}
