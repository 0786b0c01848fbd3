/** The whole template, shown while no node is chosen. */

import { t } from "i18next";
import { Link } from "wouter";
import { useRead } from "@/api/hooks";
import { pipelineRunPath } from "@/ui/address";
import { Findings as FindingList } from "@/ui/flow/Findings";
import { Time } from "@/ui/format";
import { Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";
import type { DraftNode } from "./draft";
import type { Findings } from "./findings";
import { inputsOf } from "./placeholders";
import { RUNS_POLL_MS } from "./Runs";

const RECENT_RUNS = 10;

interface Props {
  pipelineId?: string;
  nodes: DraftNode[];
  findings: Findings;
}

export function TemplatePanel({ pipelineId, nodes, findings }: Props) {
  const inputs = inputsOf(nodes);
  return (
    <aside className="side-panel inspector stack" aria-label={t("pipelines.overview")} tabIndex={0}>
      <div aria-live="polite" className="findings">
        <FindingList {...findings} />
      </div>
      <Section title={t("pipelines.inputs")}>
        {inputs.length > 0 && <code>{inputs.join(", ")}</code>}
        <Remark className="muted" text={t("pipelines.inputsHint", { example: "{{input.name}}" })} />
      </Section>
      {pipelineId && (
        <Section title={t("pipelines.recentRuns")}>
          <RecentRuns pipelineId={pipelineId} />
        </Section>
      )}
    </aside>
  );
}

function RecentRuns({ pipelineId }: { pipelineId: string }) {
  const body = { pipeline_id: pipelineId, limit: RECENT_RUNS };
  const runs = useRead("pipeline_run.list", body, { refetchInterval: RUNS_POLL_MS, staleTime: 0 });
  return (
    <Loaded query={{ ...runs, data: runs.data?.items }} empty={<p className="muted">{t("pipelines.noRuns")}</p>}>
      {(runs) => (
        <ul className="stack tight">
          {runs.map(({ id, status, version, started_at }) => (
            <li key={id} className="row">
              <Link className="grow" href={pipelineRunPath(id)}>
                <Time at={started_at} />
              </Link>
              <span className="muted small">{t("pipelines.version", { version })}</span>
              <Status state={status} />
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
