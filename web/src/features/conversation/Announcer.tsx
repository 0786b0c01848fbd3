import { t } from "i18next";
import { useState } from "react";
import type { Log, Run } from "@/api/log";
import { titleOf } from "@/ui/Request";

const MAX_SPOKEN = 400;

function lastWords(run: Run) {
  const message = run.entries.findLast((entry) => entry.type === "agent_message" || entry.type === "notice");
  return `${t(`state.${run.status}`)}. ${message?.text.slice(0, MAX_SPOKEN) ?? ""}`;
}

/** Tells a screen reader when a run ends, is held up or needs a person. Reading out tokens as they come would be noise. */
export function Announcer({ log }: { log: Log }) {
  const [history] = useState(log.seq);
  let latest = { seq: history, text: "" };
  for (const run of log.runs.values()) {
    const entry = run.entries.at(-1);
    if (run.ending && run.ending.seq > latest.seq) {
      latest = { seq: run.ending.seq, text: lastWords(run) };
    } else if (entry?.type === "approval_opened" && !entry.settled && entry.seq > latest.seq) {
      latest = { seq: entry.seq, text: titleOf(entry) };
    } else if (run.delay && run.delay.seq > latest.seq) {
      latest = { seq: run.delay.seq, text: t(`delay.${run.delay.cause}.waiting`) };
    }
  }
  return (
    <p className="visually-hidden" role="status">
      {latest.text}
    </p>
  );
}
