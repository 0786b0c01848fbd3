/** One run. Steps that go on side by side each write in a block of their own, so their text never interleaves. */

import { t } from "i18next";
import { Bot, CornerDownRight, FlaskConical, GitMerge } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { useList, useNames, useRead } from "@/api/hooks";
import { isActive, type Run, stateOf } from "@/api/log";
import { useCan } from "@/api/session";
import type { EventOf, Space } from "@/api/types";
import { planPath } from "@/ui/address";
import { Branches } from "@/ui/Branches";
import { Button } from "@/ui/Button";
import { RunChanges, useRunDiff } from "@/ui/Changes";
import { ExactText } from "@/ui/ExactText";
import { Fold } from "@/ui/Fold";
import { isolate } from "@/ui/format";
import { type State, Status } from "@/ui/Status";
import { StopButton } from "@/ui/StopButton";
import { Transcript } from "@/ui/Transcript";
import { WaitNote } from "@/ui/waits";
import { PolicyRequests } from "./PolicyRequests";
import { useRecipient } from "./recipient";

/** How many entries show before "Show earlier". Steps show few, so that several fit on the screen. */
const RECENT = { turn: 40, step: 3 };

export const RunBlock = memo(function RunBlock({ run, space }: { run: Run; space: Space }) {
  if (run.brief?.type === "delegated") return <Delegation run={run} brief={run.brief} space={space} />;
  if (run.brief) return <Step run={run} brief={run.brief} space={space} />;
  if (run.kind === "evidence") return <EvidenceRequests run={run} />;
  return run.kind === "merge" ? <Merge run={run} space={space} /> : <Turn run={run} space={space} />;
});

function Turn({ run, space }: { run: Run; space: Space }) {
  const name = useNames().agent(space.agent_id) ?? t("mode.agent");
  return (
    <article className="turn" aria-label={name}>
      <header className="row">
        <Bot className="muted" />
        <bdi className="caption">{name}</bdi>
        {isActive(run) && <Status state={stateOf(run)} />}
        {isActive(run) && <StopButton runId={run.id} name={name} />}
      </header>
      <Transcript run={run} recent={RECENT.turn} />
      <WaitNote run={run} spaceId={space.id} />
      <PolicyRequests runId={run.id} spaceId={space.id} />
      {run.ending && run.ending.branches.length > 0 && (
        <>
          <Fold summary={t("changes.title")}>
            <RunChanges runId={run.id} />
          </Fold>
          <Delivered ending={run.ending} />
        </>
      )}
      {mayHaveKeptEdits(run, space) && <KeptEdits runId={run.id} />}
    </article>
  );
}

/** The edits of a turn that resolves a conflict with the base branch fit nowhere else, and are not kept. */
const mayHaveKeptEdits = ({ ending, cause }: Run, space: Space) =>
  space.repo_ids.length > 0 &&
  cause !== "conflict" &&
  !!ending &&
  ending.status !== "completed" &&
  ending.branches.length === 0;

/** A turn that is stopped or fails pushes nothing, and its edits wait for the conversation's next work. */
function KeptEdits({ runId }: { runId: string }) {
  if (!useRunDiff(runId).data?.some((diff) => diff.files.length > 0)) return null;
  return (
    <Fold summary={t("changes.notPushed")}>
      <p className="muted small">{t("changes.notPushedHint")}</p>
      <RunChanges runId={runId} />
    </Fold>
  );
}

/** Only a branch on a forge can have changed since its turn ended. */
function Delivered({ ending }: { ending: EventOf<"run_finished"> }) {
  const repos = useList("repo.list", {}).data ?? [];
  const hasForge = repos.some((repo) => repo.forge && ending.branches.some((it) => it.repo_id === repo.id));
  return hasForge ? <LiveBranches ending={ending} /> : <Branches branches={ending.branches} />;
}

