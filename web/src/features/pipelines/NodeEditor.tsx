/** One node of a template: its config, its extras and what it waits for. */

import { t } from "i18next";
import { Pencil, Trash2, X } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/api/session";
import { IconButton } from "@/ui/Button";
import { Choice } from "@/ui/fields";
import { removeNode, setDependency } from "@/ui/flow/edits";
import { Findings as FindingList } from "@/ui/flow/Findings";
import { NodePanel } from "@/ui/flow/NodePanel";
import { ConfigFields } from "./ConfigFields";
import { KeyDialog, RemoveNodeDialog } from "./dialogs";
import type { DraftNode } from "./draft";
import { Extras } from "./Extras";
import { type Findings, findingsAbout } from "./findings";
import { KINDS } from "./kinds";
import { NodeTitle } from "./NodeLines";
import { placeholdersFor, renameNode } from "./placeholders";

interface Props {
  nodes: DraftNode[];
  node: DraftNode;
  findings: Findings;
  onChoose: (key?: string) => void;
  onChange: (nodes: DraftNode[]) => void;
}

export function NodeEditor({ nodes, node, findings, onChoose, onChange }: Props) {
  const canEdit = useCan().write;
  const [dialog, setDialog] = useState<"key" | "remove">();
  const close = () => setDialog(undefined);
  const index = nodes.indexOf(node);
  const change = (changes: Partial<DraftNode>) => onChange(nodes.with(index, { ...node, ...changes }));
  const otherKeys = nodes.filter((it) => it !== node).map((it) => it.key);
  // A node that was dragged onto itself must be here to be unticked.
  const choices = [...new Set([...otherKeys, ...node.dependsOn])];

  const rename = (key: string) => {
    onChange(renameNode(nodes, index, key));
    onChoose(key);
  };
  const remove = () => {
    onChange(removeNode(nodes, index));
    onChoose(undefined);
  };

  return (
    <NodePanel label={t("pipelines.node")} onClose={() => onChoose(undefined)}>
      <div className="stack tight">
        <div className="row">
          <h2>
            <NodeTitle type={node.type} />
          </h2>
          <code className="grow truncate muted">{node.key}</code>
          {canEdit && <IconButton icon={Pencil} label={t("pipelines.changeKey")} onClick={() => setDialog("key")} />}
          {canEdit && (
            <IconButton icon={Trash2} label={t("pipelines.removeNode")} onClick={() => setDialog("remove")} />
          )}
          <IconButton icon={X} label={t("common.close")} onClick={() => onChoose(undefined)} />
        </div>
        <p className="muted">{t(`nodeTypeHint.${KINDS[node.type].name}`)}</p>
      </div>
      <FindingList {...findingsAbout(node.key, findings)} />
      <fieldset className="stack" disabled={!canEdit}>
        <ConfigFields
          node={node}
          placeholders={placeholdersFor(nodes, node)}
          onChange={(config) => change({ config: { ...node.config, ...config } })}
        />
        <Extras type={node.type} rows={node.extras} onChange={(extras) => change({ extras })} />
        <fieldset className="field" hidden={choices.length === 0}>
          <legend>{t("studio.dependsOn")}</legend>
          <div className="dependency-choices">
            {choices.map((key) => (
              <Choice
                key={key}
                checked={node.dependsOn.includes(key)}
                onChange={(event) => onChange(setDependency(nodes, index, key, event.target.checked))}
              >
                <code>{key}</code>
              </Choice>
            ))}
          </div>
        </fieldset>
      </fieldset>
      {dialog === "key" && <KeyDialog value={node.key} taken={otherKeys} onRename={rename} onClose={close} />}
      {dialog === "remove" && <RemoveNodeDialog nodeKey={node.key} onRemove={remove} onClose={close} />}
    </NodePanel>
  );
}
