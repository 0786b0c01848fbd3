/** Why a run is queued or waiting, and since when. */

import { t } from "i18next";
import { useEffect, useState } from "react";
import { useList, useLivePlan, useRead } from "@/api/hooks";
import { isActive, type Log, type Run } from "@/api/log";
import type { Schemas } from "@/api/types";
import { Time } from "./format";
import { Detail } from "./layout";
import { Remark } from "./Remark";
import { Callout } from "./states";

type ActiveRun = Schemas["ActiveRun"];
type Waiting = Schemas["Waiting"];

/** No event tells of a change in why a run waits. */
const POLL_MS = 3000;
/** Every run is queued for a moment, which needs no explaining. */
const BRIEF_MS = 1000;

/** For these the server's sentence says more than the cause does: a pool, a runner's problem, a host's answer. */
const DETAILED: Waiting["cause"][] = ["no_runner", "free_slot", "git_host", "model", "memory"];

export function WaitReason({ waiting: { cause, reason, since } }: { waiting: Waiting }) {
  // A later release may add causes.
  const words = t(`wait.causes.${cause}`, { defaultValue: "" });
  return (
    <>
      <p>
        {words || t("state.waiting")}{" "}
        <span className="muted small">
          {t("delay.began")} <Time at={since} />
        </span>
      </p>
      {(!words || DETAILED.includes(cause)) && <Remark className="muted small" text={reason} />}
    </>
  );
}

/** A wait for something that is away is left out, since the run's transcript tells of that. */
export function WaitNote({ run, spaceId }: { run: Run; spaceId: string }) {
  if (!isActive(run) || run.delay) return null;
  if (run.status === "queued") return <QueueNote spaceId={spaceId} isWanted={(it) => it.id === run.id} />;
  return run.status === "waiting" && <WaitLine spaceId={spaceId} runId={run.id} />;
}

/** A plan's final merge is in no log until a runner takes it. */
export function MergeWaitNote({ log, spaceId }: { log: Log; spaceId: string }) {
  const hasPlanAtWork = [...log.plans.values()].some((it) => it.status === "running");
  if (!hasPlanAtWork || [...log.runs.values()].some((it) => it.brief && isActive(it))) return null;
  return (
    <QueueNote
      title={t("run.merge")}
      spaceId={spaceId}
      isWanted={(it) => it.kind === "merge" && !log.runs.has(it.id)}
    />
  );
}

/** A step that is ready has no run until there is room for it, so its plan says why it has not started. */
export function ReadyStepsNote({ planId }: { planId: string }) {
  const waiting = useLivePlan(planId).data?.waiting;
  if (!waiting) return null;
  return (
    <Callout>
      <strong>{t("wait.ready")}</strong>
      <WaitReason waiting={waiting} />
    </Callout>
  );
}

function useActiveRuns(spaceId: string, enabled = true) {
  const query = useList("run.active", { space_id: spaceId }, { enabled, refetchInterval: POLL_MS });
  return (enabled && query.data) || [];
}

interface QueueProps {
  /** Names the run, where nothing around the note does. */
  title?: string;
  spaceId: string;
  isWanted: (run: ActiveRun) => boolean;
}

function QueueNote({ title, spaceId, isWanted }: QueueProps) {
  const [hasLasted, setLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasted(true), BRIEF_MS);
    return () => clearTimeout(timer);
  }, []);
  const waiting = useActiveRuns(spaceId, hasLasted).find((it) => it.status === "queued" && isWanted(it))?.waiting;
  if (!waiting) return null;
  return (
    <Callout tone={waiting.cause === "no_runner" ? "warn" : "neutral"}>
      {title && <strong>{title}</strong>}
      <WaitReason waiting={waiting} />
    </Callout>
  );
}

/** It has its room from the start, so that its arrival moves no button that approves. */
function WaitLine({ spaceId, runId }: { spaceId: string; runId: string }) {
  const waiting = useActiveRuns(spaceId).find((it) => it.id === runId && it.status === "waiting")?.waiting;
  return <div className="wait-line muted small">{waiting && <WaitReason waiting={waiting} />}</div>;
}

/** The runner that holds a run or held it last, as a line of a list of details. */
export function RunnerDetail({ runId }: { runId: string }) {
  const runner = useRead("run.get", { run_id: runId }).data?.runner;
  return <Detail term={t("wait.runner")}>{runner ? <code>{runner}</code> : "–"}</Detail>;
}
