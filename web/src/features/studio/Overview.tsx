/** The whole plan, shown while no step is chosen. */

import type { UseQueryResult } from "@tanstack/react-query";
import { t } from "i18next";
import { type Log, needsPerson, type Run } from "@/api/log";
import type { Estimate, Plan } from "@/api/types";
import { AskToMend } from "@/ui/AskToMend";
import { Branches } from "@/ui/Branches";
import { PlanChanges } from "@/ui/Changes";
import { DelayNote } from "@/ui/DelayNote";
import { EvidenceSummary, hasEvidence } from "@/ui/EvidenceSummary";
import { Findings } from "@/ui/flow/Findings";
import { Detail, Section } from "@/ui/layout";
import { NeedsPerson } from "@/ui/NeedsPerson";
import { PolicyChecks } from "@/ui/PolicyChecks";
import { Remark } from "@/ui/Remark";
import { Callout, Loaded } from "@/ui/states";
import { Check } from "./Check";
import { isOpen } from "./edits";
import { MergeWaitNote, ReadyStepsNote, WaitNote } from "@/ui/waits";
import { PlanFacts } from "./PlanFacts";
import { EstimateDetails } from "./ranges";

interface Props {
  plan: Plan;
  log: Log;
  merge?: Run;
  estimate: UseQueryResult<Estimate>;
  onChoose: (id: string) => void;
}

export function Overview({ plan, log, merge, estimate, onChoose }: Props) {
  const checked = plan.nodes.filter((it) => it.check);
  const reviewed = plan.nodes.filter((it) => it.review);
  const hasFollowUps = merge?.ending?.branches.some(({ commit }) => plan.branches.every((it) => it.commit !== commit));
  return (
    <aside className="side-panel inspector stack" aria-label={t("studio.overview")} tabIndex={0}>
      {plan.branches.filter(needsPerson).map((branch) => (
        <NeedsPerson key={branch.repo_id} branch={branch} />
      ))}
      {plan.reason && (
        <Callout tone={plan.status === "failed" ? "bad" : "warn"}>
          <Remark text={plan.reason} />
        </Callout>
      )}
      {plan.status === "completed" && plan.paused_by && (
        <Callout tone="warn">{t(`pull.pausedBy.${plan.paused_by}`)}</Callout>
      )}
      {plan.status === "failed" && !plan.amendment && <AskToMend planId={plan.id} spaceId={plan.space_id} />}
      {merge?.delay && <DelayNote run={merge} delay={merge.delay} />}
      {merge && <WaitNote run={merge} spaceId={plan.space_id} />}
      {plan.status === "running" && <MergeWaitNote log={log} spaceId={plan.space_id} />}
      {plan.status === "running" && <ReadyStepsNote planId={plan.id} />}
      <Findings violations={plan.violations} warnings={plan.warnings} />
      {plan.branches.length > 0 && (
        <Section title={t("studio.branches")}>
          <Branches branches={plan.branches} />
        </Section>
      )}
      {hasEvidence(plan) && (
        <Section title={t("evidence.title")}>
          <EvidenceSummary plan={plan} />
        </Section>
      )}
      {plan.status === "completed" && (
        <PlanChanges planId={plan.id} hint={hasFollowUps ? t("studio.followUps") : undefined} />
      )}
      <PolicyChecks plan={plan} />
      <Section title={t("studio.estimate")}>
        {plan.violations.length > 0 ? (
          <p className="muted">{t("studio.noEstimate")}</p>
        ) : (
          <Loaded query={estimate}>{(estimate) => <Totals estimate={estimate} />}</Loaded>
        )}
      </Section>
      {reviewed.length > 0 && (
        <Section title={t("studio.reviews")} hint={t("studio.reviewsHint")}>
          {reviewed.map((node, index) => (
            <button key={index} type="button" className="fold-toggle" onClick={() => onChoose(node.key)}>
              <code>{node.key}</code>
            </button>
          ))}
        </Section>
      )}
      {checked.length > 0 && (
        <Section
          title={t("studio.checks")}
          hint={
            isOpen(plan)
              ? t(checked.some((it) => it.checkNetwork) ? "studio.checksHintNetwork" : "studio.checksHint")
              : undefined
          }
        >
          {checked.map((node, index) => (
            <div key={index}>
              <button type="button" className="fold-toggle" onClick={() => onChoose(node.key)}>
                <code>{node.key}</code>
              </button>
              <Check node={node} />
            </div>
          ))}
        </Section>
      )}
      <PlanFacts planId={plan.id} />
    </aside>
  );
}

function Totals({ estimate }: { estimate: Estimate }) {
  return (
    <>
      <dl className="details">
        <EstimateDetails of={estimate} />
        <Detail term={t("studio.criticalPath")}>
          <code>{estimate.critical_path.join(" → ")}</code>
        </Detail>
      </dl>
      <Remark className="muted small" text={estimate.explanation} />
    </>
  );
}
