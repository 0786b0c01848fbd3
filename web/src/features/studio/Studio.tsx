/** Plan Studio: a plan as a graph or a list, an inspector beside it, and the decision under it. */

import { t } from "i18next";
import { Pencil, Plus } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useLocation } from "wouter";
import { useLivePlan, useRead } from "@/api/hooks";
import type { Log } from "@/api/log";
import { useLiveMemory } from "@/api/memory";
import { useCan } from "@/api/session";
import type { SpaceLog } from "@/api/spaceLog";
import type { Logged, Plan } from "@/api/types";
import { amendmentPath, planPath, useParam, useWordParam } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { optionsOf } from "@/ui/fields";
import { LinkNotice } from "@/ui/LinkNotice";
import { Reviser } from "@/ui/Reviser";
import { Segments } from "@/ui/Segments";
import { spellOutProse } from "@/ui/spelling";
import { Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";
import { showError } from "@/ui/Toast";
import { AmendmentView } from "./AmendmentView";
import { ApprovalBar } from "./ApprovalBar";
import { Comparison } from "./Comparison";
import { GoalDialog, RemoveStepDialog } from "./dialogs";
import { indexIn, isAmendable, isFinished, isOpen, nodesOf, type Place, written } from "./edits";
import { Inspector } from "./Inspector";
import { Overview } from "./Overview";
import { PlanGraph } from "./PlanGraph";
import { RejectPlanDialog } from "./RejectPlanDialog";
import { useLatest } from "./revising";
import { StepDialog } from "./StepDialog";
import { StepList } from "./StepList";
import { delaysOf, type StepDelay, stepsOf } from "./steps";
import "./studio.css";

const VIEWS = ["graph", "list", "revisions", "amendment"] as const;
/** A phone shows only a corner of a graph, so there a plan opens as a list that can be read from top to bottom. */
const PHONE_VIEWS = ["list", "graph", "revisions", "amendment"] as const;

/** These belong to the whole of Plan Studio, so that no change of the plan can close one on what is being typed. */
type OpenDialog =
  | { kind: "goal" }
  | { kind: "step"; opened?: Place }
  | { kind: "remove"; opened: Place }
  | { kind: "reject"; revision: number; isAmendment: boolean };

export function Studio({ planId, log }: { planId: string; log: SpaceLog }) {
  // The steps' transcripts may lie before the part of the log that has been read. They are added as they come.
  const { readEarlier } = log;
  useEffect(() => {
    const isItsStart = (it: Logged) =>
      it.type === "plan_changed" && it.plan_id === planId && (it.status === "proposed" || it.status === "draft");
    readEarlier(isItsStart).catch(showError);
  }, [readEarlier, planId]);
  return <Loaded query={useLivePlan(planId)}>{(plan) => <Workbench plan={plan} log={log} />}</Loaded>;
}

function Workbench({ plan, log }: { plan: Plan; log: Log }) {
  const [, navigate] = useLocation();
  const [isPhone] = useState(() => matchMedia("(width < 640px)").matches);
  const allViews = isPhone ? PHONE_VIEWS : VIEWS;
  const [view, setView] = useWordParam<(typeof VIEWS)[number]>("view", allViews);
  const [chosenId, choose] = useParam("step");
  const [dialog, setDialog] = useState<OpenDialog>();
  const [openedAmendment, setOpenedAmendment] = useState<number>();
  const latest = useLatest(plan);
  const canWrite = useCan().write;
  const canRevise = canWrite && isOpen(plan);
  const canEdit = canRevise || (canWrite && isAmendable(plan));
  const estimate = useEstimate(plan);
  // A check that is activated while the plan waits must reach its approver.
  useLiveMemory(isOpen(plan) || !!plan.amendment);
  const merge = [...log.runs.values()].findLast((run) => run.mergeOf === plan.id);
  // The log changes with every token, and the graph and the list must not be drawn again for that.
  const delays = JSON.stringify(delaysOf(plan.id, log));
  const steps = useMemo(
    () => stepsOf(plan, estimate.data, JSON.parse(delays) as StepDelay[]),
    [plan, estimate.data, delays],
  );
  const chosen = steps.find((it) => it.id === chosenId);
  const views = allViews.filter((it) => it !== "amendment" || plan.amendment || view === it);
  const close = () => setDialog(undefined);
  // Whatever waits when the person next comes to that view is new to them anyway.
  if (view !== "amendment" && openedAmendment !== undefined && !dialog) setOpenedAmendment(undefined);

  /** A step opens as a waiting amendment has it, unless that has removed it. */
  const edit = (kind: "step" | "remove", key: string, index = -1) => {
    const nodes = nodesOf(latest ?? plan);
    const shown = [plan.nodes[index], ...nodes].find((it) => it?.key === key);
    if (!shown) return;
    const place = { node: written(shown), index };
    setDialog({ kind, opened: { ...place, node: nodes[indexIn(nodes, place)] ?? place.node } });
  };
  const showView = (next: typeof view) => {
    // On a narrow screen a step's panel would hide the view.
    if (matchMedia("(width < 900px)").matches) choose(undefined);
    setView(next);
  };
  const showAmendment = (revision: number) => {
    setOpenedAmendment(revision);
    navigate(amendmentPath(plan.space_id, plan.id), { replace: true });
  };

  return (
    <div className="fill studio">
      <div className="toolbar">
        <Heading plan={plan} onEditGoal={canRevise ? () => setDialog({ kind: "goal" }) : undefined} />
        {canEdit && (
          <Button icon={Plus} onClick={() => setDialog({ kind: "step" })}>
            {t("studio.addStep")}
          </Button>
        )}
        <Segments
          label={t("studio.view")}
          value={view}
          options={optionsOf(views, (it) => t(`studio.${it}`))}
          onChange={showView}
        />
      </div>
      {plan.amendment && view !== "amendment" && (
        <div className="toolbar">
          <LinkNotice href={amendmentPath(plan.space_id, plan.id)} action={t("plan.reviewAmendment")}>
            {t("plan.amendmentWaits", { revision: plan.amendment.revision })}
          </LinkNotice>
        </div>
      )}
      <div className="split">
        {view === "graph" && (
          <PlanGraph plan={plan} steps={steps} chosen={chosen} canEdit={canRevise} onChoose={choose} />
        )}
        {view === "list" && <StepList steps={steps} inFull={isPhone} chosen={chosen} onChoose={choose} />}
        {view === "revisions" && (
          <Comparison key={plan.revision} plan={plan} previous={log.plans.get(plan.id)?.previous} />
        )}
        {view === "amendment" && (
          <AmendmentView
            plan={plan}
            opened={openedAmendment}
            onOpen={setOpenedAmendment}
            onEdit={edit}
            onReject={(revision) => setDialog({ kind: "reject", revision, isAmendment: true })}
            onApproved={() => navigate(planPath(plan.space_id, plan.id), { replace: true })}
          />
        )}
        {chosen ? (
          <Inspector
            key={chosen.id}
            plan={plan}
            step={chosen}
            steps={steps}
            log={log}
            onEdit={
              canEdit && !isFinished(chosen.node) ? (kind) => edit(kind, chosen.node.key, chosen.index) : undefined
            }
            onChoose={choose}
          />
        ) : (
          <Overview plan={plan} log={log} merge={merge} estimate={estimate} onChoose={choose} />
        )}
      </div>
      <ApprovalBar
        plan={plan}
        log={log}
        estimate={estimate.data}
        onReject={() => setDialog({ kind: "reject", revision: plan.revision, isAmendment: false })}
      />
      {dialog?.kind === "goal" && <GoalDialog plan={plan} onClose={close} />}
      {dialog?.kind === "step" && (
        <StepDialog plan={plan} opened={dialog.opened} onRevised={choose} onAmended={showAmendment} onClose={close} />
      )}
      {dialog?.kind === "remove" && (
        <RemoveStepDialog plan={plan} opened={dialog.opened} onAmended={showAmendment} onClose={close} />
      )}
      {dialog?.kind === "reject" && (
        <RejectPlanDialog plan={plan} revision={dialog.revision} isAmendment={dialog.isAmendment} onClose={close} />
      )}
    </div>
  );
}

function Heading({ plan, onEditGoal }: { plan: Plan; onEditGoal?: () => void }) {
  return (
    <div className="plan-heading">
      <div className="row">
        <h2 dir="auto">{spellOutProse(plan.goal)}</h2>
        {onEditGoal && <IconButton icon={Pencil} label={t("studio.editGoal")} onClick={onEditGoal} />}
      </div>
      <div className="row wrap">
        <Status state={plan.status} />
        {plan.status === "completed" && plan.reason && <Badge tone="warn">{t("studio.publishedUnchecked")}</Badge>}
        <p className="dotted">
          <span>{t("plan.revision", { revision: plan.revision })}</span>
          <Reviser userId={plan.revised_by} />
          <span>{t("plan.steps", { count: plan.nodes.length })}</span>
        </p>
      </div>
    </div>
  );
}

/** A graph with violations has no estimate. */
function useEstimate(plan: Plan) {
  const isValid = plan.violations.length === 0;
  return useRead("plan.estimate", { plan_id: plan.id, revision: plan.revision }, { enabled: isValid });
}
