/** One step: what it says, what it waits for, what it costs, and what it has done. */

import { t } from "i18next";
import { Pencil, Trash2, X } from "lucide-react";
import { useWaiting } from "@/api/inbox";
import { isActive, type Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Plan } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { PlanChanges } from "@/ui/Changes";
import { EvidenceDetails } from "@/ui/Evidence";
import { ExactText } from "@/ui/ExactText";
import { Findings } from "@/ui/flow/Findings";
import { NodePanel } from "@/ui/flow/NodePanel";
import { ExactCost } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { Request } from "@/ui/Request";
import { spellOut, spellOutProse } from "@/ui/spelling";
import { StateIcon, Status } from "@/ui/Status";
import { StopButton } from "@/ui/StopButton";
import { Transcript } from "@/ui/Transcript";
import { ReadyStepsNote, RunnerDetail, WaitNote } from "@/ui/waits";
import { Check } from "./Check";
import { EstimateDetails } from "./ranges";
import { ReviewMark } from "./ReviewMark";
import { SteerBox } from "./SteerBox";
import { StepRecovery } from "./StepRecovery";
import type { Step } from "./steps";

const RECENT_ENTRIES = 12;

interface Props {
  plan: Plan;
  step: Step;
  steps: Step[];
  log: Log;
  /** Left out for a step that this person cannot change. */
  onEdit?: (dialog: "step" | "remove") => void;
  onChoose: (id?: string) => void;
}

export function Inspector({ plan, step, steps, log, onEdit, onChoose }: Props) {
  const canWrite = useCan().write;
  const { node } = step;
  const runs = [...log.runs.values()].filter(
    ({ brief }) => brief && "key" in brief && brief.plan_id === plan.id && brief.key === node.key,
  );
  const activeRun = runs.findLast(isActive);
  const review = useWaiting().data?.find((it) => it.id === node.review_id);
  const hasChanges = !!node.run_id && ["done", "failed", "skipped"].includes(node.state);
  const dependents = steps.filter((it) => it.dependsOn.includes(node.key)).map((it) => it.id);

  return (
    <NodePanel label={t("studio.inspector")} onClose={() => onChoose(undefined)}>
      <div className="stack tight">
        <div className="row">
          <Status state={step.state} />
          <span className="grow" />
          {activeRun && <StopButton runId={activeRun.id} name={node.title} />}
          {onEdit && <IconButton icon={Pencil} label={t("studio.editStep")} onClick={() => onEdit("step")} />}
          {onEdit && <IconButton icon={Trash2} label={t("studio.removeStep")} onClick={() => onEdit("remove")} />}
          <IconButton icon={X} label={t("common.close")} onClick={() => onChoose(undefined)} />
        </div>
        <h2>
          <bdi>{spellOutProse(node.title)}</bdi>
        </h2>
        <div className="row wrap step-marks">
          {step.critical >= 0 && <Badge tone="accent">{t("studio.criticalPath")}</Badge>}
          <ReviewMark node={node} />
        </div>
      </div>
      {activeRun && <WaitNote run={activeRun} spaceId={plan.space_id} />}
      {!activeRun && node.state === "queued" && <ReadyStepsNote planId={plan.id} />}
      {node.state === "failed" && <StepRecovery plan={plan} node={node} />}
      {review && <Request key={review.id} id={review.id} matter={review} />}
      {node.evidence && !review && (
        <Section title={t("evidence.title")}>
          <EvidenceDetails evidence={node.evidence} />
        </Section>
      )}
      <ExactText text={node.description} />
      {canWrite && <SteerBox planId={plan.id} stepKey={node.key} title={node.title} runId={activeRun?.id} />}
      <Findings violations={step.violations} warnings={plan.warnings.filter((it) => it.keys.includes(node.key))} />

      <dl className="details">
        <Detail term={t("studio.key")}>
          <code>{node.key}</code>
        </Detail>
        <Detail term={t("studio.dependsOn")}>
          <Neighbours ids={step.dependsOn} steps={steps} onChoose={onChoose} />
        </Detail>
        <Detail term={t("studio.neededBy")}>
          <Neighbours ids={dependents} steps={steps} onChoose={onChoose} />
        </Detail>
        {node.repo && (
          <Detail term={t("common.repository")}>
            <code>{node.repo}</code>
          </Detail>
        )}
        {node.paths && (
          <Detail term={t("studio.paths")}>
            <code>{spellOut(node.paths.join(", "))}</code>
          </Detail>
        )}
        {step.estimate && <EstimateDetails of={step.estimate} />}
        {node.run_id && (
          <Detail term={t("studio.cost")}>
            <ExactCost usd={node.cost_usd} />
          </Detail>
        )}
        {node.run_id && <RunnerDetail runId={node.run_id} />}
      </dl>

      {node.check && (
        <Section title={t("studio.check")}>
          <Check node={node} />
        </Section>
      )}
      {hasChanges && (
        <PlanChanges
          planId={plan.id}
          stepKey={node.key}
          hint={node.state === "skipped" ? t("studio.notDelivered") : undefined}
        />
      )}
      {runs.length > 0 && (
        <Section title={t("studio.transcript")}>
          {runs.map((run) => (
            <Transcript key={run.id} run={run} recent={RECENT_ENTRIES} omits={review?.id} />
          ))}
        </Section>
      )}
    </NodePanel>
  );
}

function Neighbours({ ids, steps, onChoose }: { ids: string[]; steps: Step[]; onChoose: (id: string) => void }) {
  if (ids.length === 0) return t("common.none");
  return (
    <div className="row wrap neighbour-steps">
      {ids.map((id) => {
        const state = steps.find((it) => it.id === id)?.state;
        return (
          <Button key={id} disabled={!state} onClick={() => onChoose(id)}>
            {state && <StateIcon state={state} />}
            <code className="truncate">{id}</code>
          </Button>
        );
      })}
    </div>
  );
}
