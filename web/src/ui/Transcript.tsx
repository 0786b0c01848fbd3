/** What one run has said and done. */

import { t } from "i18next";
import { useDeferredValue, useState } from "react";
import { useNames } from "@/api/hooks";
import type { Entry, Run } from "@/api/log";
import { useStore } from "@/api/store";
import type { Schemas } from "@/api/types";
import { Badge } from "./Badge";
import { Button } from "./Button";
import { DelayNote } from "./DelayNote";
import { GivenFacts } from "./GivenFacts";
import { Markdown } from "./Markdown";
import { Remark } from "./Remark";
import { callInOverlay, Request } from "./Request";
import { Callout } from "./states";
import { ToolCall } from "./ToolCall";

const needsPerson = (entry: Entry) => entry.type === "approval_opened" && !entry.settled;

const isUnheard = (entry: Entry) => entry.type === "run_steered" && !entry.isHeard;

interface Props {
  run: Run;
  /** Only this many of the last entries show at first, along with any that wait for a person or for the model. */
  recent: number;
  /** The id of a request that is shown beside the transcript. */
  omits?: string | null;
}

export function Transcript({ run, recent, omits }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  // A button that stands for one entry would save no room.
  const first = showsAll || run.entries.length <= recent + 1 ? 0 : run.entries.length - recent;
  const shown = run.entries.filter((entry, index) => index >= first || needsPerson(entry) || isUnheard(entry));
  const hidden = run.entries.length - shown.length;

  return (
    <div className="transcript">
      <GivenFacts ids={run.factIds ?? []} />
      {hidden > 0 && (
        <div className="fold">
          <Button variant="quiet" className="earlier" onClick={() => setShowsAll(true)}>
            {t("run.showEarlier", { count: hidden })}
          </Button>
        </div>
      )}
      {shown
        .filter((entry) => entry.type !== "approval_opened" || entry.approval_id !== omits)
        .map((entry) => (
          <EntryView key={entry.seq} entry={entry} run={run} />
        ))}
      {run.draft && <Streaming text={(run.draft.start > 0 ? "…" : "") + run.draft.text} />}
      {run.ending && <Ending ending={run.ending} />}
    </div>
  );
}

/** Parsing a long message anew for each token must not hold up typing. */
function Streaming({ text }: { text: string }) {
  return <Markdown text={useDeferredValue(text)} />;
}

function EntryView({ entry, run }: { entry: Entry; run: Run }) {
  switch (entry.type) {
    case "agent_message":
      return entry.text && <Markdown text={entry.text} />;
    case "tool_call":
      return <ToolCall call={entry} isRunning={run.status === "running"} />;
    case "delay":
      return <DelayNote run={run} delay={entry} />;
    case "approval_opened":
      return <AskedRequest entry={entry} />;
    case "run_steered":
      return <Steer entry={entry} hasEnded={!!run.ending} />;
    case "run_requeued":
      return <p className="muted small">{t("run.requeued")}</p>;
    case "mode_changed":
      return <p className="muted small">{t("mode.changed", { mode: t(`mode.${entry.mode}`) })}</p>;
    case "notice":
      return (
        <Callout>
          <Remark text={entry.text} />
        </Callout>
      );
  }
}

function AskedRequest({ entry }: { entry: Extract<Entry, { type: "approval_opened" }> }) {
  if (useStore(callInOverlay) === entry.approval_id && !entry.settled) {
    return <Callout tone="warn">{t("request.inOverlay")}</Callout>;
  }
  return <Request id={entry.approval_id} matter={entry} settled={entry.settled} />;
}

/** What a person has told a run, and whether its model has had it. */
function Steer({ entry, hasEnded }: { entry: Extract<Entry, { type: "run_steered" }>; hasEnded: boolean }) {
  const name = useNames().member(entry.user_id);
  const fate = entry.isHeard ? "heard" : hasEnded ? "neverHeard" : "notHeardYet";
  return (
    <div className="steer" role="group" aria-label={t("steer.message")}>
      <div className="row wrap">
        <bdi className="caption">{name}</bdi>
        <Badge tone={entry.isHeard ? "good" : hasEnded ? "warn" : "neutral"}>{t(`steer.${fate}`)}</Badge>
      </div>
      <p className="verbatim" dir="auto">
        {entry.text}
      </p>
    </div>
  );
}

/** Why a run did not complete. */
export function Ending({
  ending: { status, outcome, error },
}: {
  ending: Pick<Schemas["Run"], "status" | "outcome" | "error">;
}) {
  if (status === "stopped") return <p className="muted small">{t("outcome.stopped")}</p>;
  if (status !== "failed") return null;
  return (
    <Callout tone="bad">
      <strong>{t(`outcome.${outcome ?? "other"}`, { defaultValue: t("outcome.other") })}</strong>
      <Remark text={error} />
    </Callout>
  );
}
