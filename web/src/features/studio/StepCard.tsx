import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import i18next, { t } from "i18next";
import { CircleAlert } from "lucide-react";
import { Badge } from "@/ui/Badge";
import { Cost } from "@/ui/format";
import { StateIcon, toneOf } from "@/ui/Status";
import { CostRange } from "./ranges";
import type { Step } from "./steps";

export type StepNode = Node<{ step: Step }>;

/** A step on the graph. */
export function StepCard({ data: { step }, isConnectable }: NodeProps<StepNode>) {
  const { key, title, state, cost_usd } = step.node;
  const [violation] = step.violations;
  return (
    <div className="step-card" dir={i18next.dir()} data-tone={violation ? "bad" : toneOf(state)}>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      <div className="row">
        <StateIcon state={state} />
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
            {cost_usd != null && <Cost usd={cost_usd} />}
            <span className="toned">{t(`state.${state}`)}</span>
          </>
        )}
      </div>
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}
