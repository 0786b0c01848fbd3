/** A tool of an outside server. Its definition is someone else's text that a model will read, so all of it is shown. */

import { t } from "i18next";
import { parseExactly } from "@/api/json";
import type { McpTool } from "@/api/types";
import { ApproveButton } from "@/ui/ApproveButton";
import { Badge } from "@/ui/Badge";
import { CodeBlock } from "@/ui/Code";
import { compareTexts, DiffLines } from "@/ui/Diff";
import { optionsOf } from "@/ui/fields";
import { Fold } from "@/ui/Fold";
import { isolate } from "@/ui/format";
import { Segments } from "@/ui/Segments";
import { spellOut, spellOutProse } from "@/ui/spelling";
import { Callout } from "@/ui/states";
import { type Decision, marked } from "./marks";
import { STATE_TONES } from "./ServerSummary";

type Definition = NonNullable<McpTool["current"]>;

const MARKS = ["none", "read", "write"] as const;

/** The server keeps a schema as JSON on one line. */
function schemaOf({ input_schema }: Definition) {
  try {
    return JSON.stringify(parseExactly(input_schema), null, 2);
  } catch {
    return input_schema;
  }
}

const textOf = (definition: Definition) => `${definition.description}\n\n${schemaOf(definition)}`;

interface Props {
  tool: McpTool;
  decision: Decision;
  onDecide: (decision: Decision) => void;
}

export function ToolRow({ tool, decision, onDecide }: Props) {
  const { current, approved } = tool;
  const definition = current ?? approved;
  const isApproved = decision.digest === current?.digest;
  return (
    <article className="mcp-tool stack tight" aria-label={tool.name}>
      <header className="row wrap">
        <code className="grow">{spellOut(tool.model_name)}</code>
        {tool.state !== "unmarked" && <Badge tone={STATE_TONES[tool.state]}>{t(`mcp.state.${tool.state}`)}</Badge>}
        <Segments
          label={t("mcp.markOf", { name: isolate(tool.name) })}
          value={decision.mark ?? "none"}
          options={optionsOf(MARKS, (it) => t(`mcp.mark.${it}`))}
          onChange={(mark) => onDecide(marked(tool, decision, mark === "none" ? null : mark))}
        />
      </header>
      {tool.state === "missing" && <p className="muted">{t("mcp.missingHint")}</p>}
      {definition && (
        <>
          <p className="verbatim" dir="auto">
            {spellOutProse(definition.description)}
          </p>
          <Fold summary={t("mcp.arguments")}>
            <CodeBlock className="exact">{spellOut(schemaOf(definition))}</CodeBlock>
          </Fold>
        </>
      )}
      {tool.state === "changed" && current && decision.mark && (
        <>
          <Callout tone={isApproved ? "neutral" : "warn"}>
            {t(isApproved ? "mcp.approvedHint" : "mcp.changedHint")}
          </Callout>
          <DiffLines lines={compareTexts(approved ? textOf(approved) : "", textOf(current))} />
          {!isApproved && (
            <div className="actions">
              <ApproveButton subject={current.digest} onClick={() => onDecide({ ...decision, digest: current.digest })}>
                {t("mcp.approve")}
              </ApproveButton>
            </div>
          )}
        </>
      )}
    </article>
  );
}
