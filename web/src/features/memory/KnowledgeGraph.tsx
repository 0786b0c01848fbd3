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
import { countsOf, KNOT_TONES, KnotSheet } from "./KnotSheet";
import { type GraphNode, useNeighbourhood } from "./neighbourhood";
import { layOut } from "./orbits";
import { ReviewDialogs } from "./review";

const DOMAINS_PAGE = 200;
const SIZES = { domain: [28, 80], topic: [20, 38], fact: [14, 14], policy: [16, 16] } as const;

type FlowNode = Node<{ knot: GraphNode }>;

const NODE_TYPES = { knot: KnotView };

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

/** A node's area follows what it holds, so the domains that are really populated stand out. */
function sizeOf(knot: GraphNode, heaviest: number) {
  const [least, most] = SIZES[knot.kind];
  return "facts" in knot ? least + (most - least) * Math.sqrt(weightOf(knot) / heaviest) : least;
}

function Graph({ domains, onMore }: { domains: Domain[]; onMore?: () => void }) {
  const { roots, isLoading, error, expand, collapse } = useNeighbourhood(domains);
  const [chosenId, setChosenId] = useState<string>();
  const [dragged, setDragged] = useState<Record<string, XYPosition>>({});
  const placed = layOut(roots);
  const heaviest = Math.max(1, ...domains.map(weightOf));
  const chosen = placed.find(({ node }) => node.id === chosenId)?.node;

  const nodes = placed.map(({ node: knot, x, y }): FlowNode => {
    const size = sizeOf(knot, heaviest);
    return {
      id: knot.id,
      type: "knot",
      data: { knot },
      position: dragged[knot.id] ?? { x: x - size / 2, y: y - size / 2 },
      width: size,
      height: size,
      measured: { width: size, height: size },
      selected: knot.id === chosenId,
      ariaRole: "button",
      ariaLabel: [t(`memory.kind.${knot.kind}`), knot.label, ...countsOf(knot)].join(", "),
    };
  });
  const edges = placed.flatMap(({ node, parent }): Edge[] =>
    parent ? [{ id: node.id, source: parent.id, target: node.id, type: "straight", selectable: false }] : [],
  );

  const choose = (id: string) => {
    const knot = placed.find(({ node }) => node.id === id)?.node;
    if (knot && "facts" in knot && knot.children.length === 0) expand(id);
    setChosenId(id);
  };
  const onNodesChange = (changes: NodeChange[]) => {
    for (const change of changes) {
      if (change.type === "select" && change.selected) choose(change.id);
      if (change.type === "position") setDragged((all) => ({ ...all, [change.id]: change.position! }));
    }
  };

  return (
    <div className="split">
      <Canvas
        label={t("memory.graph")}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        framing={
          isLoading
            ? undefined
            : { key: `${nodes.length}`, around: chosen && [chosen, ...chosen.children].map((it) => it.id) }
        }
        margin={70}
        nodesConnectable={false}
        selectNodesOnDrag={false}
        onNodesChange={onNodesChange}
        onPaneClick={() => setChosenId(undefined)}
        legend={<Legend />}
      >
        <Failure error={error} />
        {onMore && <Button onClick={onMore}>{t("memory.moreDomains")}</Button>}
      </Canvas>
      {chosen && (
        <KnotSheet
          knot={chosen}
          onChoose={choose}
          onExpand={() => expand(chosen.id)}
          onCollapse={() => collapse(chosen.id)}
          onClose={() => setChosenId(undefined)}
        />
      )}
    </div>
  );
}

function KnotView({ data: { knot } }: NodeProps<FlowNode>) {
  return (
    <div className="knot" data-kind={knot.kind} data-tone={KNOT_TONES[knot.kind]}>
      {"facts" in knot && formatCompact(weightOf(knot))}
      <span className="knot-label truncate" dir="auto">
        {knot.label}
      </span>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Handle type="source" position={Position.Top} isConnectable={false} />
    </div>
  );
}

function Legend() {
  return (["domain", "topic", "fact", "policy"] as const).map((kind) => (
    <span key={kind} className="row">
      <span className="knot" data-kind={kind} data-tone={KNOT_TONES[kind]} />
      {t(`memory.kind.${kind}`)}
    </span>
  ));
}
