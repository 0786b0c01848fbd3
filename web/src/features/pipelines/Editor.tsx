/** The editor: a template as a graph, and beside it the node that is chosen. Nothing is stored until it is saved. */

import { t } from "i18next";
import { Workflow } from "lucide-react";
import { useLocation } from "wouter";
import { ApiError } from "@/api/client";
import { useRead, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Pipeline } from "@/api/types";
import { pipelinePath, useParam } from "@/ui/address";
import { Button } from "@/ui/Button";
import { Callout, Empty, Failure, Loaded } from "@/ui/states";
import { type Draft, type DraftNode, draftOf, NEW_DRAFT, newNode, templateOf } from "./draft";
import { EditorBar } from "./EditorBar";
import { stillStanding } from "./findings";
import { KINDS, NODE_TYPES, type NodeType } from "./kinds";
import { NodeEditor } from "./NodeEditor";
import { TemplateGraph } from "./TemplateGraph";
import { TemplatePanel } from "./TemplatePanel";
import { useUnsaved } from "./unsaved";
import "./pipelines.css";

export const NewPipeline = () => <Editor />;

export function SavedPipeline({ pipelineId }: { pipelineId: string }) {
  return (
    <Loaded query={useRead("pipeline.get", { pipeline_id: pipelineId })}>{(it) => <Editor pipeline={it} />}</Loaded>
  );
}

function Editor({ pipeline }: { pipeline?: Pipeline }) {
  const [, navigate] = useLocation();
  const canEdit = useCan().write;
  const [chosenKey, choose] = useParam("node");
  const [unsaved, keep] = useUnsaved(pipeline?.id);
  const save = useWrite("pipeline.save");

  const saved = pipeline ? draftOf(pipeline) : NEW_DRAFT;
  const draft = unsaved ?? saved;
  const { nodes } = draft;
  const chosen = nodes.find((it) => it.key === chosenKey);
  const refusedFor = save.error instanceof ApiError ? save.error.violations : [];
  const violations = stillStanding(refusedFor, save.variables?.nodes ?? [], templateOf(nodes));
  const findings = { violations, warnings: pipeline?.warnings ?? [] };
  const isOvertaken = draft.version < saved.version && !save.isPending;

  const edit = (changes: Partial<Draft>) => {
    const next = { ...draft, ...changes };
    if (JSON.stringify(next) === JSON.stringify(saved)) discard();
    else keep(next);
  };
  const setNodes = (nodes: DraftNode[]) => edit({ nodes });
  const add = (type: NodeType) => {
    const node = newNode(nodes, type, chosen);
    setNodes([...nodes, node]);
    choose(node.key);
  };
  const discard = () => {
    keep(null);
    save.reset();
  };
  // The overview lists all that the server has said, so a save goes back to it.
  const submit = (version: number) => {
    choose(undefined);
    const body = { pipeline_id: pipeline?.id, name: draft.name.trim(), version, nodes: templateOf(nodes) };
    const onSuccess = ({ id }: Pipeline) => pipeline ?? navigate(pipelinePath(id), { replace: true });
    save.mutateAsync(body, { onSuccess }).then(
      () => keep(null),
      () => {},
    );
  };

  return (
    <div className="fill">
      <EditorBar
        pipeline={pipeline}
        name={draft.name}
        isDirty={!!unsaved}
        isSaving={save.isPending}
        onRename={(name) => edit({ name })}
        onAdd={add}
        onDiscard={discard}
        onSave={() => submit(draft.version)}
      />
      {isOvertaken ? (
        <Conflict version={saved.version} onYield={discard} onInsist={() => submit(saved.version)} />
      ) : (
        save.error &&
        (violations.length > 0 || refusedFor.length === 0) && (
          <div className="toolbar">
            {violations.length > 0 ? <Refusal count={violations.length} /> : <Failure error={save.error} />}
          </div>
        )
      )}
      {/* What was typed while a save is on its way would be lost when it lands. */}
      <div className="split" inert={save.isPending}>
        {nodes.length > 0 ? (
          <TemplateGraph
            nodes={nodes}
            findings={findings}
            chosenKey={chosen?.key}
            onChoose={choose}
            onChange={canEdit ? setNodes : undefined}
          />
        ) : (
          <NoNodes onAdd={canEdit ? add : undefined} />
        )}
        {chosen ? (
          <NodeEditor
            key={chosen.key}
            nodes={nodes}
            node={chosen}
            findings={findings}
            onChoose={choose}
            onChange={setNodes}
          />
        ) : (
          <TemplatePanel pipelineId={pipeline?.id} nodes={nodes} findings={findings} />
        )}
      </div>
    </div>
  );
}

function NoNodes({ onAdd }: { onAdd?: (type: NodeType) => void }) {
  return (
    <Empty icon={Workflow} title={t("pipelines.noNodes")} hint={t("pipelines.noNodesHint")}>
      {onAdd && (
        <div className="node-choices">
          {NODE_TYPES.map((type) => (
            <Button key={type} icon={KINDS[type].icon} onClick={() => onAdd(type)}>
              {t(`nodeType.${KINDS[type].name}`)}
            </Button>
          ))}
        </div>
      )}
    </Empty>
  );
}

function Refusal({ count }: { count: number }) {
  return (
    <div className="grow" role="alert">
      <Callout tone="bad">{t("pipelines.notSaved", { count })}</Callout>
    </div>
  );
}

function Conflict({ version, onYield, onInsist }: { version: number; onYield: () => void; onInsist: () => void }) {
  return (
    <div className="toolbar" role="alert">
      <div className="plan-heading">
        <Callout tone="warn">{t("pipelines.overtaken", { version })}</Callout>
      </div>
      <Button onClick={onYield}>{t("pipelines.takeTheirs")}</Button>
      <Button variant="danger" onClick={onInsist}>
        {t("pipelines.keepMine")}
      </Button>
    </div>
  );
}
