/** What a conversation's pull requests need of a person. It stays above the composer, where it cannot scroll away. */

import { t } from "i18next";
import { useState } from "react";
import { Link } from "wouter";
import { useRead } from "@/api/hooks";
import { type Log, tendsPullRequest } from "@/api/log";
import { useCan } from "@/api/session";
import { Button } from "@/ui/Button";
import { CapDialog } from "@/ui/CapDialog";
import { NeedsPerson } from "@/ui/NeedsPerson";
import { Callout } from "@/ui/states";

export function PullRequestNotices({ log }: { log: Log }) {
  // No event names the plan that pays for such a turn, but each plan says whether it holds one up.
  const isWaiting = [...log.runs.values()].some((run) => tendsPullRequest(run) && run.status === "waiting");
  const completed = [...log.plans.values()].filter((it) => it.status === "completed");
  return (
    <div className="pull-notices" aria-live="polite">
      {log.needingPerson.map((change) => (
        <NeedsPerson key={`${change.repo_id} ${change.branch}`} branch={change} />
      ))}
      {isWaiting && completed.map(({ plan_id }) => <Paused key={plan_id} planId={plan_id} />)}
    </div>
  );
}

function Paused({ planId }: { planId: string }) {
  const can = useCan();
  const plan = useRead("plan.get", { plan_id: planId }).data;
  const [isChanging, setChanging] = useState(false);
  if (!plan?.paused_by) return null;
  return (
    <Callout tone="warn">
      <div className="row wrap">
        <div>
          <p>{t(`pull.pausedBy.${plan.paused_by}`)}</p>
          <bdi className="small">{plan.goal}</bdi>
        </div>
        {plan.paused_by === "workspace" && (
          <Link className="button" href="/settings/limits">
            {t(can.configure ? "studio.changeBudget" : "studio.seeBudget")}
          </Link>
        )}
        {plan.paused_by === "plan" && can.decide && (
          <Button variant="primary" onClick={() => setChanging(true)}>
            {t("studio.changeCap")}
          </Button>
        )}
      </div>
      {isChanging && <CapDialog plan={plan} onClose={() => setChanging(false)} />}
    </Callout>
  );
}
