/** One step: what it says, what it waits for, what it costs, and what it has done. */

import { t } from "i18next";
import { Pencil, RotateCw, SkipForward, Trash2, X } from "lucide-react";
import { useState } from "react";
import { isActive, type Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Plan } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { PlanChanges } from "@/ui/Changes";
import { Findings } from "@/ui/flow/Findings";
import { NodePanel } from "@/ui/flow/NodePanel";
import { Cost } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { Markdown } from "@/ui/Markdown";
import { StateIcon, Status } from "@/ui/Status";
import { StopButton } from "@/ui/StopButton";
import { useAction } from "@/ui/Toast";
import { Transcript } from "@/ui/Transcript";
import { Check } from "./Check";
import { RemoveStepDialog, StepDialog } from "./dialogs";
import { EstimateDetails } from "./ranges";
import type { Step } from "./steps";

const RECENT_ENTRIES = 12;

interface Props {
  plan: Plan;
  step: Step;
  steps: Step[];
  log: Log;
  canEdit: boolean;
  onChoose: (id?: string) => void;
}

export function Inspector({ plan, step, steps, log, canEdit, onChoose }: Props) {
  const { node } = step;
  const runs = [...log.runs.values()].filter(
    ({ brief }) => brief && "key" in brief && brief.plan_id === plan.id && brief.key === node.key,
  );
  const activeRun = runs.findLast(isActive);
  const dependents = steps.filter((it) => it.dependsOn.includes(node.key)).map((it) => it.id);

  return (
    <NodePanel label={t("studio.inspector")} onClose={() => onChoose(undefined)}>
      <div className="stack tight">
        <div className="row">
          <Status state={step.state} />
          {step.critical >= 0 && <Badge tone="accent">{t("studio.criticalPath")}</Badge>}
          <span className="grow" />
          {activeRun && <StopButton runId={activeRun.id} name={node.title} />}
          {canEdit && <EditButtons plan={plan} step={step} onChoose={onChoose} />}
          <IconButton icon={X} label={t("common.close")} onClick={() => onChoose(undefined)} />
        </div>
        <h2>
          <bdi>{node.title}</bdi>
        </h2>
        <Markdown text={node.description} />
      </div>
      <Findings violations={step.violations} warnings={plan.warnings.filter((it) => it.keys.includes(node.key))} />
      {node.state === "failed" && plan.status !== "cancelled" && <Recovery planId={plan.id} stepKey={node.key} />}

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
            <code>{node.paths.join(", ")}</code>
          </Detail>
        )}
        {step.estimate && <EstimateDetails of={step.estimate} />}
        {node.run_id && (
          <Detail term={t("studio.cost")}>
            <Cost usd={node.cost_usd} />
          </Detail>
        )}
      </dl>

      {node.check && (
        <Section title={t("studio.check")}>
          <Check node={node} />
        </Section>
      )}
      {(node.state === "done" || node.state === "failed") && <PlanChanges planId={plan.id} stepKey={node.key} />}
      {runs.length > 0 && (
        <Section title={t("studio.transcript")}>
          {runs.map((run) => (
            <Transcript key={run.id} run={run} recent={RECENT_ENTRIES} />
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
        const state = steps.find((it) => it.id === id)?.node.state;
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

function EditButtons({ plan, step, onChoose }: Pick<Props, "plan" | "step" | "onChoose">) {
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  return (
    <>
      <IconButton icon={Pencil} label={t("studio.editStep")} onClick={() => setDialog("edit")} />
      <IconButton icon={Trash2} label={t("studio.removeStep")} onClick={() => setDialog("remove")} />
      {dialog === "edit" && <StepDialog plan={plan} index={step.index} onSaved={onChoose} onClose={close} />}
      {dialog === "remove" && <RemoveStepDialog plan={plan} index={step.index} onClose={close} />}
    </>
  );
}

function Recovery({ planId, stepKey }: { planId: string; stepKey: string }) {
  const retry = useAction("ticket.retry");
  const skip = useAction("ticket.skip");
  const ticket = { plan_id: planId, key: stepKey };
  if (!useCan().write) return null;
  return (
    <div className="row">
      <Button variant="primary" icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate(ticket)}>
        {t("studio.retry")}
      </Button>
      <Button icon={SkipForward} busy={skip.isPending} onClick={() => skip.mutate(ticket)}>
        {t("studio.skip")}
      </Button>
    </div>
  );
}
