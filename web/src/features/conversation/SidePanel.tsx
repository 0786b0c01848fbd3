/** The general side panel: the agent's todos, under them the goal, and what the conversation is made of. */

import { t } from "i18next";
import { CircleStop } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useList, useLivePlan } from "@/api/hooks";
import { isActive, type Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Plan, Space } from "@/api/types";
import { planPath } from "@/ui/address";
import { IconButton } from "@/ui/Button";
import { canBeCancelled, CancelPlanDialog } from "@/ui/CancelPlanDialog";
import { AssumedNote, Reserved } from "@/ui/costs";
import { ExactCost, Time } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { DoneMeter, Tally } from "@/ui/Progress";
import { Loaded } from "@/ui/states";
import { StateIcon, stateOfNode, Status } from "@/ui/Status";
import { RunnerDetail } from "@/ui/waits";
import { SpaceAttachments } from "./Attachments";

const TODO_STATES = { pending: "pending", in_progress: "proposed", completed: "done", unfinished: "stopped" } as const;

export function SidePanel({ space, log }: { space: Space; log: Log }) {
  const agents = useList("agent.list", {}).data;
  const repos = useList("repo.list", {}).data;
  const lastTurn = [...log.runs.values()].findLast((it) => it.kind === "turn");
  return (
    <aside className="side-panel general-panel stack" aria-label={t("panel.label")} tabIndex={0}>
      <Section title={t("panel.todos")}>
        <Todos log={log} />
      </Section>
      {space.goal_plan_id && <Goal planId={space.goal_plan_id} />}
      <SpaceAttachments spaceId={space.id} />
      <Section title={t("panel.about")}>
        <dl className="details">
          <Detail term={t("common.agent")}>
            <bdi>{nameIn(agents, space.agent_id)}</bdi>
          </Detail>
          <Detail term={t("settings.repositories")}>
            <bdi>
              {space.repo_ids.length > 0 ? space.repo_ids.map((id) => nameIn(repos, id)).join(", ") : t("common.none")}
            </bdi>
          </Detail>
          <Detail term={t("panel.started")}>
            <Time at={space.created_at} />
          </Detail>
          {lastTurn && <RunnerDetail runId={lastTurn.id} />}
        </dl>
      </Section>
    </aside>
  );
}

/** An agent or a repository that has been removed is in no list. */
const nameIn = (list: { id: string; name: string }[] | undefined, id: string) =>
  list ? (list.find((it) => it.id === id)?.name ?? t("panel.removed")) : "…";

/** The lists of the runs that are at work, or else the last list that was written. */
function Todos({ log }: { log: Log }) {
  const writers = [...log.runs.values()].filter((run) => run.todos.length > 0);
  const shown = writers.some(isActive) ? writers.filter(isActive) : writers.slice(-1);
  if (shown.length === 0) return <p className="muted">{t("panel.noTodos")}</p>;
  return shown.map((run) => (
    <ul key={run.id} className="todos stack tight">
      {run.todos.map((todo, index) => {
        const status = todo.status === "in_progress" && !isActive(run) ? "unfinished" : todo.status;
        return (
          <li key={index} className={status === "completed" ? "row muted" : "row"}>
            <StateIcon state={TODO_STATES[status]} />
            <span dir="auto">{todo.content}</span>
            <span className="visually-hidden">{t(`panel.todo.${status}`)}</span>
          </li>
        );
      })}
    </ul>
  ));
}

function Goal({ planId }: { planId: string }) {
  const query = useLivePlan(planId);
  return (
    <Section title={t("panel.goal")}>
      <Loaded query={query}>{(plan) => <GoalRow plan={plan} />}</Loaded>
    </Section>
  );
}

function GoalRow({ plan }: { plan: Plan }) {
  const canWrite = useCan().write;
  const [isStopping, setStopping] = useState(false);
  const { settled, total } = plan.progress;
  const states = plan.nodes.map(stateOfNode);
  return (
    <div className="goal card stack tight">
      <Link dir="auto" href={planPath(plan.space_id, plan.id)}>
        {plan.goal}
      </Link>
      <div className="row">
        <Status state={plan.status} />
        <span className="grow muted small">
          <span className="figure">{`${settled}/${total}`}</span> {t("plan.settled")}
        </span>
        {canWrite && canBeCancelled(plan) && (
          <IconButton icon={CircleStop} label={t("panel.stopGoal")} onClick={() => setStopping(true)} />
        )}
      </div>
      <DoneMeter states={states} status={plan.status} />
      <Tally states={states} />
      {(plan.cost_usd != null || plan.reserved_usd > 0) && (
        <p className="dotted">
          {plan.cost_usd != null && <ExactCost usd={plan.cost_usd} />}
          {plan.reserved_usd > 0 && <Reserved usd={plan.reserved_usd} />}
        </p>
      )}
      <AssumedNote usd={plan.assumed_usd} />
      {isStopping && <CancelPlanDialog planId={plan.id} onClose={() => setStopping(false)} />}
    </div>
  );
}
