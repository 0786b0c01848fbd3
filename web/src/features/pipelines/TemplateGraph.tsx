import { t } from "i18next";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { useList } from "@/api/hooks";
import { Badge } from "@/ui/Badge";
import { setDependency } from "@/ui/flow/edits";
import { FlowGraph } from "@/ui/flow/FlowGraph";
import type { DraftNode } from "./draft";
import { type Findings, findingsAbout } from "./findings";
import { NodeLines } from "./NodeLines";

interface Props {
  nodes: DraftNode[];
  findings: Findings;
  chosenKey?: string;
  onChoose: (key?: string) => void;
  /** Left out for someone who may only read. */
  onChange?: (nodes: DraftNode[]) => void;
}

export function TemplateGraph({ nodes, findings, chosenKey, onChoose, onChange }: Props) {
  const vertices = nodes.map((node, index) => ({ ...node, id: node.key, index, ...findingsAbout(node.key, findings) }));
  return (
    <FlowGraph
      label={t("studio.graph")}
      vertices={vertices}
      faceOf={(it) => ({
        tone: it.violations.length > 0 ? "bad" : it.warnings.length > 0 ? "warn" : "neutral",
        content: (
          <NodeLines node={it}>
            <Gist node={it} />
          </NodeLines>
        ),
      })}
      chosenId={chosenKey}
      onChoose={onChoose}
      onDepend={onChange && ((from, to, isWanted) => onChange(setDependency(nodes, to.index, from.key, isWanted)))}
      legend={onChange && t("pipelines.connectHint")}
    />
  );
}

/** What is wrong with a node, or else whom it sets to work. */
function Gist({ node: { config, violations, warnings } }: { node: DraftNode & Findings }) {
  const agents = useList("agent.list", {}).data ?? [];
  const teams = useList("team.list", {}).data ?? [];
  const [violation] = violations;
  if (violation) {
    return (
      <Badge tone="bad" icon={CircleAlert}>
        {t(`violation.${violation.code}`)}
      </Badge>
    );
  }
  if (warnings.length > 0) {
    return (
      <Badge tone="warn" icon={TriangleAlert}>
        {t("pipelines.warning")}
      </Badge>
    );
  }
  const who = config.agentId ?? config.teamId;
  return <bdi className="truncate">{[...agents, ...teams].find((it) => it.id === who)?.name ?? who}</bdi>;
}
