/** A plan as a graph. Each change of a dependency is the plan's next revision. */

import { t } from "i18next";
import { CircleAlert } from "lucide-react";
import { memo } from "react";
import type { Plan } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { markEdited } from "@/ui/beforeApproval";
import { EvidenceBadges } from "@/ui/Evidence";
import { setDependency } from "@/ui/flow/edits";
import { type Face, FlowGraph } from "@/ui/flow/FlowGraph";
import { ExactCost } from "@/ui/format";
import { StateIcon, toneOf } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { isOpen, nodesOf } from "./edits";
import { CostRange } from "./ranges";
import { ReviewMark } from "./ReviewMark";
import type { Step } from "./steps";

interface Props {
  plan: Plan;
  steps: Step[];
  chosen?: Step;
  canEdit: boolean;
  onChoose: (id?: string) => void;
}

export const PlanGraph = memo(function PlanGraph({ plan, steps, chosen, canEdit, onChoose }: Props) {
  const revise = useAction("plan.revise", {
    onSuccess: ({ revision }, edited) => markEdited(plan.id, edited.revision, revision),
  });
  const depend = (from: Step, to: Step, isWanted: boolean) => {
    if (to.dependsOn.includes(from.node.key) === isWanted) return;
    const nodes = setDependency(nodesOf(plan), to.index, from.node.key, isWanted);
    revise.mutate({ plan_id: plan.id, revision: plan.revision, nodes });
  };

  return (
    <FlowGraph
      label={t("studio.graph")}
      vertices={steps}
      faceOf={faceOf}
      lines={isOpen(plan) && !plan.nodes.some((it) => it.review) ? 2 : 3}
      chosenId={chosen?.id}
      onChoose={onChoose}
      onDepend={canEdit ? depend : undefined}
      isSaving={revise.isPending}
      legend={
        <>
          <span className="row critical-key">{t("studio.criticalPath")}</span>
          {canEdit && <span>{t("studio.connectHint")}</span>}
        </>
      }
    />
  );
});

const faceOf = (step: Step): Face => ({
  tone: step.violations.length > 0 ? "bad" : toneOf(step.state),
  content: <StepLines step={step} />,
});

function StepLines({ step }: { step: Step }) {
  const { key, title, state, cost_usd, evidence, review } = step.node;
  const [violation] = step.violations;
  return (
    <>
      <div className="row">
        <StateIcon state={step.state} />
        <strong className="truncate" dir="auto" title={title}>
          {title}
        </strong>
      </div>
      <div className="row muted small">
        <code className="truncate">{key}</code>
        <span className="grow" />
        {violation ? (
          <Badge tone="bad" icon={CircleAlert}>
            {t(`violation.${violation.code}`)}
          </Badge>
        ) : state === "pending" ? (
          step.estimate?.cost_usd && <CostRange range={step.estimate.cost_usd} />
        ) : (
          <>
            {cost_usd != null && <ExactCost usd={cost_usd} />}
            <span className="toned">{t(`state.${step.state}`)}</span>
          </>
        )}
      </div>
      {(evidence || review) && (
        <div className="row step-marks">
          {evidence ? <EvidenceBadges brief evidence={evidence} /> : <ReviewMark node={step.node} />}
        </div>
      )}
    </>
  );
}
