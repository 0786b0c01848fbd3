/** A run of a pipeline, as it happens. */

import { t } from "i18next";
import { CircleSlash, RotateCw, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useList, useNames } from "@/api/hooks";
import { usePipelineRun } from "@/api/pipelineRun";
import { useCan } from "@/api/session";
import type { PipelineRun } from "@/api/types";
import { pipelinePath, useParam } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { FlowGraph } from "@/ui/flow/FlowGraph";
import { Time } from "@/ui/format";
import { Detail, Section, useTitle } from "@/ui/layout";
import { PrincipalName } from "@/ui/PrincipalName";
import { Tally } from "@/ui/Progress";
import { Remark } from "@/ui/Remark";
import { Callout, Loaded } from "@/ui/states";
import { Status, toneOf } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { CancelRunDialog } from "./dialogs";
import { NodeLines } from "./NodeLines";
import { lacksPlan, PlanCard, plansOf, repliesOf } from "./Output";
import { RunningNodePanel } from "./RunningNodePanel";
import "./pipelines.css";

export function RunView({ runId }: { runId: string }) {
  return <Loaded query={usePipelineRun(runId)}>{(run) => <Run run={run} />}</Loaded>;
}

const keysWithoutPlan = (run: PipelineRun) => Object.keys(run.outputs).filter((key) => lacksPlan(run.outputs[key]));

function NoPlanBadge() {
  return (
    <Badge tone="warn" icon={TriangleAlert}>
      {t("pipelineRun.noPlanShort")}
    </Badge>
  );
}

function Run({ run }: { run: PipelineRun }) {
  const [chosenKey, choose] = useParam("node");
  const chosen = run.nodes.find((it) => it.key === chosenKey);
  const withoutPlan = keysWithoutPlan(run);
  return (
    <div className="fill">
      <RunBar run={run} />
      <div className="split">
        <FlowGraph
          label={t("studio.graph")}
          vertices={run.nodes.map((node) => ({ ...node, id: node.key }))}
          faceOf={(node) => ({
            tone: withoutPlan.includes(node.key) ? "warn" : toneOf(node.state),
            content: (
              <NodeLines node={node}>
                {withoutPlan.includes(node.key) ? <NoPlanBadge /> : <Status state={node.state} />}
              </NodeLines>
            ),
          })}
          chosenId={chosen?.key}
          onChoose={choose}
        />
        {chosen ? (
          <RunningNodePanel key={chosen.key} run={run} node={chosen} onClose={() => choose(undefined)} />
        ) : (
          <Overview run={run} />
        )}
      </div>
    </div>
  );
}

function RunBar({ run }: { run: PipelineRun }) {
  const canWrite = useCan().write;
  const retry = useAction("pipeline_run.retry");
  const [isCancelling, setCancelling] = useState(false);
  const stillExists = useList("pipeline.list", {}).data?.some((it) => it.id === run.pipeline_id);
  useTitle(run.name);
  return (
    <div className="toolbar">
      <div className="row wrap pipeline-heading">
        <h1>
          {stillExists ? (
            <Link href={pipelinePath(run.pipeline_id)} dir="auto">
              {run.name}
            </Link>
          ) : (
            <bdi>{run.name}</bdi>
          )}
        </h1>
        <span role="status">
          <Status state={run.status} />
        </span>
        {keysWithoutPlan(run).length > 0 && <NoPlanBadge />}
        <p className="dotted">
          <span>{t("pipelines.version", { version: run.version })}</span>
          {stillExists === false && <span>{t("pipelineRun.deleted")}</span>}
        </p>
        <Tally states={run.nodes.map((it) => it.state)} />
      </div>
      {canWrite && run.status === "failed" && (
        <Button
          variant="primary"
          icon={RotateCw}
          busy={retry.isPending}
          onClick={() => retry.mutate({ pipeline_run_id: run.id })}
        >
          {t("pipelineRun.retryAll")}
        </Button>
      )}
      {canWrite && (run.status === "running" || run.status === "failed") && (
        <Button variant="danger" icon={CircleSlash} onClick={() => setCancelling(true)}>
          {t("pipelineRun.cancel")}
        </Button>
      )}
      {isCancelling && <CancelRunDialog runId={run.id} onClose={() => setCancelling(false)} />}
    </div>
  );
}

function Overview({ run }: { run: PipelineRun }) {
  const starter = useNames().member(run.started_by);
  const plans = plansOf(Object.values(run.outputs).flatMap(repliesOf));
  const inputs = Object.entries(run.input);
  return (
    <aside className="side-panel inspector stack" aria-label={t("pipelineRun.overview")} tabIndex={0}>
      {run.nodes
        .filter((it) => it.error)
        .map(({ key, error }) => (
          <Callout key={key} tone="bad">
            <code>{key}</code>
            <Remark text={error} />
          </Callout>
        ))}
      {keysWithoutPlan(run).map((key) => (
        <Callout key={key} tone="warn">
          <code>{key}</code>
          <p>{t("pipelineRun.noPlan")}</p>
        </Callout>
      ))}
      {plans.length > 0 && (
        <Section title={t("pipelineRun.plans")}>
          {plans.map((id) => (
            <PlanCard key={id} planId={id} />
          ))}
        </Section>
      )}
      <dl className="details">
        {(run.triggered_by ?? starter) && (
          <Detail term={t("pipelineRun.startedBy")}>
            {run.triggered_by ? <PrincipalName principal={run.triggered_by} /> : <bdi>{starter}</bdi>}
          </Detail>
        )}
        <Detail term={t("panel.started")}>
          <Time at={run.started_at} />
        </Detail>
        {run.ended_at && (
          <Detail term={t("pipelineRun.ended")}>
            <Time at={run.ended_at} />
          </Detail>
        )}
      </dl>
      {inputs.length > 0 && (
        <Section title={t("pipelines.inputs")}>
          {inputs.map(([name, value]) => (
            <div key={name}>
              <code className="muted">{name}</code>
              <p className="verbatim" dir="auto">
                {typeof value === "string" ? value : JSON.stringify(value)}
              </p>
            </div>
          ))}
        </Section>
      )}
    </aside>
  );
}
