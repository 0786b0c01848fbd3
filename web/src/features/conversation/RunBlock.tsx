/** One run. Steps that go on side by side each write in a block of their own, so their text never interleaves. */

import { t } from "i18next";
import { Bot, GitMerge } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { useNames, useRead } from "@/api/hooks";
import { isActive, type Run, stateOf } from "@/api/log";
import type { EventOf, Space } from "@/api/types";
import { planPath } from "@/ui/address";
import { Branches } from "@/ui/Branches";
import { RunChanges } from "@/ui/Changes";
import { Fold } from "@/ui/Fold";
import { isolate } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Status } from "@/ui/Status";
import { StopButton } from "@/ui/StopButton";
import { Transcript } from "@/ui/Transcript";

/** How many entries show before "Show earlier". Steps show few, so that several fit on the screen. */
const RECENT = { turn: 40, step: 3 };

export const RunBlock = memo(function RunBlock({ run, space }: { run: Run; space: Space }) {
  if (run.brief?.type === "delegated") return <Delegation run={run} brief={run.brief} />;
  if (run.brief) return <Step run={run} brief={run.brief} spaceId={space.id} />;
  return run.kind === "merge" ? <Merge run={run} /> : <Turn run={run} agentId={space.agent_id} />;
});

function Turn({ run, agentId }: { run: Run; agentId: string }) {
  const name = useNames().agent(agentId) ?? t("mode.agent");
  return (
    <article className="turn" aria-label={name}>
      <header className="row">
        <Bot className="muted" />
        <bdi className="caption">{name}</bdi>
        {isActive(run) && <Status state={stateOf(run)} />}
        {isActive(run) && <StopButton runId={run.id} name={name} />}
      </header>
      <Transcript run={run} recent={RECENT.turn} />
      {run.ending && run.ending.branches.length > 0 && (
        <>
          <Fold summary={t("changes.title")}>
            <RunChanges runId={run.id} />
          </Fold>
          <Branches branches={run.ending.branches} />
        </>
      )}
    </article>
  );
}

interface StepProps {
  run: Run;
  brief: EventOf<"step_asked" | "repair_asked">;
  spaceId: string;
}

function Step({ run, brief, spaceId }: StepProps) {
  const node = useRead("plan.get", { plan_id: brief.plan_id }).data?.nodes.find((it) => it.key === brief.key);
  const [title, asked] =
    brief.type === "step_asked" ? [node?.title ?? brief.key, brief.text] : [t("run.repair"), brief.conflict];
  return (
    <Task run={run} title={title} asked={asked}>
      <Link className="truncate" dir="auto" href={planPath(spaceId, brief.plan_id, brief.key ?? undefined)}>
        {title}
      </Link>
      <code className="muted truncate">{brief.key}</code>
    </Task>
  );
}

function Delegation({ run, brief }: { run: Run; brief: EventOf<"delegated"> }) {
  const title = t("run.delegated", { name: isolate(useNames().agent(brief.agent_id) ?? t("common.agent")) });
  return (
    <Task run={run} title={title} asked={brief.task}>
      <strong className="truncate">{title}</strong>
    </Task>
  );
}

/** The frame of a run that was asked by a plan or by another run. Its children are its heading. */
function Task({ run, title, asked, children }: { run: Run; title: string; asked: string; children: ReactNode }) {
  return (
    <article className="step card" aria-label={title}>
      <header className="row">
        {children}
        <span className="grow" />
        <Status state={run.status === "completed" ? "done" : stateOf(run)} />
        {isActive(run) && <StopButton runId={run.id} name={title} />}
      </header>
      <Fold summary={t("run.asked")}>
        <Markdown text={asked} />
      </Fold>
      <Transcript run={run} recent={RECENT.step} />
    </article>
  );
}

/** A merge that succeeds, and had no checks to run, is told by its plan's ending, and an outdated one by the next. */
function Merge({ run }: { run: Run }) {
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
    </article>
  );
}
