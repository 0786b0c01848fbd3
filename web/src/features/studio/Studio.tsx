/** Plan Studio: a plan as a graph or a list, an inspector beside it, and the decision under it. */

import { t } from "i18next";
import { Pencil, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { useLivePlan, useRead } from "@/api/hooks";
import type { Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Plan } from "@/api/types";
import { useParam, useWordParam } from "@/ui/address";
import { Button, IconButton } from "@/ui/Button";
import { optionsOf } from "@/ui/fields";
import { Segments } from "@/ui/Segments";
import { Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";
import { ApprovalBar } from "./ApprovalBar";
import { Comparison } from "./Comparison";
import { GoalDialog, StepDialog } from "./dialogs";
import { isOpen } from "./edits";
import { Inspector } from "./Inspector";
import { Overview } from "./Overview";
import { PlanGraph } from "./PlanGraph";
import { StepList } from "./StepList";
import { delaysOf, type StepDelay, stepsOf } from "./steps";
import "./studio.css";

const VIEWS = ["graph", "list", "revisions"] as const;

export function Studio({ planId, log }: { planId: string; log: Log }) {
  return <Loaded query={useLivePlan(planId)}>{(plan) => <Workbench plan={plan} log={log} />}</Loaded>;
}

function Workbench({ plan, log }: { plan: Plan; log: Log }) {
  const [view, setView] = useWordParam("view", VIEWS);
  const [chosenId, choose] = useParam("step");
  const [dialog, setDialog] = useState<"goal" | "step">();
  const canEdit = useCan().write && isOpen(plan);
  const estimate = useEstimate(plan);
  const merge = [...log.runs.values()].findLast((run) => run.mergeOf === plan.id);
  // The log changes with every token, and the graph and the list must not be drawn again for that.
  const delays = JSON.stringify(delaysOf(plan.id, log));
  const steps = useMemo(
    () => stepsOf(plan, estimate.data, JSON.parse(delays) as StepDelay[]),
    [plan, estimate.data, delays],
  );
  const chosen = steps.find((it) => it.id === chosenId);
  const close = () => setDialog(undefined);

  return (
    <div className="fill">
      <div className="toolbar">
        <div className="plan-heading">
          <div className="row">
            <h2 dir="auto">{plan.goal}</h2>
            {canEdit && <IconButton icon={Pencil} label={t("studio.editGoal")} onClick={() => setDialog("goal")} />}
          </div>
          <div className="row">
            <Status state={plan.status} />
            <p className="dotted">
              <span>{t("plan.revision", { revision: plan.revision })}</span>
              <span>{t("plan.steps", { count: steps.length })}</span>
            </p>
          </div>
        </div>
        {canEdit && (
          <Button icon={Plus} onClick={() => setDialog("step")}>
            {t("studio.addStep")}
          </Button>
        )}
        <Segments
          label={t("studio.view")}
          value={view}
          options={optionsOf(VIEWS, (it) => t(`studio.${it}`))}
          onChange={setView}
        />
      </div>
      <div className="split">
        {view === "graph" && (
          <PlanGraph plan={plan} steps={steps} chosen={chosen} canEdit={canEdit} onChoose={choose} />
        )}
        {view === "list" && <StepList steps={steps} chosen={chosen} onChoose={choose} />}
        {view === "revisions" && <Comparison key={plan.revision} plan={plan} />}
        {chosen ? (
          <Inspector
            key={chosen.id}
            plan={plan}
            step={chosen}
            steps={steps}
            log={log}
            canEdit={canEdit}
            onChoose={choose}
          />
        ) : (
          <Overview plan={plan} merge={merge} estimate={estimate} onChoose={choose} />
        )}
      </div>
      <ApprovalBar plan={plan} merge={merge} estimate={estimate.data} />
      {dialog === "goal" && <GoalDialog plan={plan} onClose={close} />}
      {dialog === "step" && <StepDialog plan={plan} onSaved={choose} onClose={close} />}
    </div>
  );
}

/** A graph with violations has no estimate. */
function useEstimate(plan: Plan) {
  const isValid = plan.violations.length === 0;
  return useRead("plan.estimate", { plan_id: plan.id, revision: plan.revision }, { enabled: isValid });
}