function LiveBranches({ ending }: { ending: EventOf<"run_finished"> }) {
  return <Branches branches={(useRead("run.get", { run_id: ending.run_id }).data ?? ending).branches} />;
}

interface StepProps {
  run: Run;
  brief: EventOf<"step_asked" | "repair_asked">;
  space: Space;
}

function Step({ run, brief, space }: StepProps) {
  const node = useRead("plan.get", { plan_id: brief.plan_id }).data?.nodes.find((it) => it.key === brief.key);
  const [title, asked] =
    brief.type === "step_asked" ? [node?.title ?? brief.key, brief.text] : [t("run.repair"), brief.conflict];
  return (
    <Task run={run} space={space} title={title} asked={asked}>
      <Link className="truncate" dir="auto" href={planPath(space.id, brief.plan_id, brief.key ?? undefined)}>
        {title}
      </Link>
      <code className="muted truncate">{brief.key}</code>
    </Task>
  );
}

function Delegation({ run, brief, space }: { run: Run; brief: EventOf<"delegated">; space: Space }) {
  const title = t("run.delegated", { name: isolate(useNames().agent(brief.agent_id) ?? t("common.agent")) });
  return (
    <Task run={run} space={space} title={title} asked={brief.task}>
      <strong className="truncate">{title}</strong>
    </Task>
  );
}

interface TaskProps {
  run: Run;
  space: Space;
  title: string;
  asked: string;
  children: ReactNode;
}

/** Work that has to be reviewed is done only once a person has approved it. */
function stateOfTask(run: Run): State {
  if (run.status !== "completed") return stateOf(run);
  if (!run.review || run.review === "approved") return "done";
  if (run.review === "pending") return "in_review";
  return run.review === "rejected" ? "rejected" : "cancelled";
}

/** The frame of a run that was asked by a plan or by another run. Its children are its heading. */
function Task({ run, space, title, asked, children }: TaskProps) {
  const canSteer = useCan().write && !space.unattended && isActive(run);
  const [, setRecipient] = useRecipient(space.id);
  return (
    <article className="step card" aria-label={title}>
      <header className="row wrap">
        {children}
        <div className="row step-controls">
          <Status state={stateOfTask(run)} />
          {canSteer && (
            <Button
              variant="quiet"
              icon={CornerDownRight}
              aria-label={t("steer.named", { name: isolate(title) })}
              onClick={() => setRecipient({ runId: run.id, name: title })}
            >
              {t("steer.action")}
            </Button>
          )}
          {isActive(run) && <StopButton runId={run.id} name={title} />}
        </div>
      </header>
      {asked && (
        <Fold summary={t("run.asked")}>
          <ExactText text={asked} />
        </Fold>
      )}
      <Transcript run={run} recent={RECENT.step} />
      <WaitNote run={run} spaceId={space.id} />
      <PolicyRequests runId={run.id} spaceId={space.id} />
    </article>
  );
}

/** A check that is run for evidence is in the conversation only if it has asked a person for something. */
function EvidenceRequests({ run }: { run: Run }) {
  return (
    <article className="turn" aria-label={t("evidence.title")}>
      <header className="row">
        <FlaskConical className="muted" />
        <span className="caption">{t("evidence.title")}</span>
      </header>
      <Transcript run={run} recent={RECENT.step} />
    </article>
  );
}

/** A merge that succeeds, and had no checks to run, is told by its plan's ending, and an outdated one by the next. */
function Merge({ run, space }: { run: Run; space: Space }) {
  if (run.status === "completed" && run.entries.length === 0) return null;
  if (run.ending?.outcome === "outdated") return null;
  return (
    <article className="turn" aria-label={t("run.merge")}>
      <header className="row">
        <GitMerge className="muted" />
        <span className="caption">{t("run.merge")}</span>
        <Status state={stateOf(run)} />
      </header>
      <Transcript run={run} recent={RECENT.step} />
      <WaitNote run={run} spaceId={space.id} />
    </article>
  );
}
