/** Domains, topics, facts and policies on a canvas. A large workspace opens node by node, from its domains. */

import {
  type Edge,
  Handle,
  type Node,
  type NodeChange,
  type NodeProps,
  Position,
  type XYPosition,
} from "@xyflow/react";
import { t } from "i18next";
import { Waypoints } from "lucide-react";
import { useState } from "react";
import { usePages } from "@/api/hooks";
import type { Domain } from "@/api/types";
import { Button } from "@/ui/Button";
import { Canvas } from "@/ui/Canvas";
import { formatCompact } from "@/ui/format";
import { Empty, Failure, Loaded } from "@/ui/states";
import { GraphDot, KIND_TONES } from "./GraphDot";
import { countsOf, GraphSheet } from "./GraphSheet";
import { type GraphNode, isStale, useNeighbourhood } from "./neighbourhood";
import { ReviewDialogs } from "./review";
import { layOut, type Placed, type Size } from "./treeLayout";

const DOMAINS_PAGE = 200;
const DOMAIN_PX = { least: 28, most: 64 };
const SIZES = {
  topic: { width: 116, height: 26 },
  fact: { width: 210, height: 24 },
  policy: { width: 330, height: 24 },
};
/** The view never fits itself to less than this, at which a label is 11 pixels high. The rest is dragged into view. */
const READABLE_ZOOM = 0.85;

type FlowNode = Node<{ node: GraphNode }>;

const NODE_TYPES = { memory: NodeView };

export function KnowledgeGraph() {
  const domains = usePages("memory_domain.list", { limit: DOMAINS_PAGE });
  const empty = <Empty icon={Waypoints} title={t("memory.noGraph")} hint={t("memory.noFactsHint")} />;
  return (
    <ReviewDialogs>
      <Loaded query={domains} empty={empty}>
        {(items) => (
          <Graph domains={items} onMore={domains.hasNextPage ? () => void domains.fetchNextPage() : undefined} />
        )}
      </Loaded>
    </ReviewDialogs>
  );
}

const weightOf = (it: { facts: number; policies?: number }) => it.facts + (it.policies ?? 0);

/** A domain's area follows what it holds, so the ones that are really populated stand out. */
function sizeOf(node: GraphNode, heaviest: number): Size {
  if (node.kind !== "domain") return SIZES[node.kind];
  const { least, most } = DOMAIN_PX;
  const across = least + (most - least) * Math.sqrt(weightOf(node) / heaviest);
  return { width: across, height: across };
}

function spokenNameOf(node: GraphNode) {
  const marks = isStale(node) ? [t("fact.stale")] : [];
  return [t(`memory.kind.${node.kind}`), node.label, ...countsOf(node), ...marks].join(", ");
}

function Graph({ domains, onMore }: { domains: Domain[]; onMore?: () => void }) {
  const { roots, isLoading, error, expand, collapse } = useNeighbourhood(domains);
  // This is the node as it was when it was chosen, and its parent then, for a sheet that outlasts its place.
  const [choice, setChoice] = useState<Placed<GraphNode>>();
  const [dragged, setDragged] = useState<Record<string, XYPosition>>({});
  const heaviest = Math.max(1, ...domains.map(weightOf));
  const placed = layOut(roots, (node) => sizeOf(node, heaviest), innerWidth / READABLE_ZOOM);
  const find = (id?: string) => placed.find(({ node }) => node.id === id);
  const chosen = find(choice?.node.id);
  const inSheet = chosen ?? (choice && "item" in choice.node ? choice : undefined);

  const nodes = placed.map(({ node, x, y, width, height }): FlowNode => ({
    id: node.id,
    type: "memory",
    data: { node },
    position: dragged[node.id] ?? { x, y },
    width,
    height,
    measured: { width, height },
    selected: node === chosen?.node,
    ariaRole: "button",
    ariaLabel: spokenNameOf(node),
  }));
  const edges = placed.flatMap(({ node, parent }): Edge[] =>
    parent ? [{ id: node.id, source: parent.id, target: node.id, selectable: false }] : [],
  );

  const choose = (id: string) => {
    const next = find(id);
    if (next && "facts" in next.node && next.node.children.length === 0) expand(id);
    setChoice(next);
  };
  const onNodesChange = (changes: NodeChange[]) => {
    for (const change of changes) {
      if (change.type === "select" && change.selected) choose(change.id);
      if (change.type === "position") setDragged((all) => ({ ...all, [change.id]: change.position! }));
    }
  };

  const around = chosen && [chosen.node, ...chosen.node.children].map((it) => it.id);
  // With nothing chosen, the view stays where the person has put it while agents write.
  const key = chosen ? `${chosen.node.id} ${chosen.parent?.id} ${around?.length}` : `${roots.length}`;
  return (
    <div className="split">
      <Canvas
        label={t("memory.graph")}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        framing={isLoading ? undefined : { key, around, minZoom: READABLE_ZOOM }}
        margin={32}
        nodesConnectable={false}
        selectNodesOnDrag={false}
        onNodesChange={onNodesChange}
        onPaneClick={() => setChoice(undefined)}
        legend={<Legend />}
      >
        <Failure error={error} />
        {onMore && <Button onClick={onMore}>{t("memory.moreDomains")}</Button>}
      </Canvas>
      {inSheet && (
        <GraphSheet
          node={inSheet.node}
          parent={find(inSheet.parent?.id)?.node}
          isOffGraph={!chosen}
          onChoose={choose}
          onExpand={() => expand(inSheet.node.id)}
          onCollapse={() => collapse(inSheet.node.id)}
          onClose={() => setChoice(undefined)}
        />
      )}
    </div>
  );
}

function NodeView({ data: { node } }: NodeProps<FlowNode>) {
  return (
    <div className="graph-node" data-kind={node.kind} data-tone={KIND_TONES[node.kind]}>
      <GraphDot kind={node.kind} isStale={isStale(node)}>
        {"facts" in node && formatCompact(weightOf(node))}
      </GraphDot>
      <span className="graph-label truncate" dir="auto" title={node.label}>
        {node.label}
      </span>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

function Legend() {
  return (
    <>
      {(["domain", "topic", "fact", "policy"] as const).map((kind) => (
        <span key={kind} className="row">
          <GraphDot kind={kind} />
          {t(`memory.kind.${kind}`)}
        </span>
      ))}
      <span className="row">
        <GraphDot kind="fact" isStale />
        {t("fact.stale")}
      </span>
    </>
  );
}
