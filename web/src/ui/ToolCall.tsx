/** A tool call, folded to one line. An edit opens as a diff. */

import { t } from "i18next";
import { memo, useMemo } from "react";
import { parseExactly } from "@/api/json";
import type { Entry } from "@/api/log";
import { Badge } from "./Badge";
import { CodeBlock } from "./Code";
import { compareTexts, DiffCount, DiffLines } from "./Diff";
import { Fold } from "./Fold";
import { StateIcon } from "./Status";

/** The arguments that say most about a call, best first. */
const TELLING = ["command", "commit", "path", "pattern", "query", "name", "topic", "goal", "task", "rule"];

/** What `resolve_conflict` can keep. */
const SIDES = ["first", "second", "current"] as const;

/** The log cuts long arguments short, and then they are no longer JSON. */
function parse(json: string): Record<string, unknown> | undefined {
  try {
    const value = parseExactly(json);
    return value && typeof value === "object" ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function describe(tool: string, json: string) {
  const fields = parse(json);
  const text = (name: string) => (typeof fields?.[name] === "string" ? fields[name] : undefined);
  const [before, after] = tool === "write_file" ? ["", text("content")] : [text("old"), text("new")];
  return {
    subject: TELLING.map(text).find(Boolean) ?? /"path":\s*"([^"]+)"/.exec(json)?.[1],
    kept: tool === "resolve_conflict" ? SIDES.find((side) => side === text("keep")) : undefined,
    diff: before !== undefined && after !== undefined ? compareTexts(before, after) : undefined,
    input: text("command") ?? (fields ? JSON.stringify(fields, null, 2) : json),
  };
}

interface Props {
  call: Extract<Entry, { type: "tool_call" }>;
  isRunning: boolean;
}

export const ToolCall = memo(function ToolCall({ call: { tool, arguments: json, result }, isRunning }: Props) {
  const { subject, kept, diff, input } = useMemo(() => describe(tool, json), [tool, json]);
  const summary = (
    <>
      <code className="tool-name">{tool}</code> <code className="truncate">{subject}</code>
      {diff && !result?.is_error && <DiffCount lines={diff} />}
      {kept && !result?.is_error && <Badge>{t(`run.kept.${kept}`)}</Badge>}
      {result?.is_error &&
        (tool === "ask_user" ? <Badge>{t("run.notAnswered")}</Badge> : <Badge tone="bad">{t("state.failed")}</Badge>)}
      {!result && isRunning && <StateIcon state="running" />}
    </>
  );
  return (
    <Fold summary={summary}>
      {diff ? <DiffLines lines={diff} /> : <CodeBlock>{input}</CodeBlock>}
      {result?.output && <CodeBlock>{result.output}</CodeBlock>}
    </Fold>
  );
});
