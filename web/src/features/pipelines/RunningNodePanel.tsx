/** One node of a run: how it stands, where its agents work, and what it has put out. */

import { t } from "i18next";
import { RotateCw, X } from "lucide-react";
import { Link } from "wouter";
import { useNames, useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { PipelineRun, Schemas } from "@/api/types";
import { spacePath } from "@/ui/address";
import { Button, IconButton } from "@/ui/Button";
import { NodePanel } from "@/ui/flow/NodePanel";
import { Detail, Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Callout, Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { NodeTitle } from "./NodeLines";
import { Output } from "./Output";

interface Props {
  run: PipelineRun;
  node: Schemas["RunningNode"];
  onClose: () => void;
}

export function RunningNodePanel({ run, node, onClose }: Props) {
  const canWrite = useCan().write;
  const names = useNames();
  const retry = useAction("pipeline_run.retry");
  const thisNode = { pipeline_run_id: run.id, key: node.key };

  return (
    <NodePanel label={t("pipelines.node")} onClose={onClose}>
      <div className="row">
        <h2>
          <NodeTitle type={node.type} />
        </h2>
        <code className="grow truncate muted">{node.key}</code>
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </div>
      <dl className="details">
        <Detail term={t("studio.state")}>
          <Status state={node.state} />
        </Detail>
        <Detail term={t("studio.dependsOn")}>
          {node.dependsOn.length > 0 ? <code>{node.dependsOn.join(", ")}</code> : t("common.none")}
        </Detail>
      </dl>
      {node.error && (
        <Callout tone="bad">
          <Remark text={node.error} />
        </Callout>
      )}
      {canWrite && node.state === "failed" && run.status !== "cancelled" && (
        <div className="row">
          <Button variant="primary" icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate(thisNode)}>
            {t("studio.retry")}
          </Button>
        </div>
      )}
      {node.runs.length > 0 && (
        <Section title={t("shell.conversations")}>
          {node.runs.map(({ run_id, space_id, agent_id, status }) => (
            <div key={run_id} className="row">
              <Link className="truncate" href={spacePath(space_id)} dir="auto">
                {names.agent(agent_id) ?? t("common.agent")}
              </Link>
              <span className="grow" />
              <Status state={status} />
            </div>
          ))}
        </Section>
      )}
      {Object.hasOwn(run.outputs, node.key) && (
        <Section title={t("pipelineRun.output")}>
          {run.is_cut ? <WholeOutput node={thisNode} /> : <Output value={run.outputs[node.key]} />}
        </Section>
      )}
    </NodePanel>
  );
}

/** The outputs of a whole run may be too long for one reply, so this asks for one node's alone. */
function WholeOutput({ node }: { node: { pipeline_run_id: string; key: string } }) {
  return (
    <Loaded query={useRead("pipeline_run.get", node)}>
      {({ outputs, is_cut }) => (
        <>
          <Output value={outputs[node.key]} />
          {is_cut && <p className="muted">{t("pipelineRun.cut")}</p>}
        </>
      )}
    </Loaded>
  );
}
