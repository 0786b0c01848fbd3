/** What one run has said and done. */

import { t } from "i18next";
import { useDeferredValue, useState } from "react";
import type { Entry, Run } from "@/api/log";
import { Button } from "./Button";
import { DelayNote } from "./DelayNote";
import { Markdown } from "./Markdown";
import { Remark } from "./Remark";
import { Request } from "./Request";
import { Callout } from "./states";
import { ToolCall } from "./ToolCall";

const needsPerson = (entry: Entry) => entry.type === "approval_opened" && !entry.settled;

/** Only the last `recent` entries show at first, along with any that wait for a person. */
export function Transcript({ run, recent }: { run: Run; recent: number }) {
  const [showsAll, setShowsAll] = useState(false);
  // A button that stands for one entry would save no room.
  const first = showsAll || run.entries.length <= recent + 1 ? 0 : run.entries.length - recent;
  const shown = run.entries.filter((entry, index) => index >= first || needsPerson(entry));
  const hidden = run.entries.length - shown.length;

  return (
    <div className="transcript">
      {hidden > 0 && (
        <div className="fold">
          <Button variant="quiet" className="earlier" onClick={() => setShowsAll(true)}>
            {t("run.showEarlier", { count: hidden })}
          </Button>
        </div>
      )}
      {shown.map((entry) => (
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
      return <Request id={entry.approval_id} matter={entry} settled={entry.settled} />;
    case "run_requeued":
      return <p className="muted small">{t("run.requeued")}</p>;
    case "notice":
      return (
        <Callout>
          <Remark text={entry.text} />
        </Callout>
      );
  }
}

function Ending({ ending: { status, outcome, error } }: { ending: NonNullable<Run["ending"]> }) {
  if (status === "stopped") return <p className="muted small">{t("outcome.stopped")}</p>;
  if (status !== "failed") return null;
  return (
    <Callout tone="bad">
      <strong>{t(`outcome.${outcome}`, { defaultValue: t("outcome.other") })}</strong>
      <Remark text={error} />
    </Callout>
  );
}
