/** A dependency graph, of a plan or of a pipeline. Dragging from one node's foot to another's head adds a dependency. */

import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  Handle,
  MarkerType,
  type Node,
  type NodeChange,
  type NodeProps,
  Position,
} from "@xyflow/react";
import i18next, { t } from "i18next";
import { Unlink } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Schemas } from "@/api/types";
import type { Tone } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Canvas } from "@/ui/Canvas";
import { isolate } from "@/ui/format";
import { layOut, nodeSize, type Shape } from "./layout";
import "./flow.css";

const NODE_TYPES = { step: Card };
const EDGE_TYPES = { route: Route };
const EDGE_COLOURS = { plain: "var(--xy-edge-stroke)", critical: "var(--accent)", invalid: "var(--bad)" };
/** A graph with more nodes than this is too small to read whole, so the view moves to the one that is chosen. */
const MAX_NODES_IN_VIEW = 24;

export interface Vertex {
  id: string;
  dependsOn: string[];
  violations?: Schemas["Violation"][];
  /** Its place on the critical path, or -1. */
  critical?: number;
}

/** What a node's card shows. */
export type Face = { tone: Tone; content: ReactNode };

interface Props<V extends Vertex> {
  label: string;
  vertices: V[];
  faceOf: (vertex: V) => Face;
  /** How many lines a card has room for. */
  lines?: Shape["lines"];
  chosenId?: string;
  onChoose: (id?: string) => void;
  /** Left out for a graph that cannot be edited. */
  onDepend?: (from: V, to: V, isWanted: boolean) => void;
  isSaving?: boolean;
  legend?: ReactNode;
}

type RouteEdge = Edge<{ path: string }>;

const edgeId = ({ from, to }: { from: Vertex; to: Vertex }) => JSON.stringify([from.id, to.id]);

export function FlowGraph<V extends Vertex>(props: Props<V>) {
  const { label, vertices, faceOf, lines = 2, chosenId, onChoose, onDepend, isSaving, legend } = props;
  const [chosenEdge, setChosenEdge] = useState<string>();
  const links = linksOf(vertices);
  const link = onDepend && links.find((it) => edgeId(it) === chosenEdge);
  const focus = vertices.length > MAX_NODES_IN_VIEW ? chosenId : undefined;

  // States change many times a second, and the layout must be made again only when the shape does.
  const shape = JSON.stringify({ nodes: vertices.length, lines, edges: links.map((it) => it.indexes) });
  const { corners, paths } = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);

  const nodes = vertices.map((vertex, index): Node<Face> => ({
    id: vertex.id,
    type: "step",
    data: faceOf(vertex),
    position: corners[index]!,
    ...nodeSize(lines),
    measured: nodeSize(lines),
    selected: vertex.id === chosenId,
    ariaRole: "button",
  }));

  const edges = links.map(({ from, to }, index): RouteEdge => {
    const kind = isInCycle(from, to) ? "invalid" : isCritical(from, to) ? "critical" : "plain";
    return {
      id: edgeId({ from, to }),
      type: "route",
      data: { path: paths[index]! },
      source: from.id,
      target: to.id,
      className: kind,
      selectable: !!onDepend,
      selected: from === link?.from && to === link.to,
      markerEnd: {
        type: MarkerType.ArrowClosed,
        color: EDGE_COLOURS[kind],
        markerUnits: "userSpaceOnUse",
        width: 24,
        height: 24,
      },
      ariaLabel: t("studio.edge", { from: from.id, to: to.id }),
    };
  });

  const connect = (fromId: string, toId: string) => {
    const [from, to] = [fromId, toId].map((id) => vertices.find((it) => it.id === id));
    if (from && to) onDepend?.(from, to, true);
  };
  const choose = (id?: string) => {
    setChosenEdge(undefined);
    onChoose(id);
  };
  const onNodesChange = (changes: NodeChange[]) => {
    for (const change of changes) if (change.type === "select" && change.selected) choose(change.id);
  };

  return (
    <Canvas
      label={label}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      framing={{ key: shape + focus, around: focus === undefined ? undefined : [focus], staysReadable: true }}
      margin={24}
      nodesDraggable={false}
      nodesConnectable={!!onDepend}
      connectionRadius={60}
      onConnect={({ source, target }) => connect(source, target)}
      onNodesChange={onNodesChange}
      onEdgeClick={(_, edge) => setChosenEdge(edge.id)}
      onPaneClick={() => choose(undefined)}
      legend={legend}
    >
      {link && (
        <Button icon={Unlink} busy={isSaving} onClick={() => onDepend(link.from, link.to, false)}>
          {t("studio.removeEdge", { from: isolate(link.from.id), to: isolate(link.to.id) })}
        </Button>
      )}
    </Canvas>
  );
}

/** Each dependency that names a node which exists. */
function linksOf<V extends Vertex>(vertices: V[]) {
  const indexOf = new Map(vertices.map((it, index) => [it.id, index]));
  return vertices.flatMap((to, toIndex) =>
    [...new Set(to.dependsOn)].flatMap((key) => {
      const fromIndex = indexOf.get(key);
      return fromIndex === undefined ? [] : [{ from: vertices[fromIndex]!, to, indexes: [fromIndex, toIndex] }];
    }),
  );
}

/** Whether `to` waiting for `from` is part of a cycle that the server has reported. */
const isInCycle = (from: Vertex, to: Vertex) =>
  from === to ||
  to.violations?.some(({ path = [] }) => path.some((key, at) => key === to.id && path[at + 1] === from.id));

const isCritical = ({ critical = -1 }: Vertex, to: Vertex) => critical >= 0 && to.critical === critical + 1;

function Card({ data: { tone, content }, isConnectable }: NodeProps<Node<Face>>) {
  return (
    <div className="step-card" dir={i18next.dir()} data-tone={tone}>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      {content}
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}

function Route({ data, markerEnd }: EdgeProps<RouteEdge>) {
  return <BaseEdge path={data!.path} markerEnd={markerEnd} />;
}
