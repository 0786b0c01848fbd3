/** The dependency graph. Dragging from one node's foot to another's head adds a dependency. */

import { BaseEdge, type Edge, type EdgeProps, MarkerType, type NodeChange } from "@xyflow/react";
import { t } from "i18next";
import { Unlink } from "lucide-react";
import { memo, useMemo, useState } from "react";
import type { Plan } from "@/api/types";
import { Button } from "@/ui/Button";
import { Canvas } from "@/ui/Canvas";
import { isolate } from "@/ui/format";
import { useAction } from "@/ui/Toast";
import { nodesOf, setDependency } from "./edits";
import { layOut, NODE_SIZE, type Shape } from "./layout";
import { StepCard, type StepNode } from "./StepCard";
import { isInCycle, linksOf, type Step } from "./steps";

const NODE_TYPES = { step: StepCard };
const EDGE_TYPES = { route: Route };
const EDGE_COLOURS = { plain: "var(--xy-edge-stroke)", critical: "var(--accent)", invalid: "var(--bad)" };
/** A plan with more steps than this is too small to read whole, so the view moves to the step that is chosen. */
const MAX_STEPS_IN_VIEW = 24;

type RouteEdge = Edge<{ path: string }>;

interface Props {
  plan: Plan;
  steps: Step[];
  chosen?: Step;
  canEdit: boolean;
  onChoose: (id?: string) => void;
}

const edgeId = ({ from, to }: { from: Step; to: Step }) => JSON.stringify([from.id, to.id]);

export const PlanGraph = memo(function PlanGraph({ plan, steps, chosen, canEdit, onChoose }: Props) {
  const revise = useAction("plan.revise");
  const [chosenEdge, setChosenEdge] = useState<string>();
  const links = linksOf(steps);
  const link = canEdit ? links.find((it) => edgeId(it) === chosenEdge) : undefined;
  const focus = steps.length > MAX_STEPS_IN_VIEW ? chosen : undefined;

  // States change many times a second, and the layout must be made again only when the shape does.
  const shape = JSON.stringify({ nodes: steps.length, edges: links.map(({ from, to }) => [from.index, to.index]) });
  const { corners, paths } = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);

  const nodes = steps.map((step): StepNode => ({
    id: step.id,
    type: "step",
    data: { step },
    position: corners[step.index]!,
    ...NODE_SIZE,
    measured: NODE_SIZE,
    selected: step === chosen,
    ariaRole: "button",
  }));

  const edges = links.map(({ from, to }, index): RouteEdge => {
    const isCritical = from.critical >= 0 && to.critical === from.critical + 1;
    const kind = isInCycle(from, to) ? "invalid" : isCritical ? "critical" : "plain";
    return {
      id: edgeId({ from, to }),
      type: "route",
      data: { path: paths[index]! },
      source: from.id,
      target: to.id,
      className: kind,
      selectable: canEdit,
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

  const depend = (fromId: string, toId: string, isWanted: boolean) => {
    const [from, to] = [fromId, toId].map((id) => steps.find((it) => it.id === id));
    if (!from || !to || to.dependsOn.includes(from.node.key) === isWanted) return;
    const nodes = setDependency(nodesOf(plan), to.index, from.node.key, isWanted);
    revise.mutate({ plan_id: plan.id, revision: plan.revision, nodes });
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
      label={t("studio.graph")}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      framing={{ key: shape + focus?.id, around: focus && [focus.id] }}
      margin={24}
      nodesDraggable={false}
      nodesConnectable={canEdit}
      connectionRadius={60}
      onConnect={({ source, target }) => depend(source, target, true)}
      onNodesChange={onNodesChange}
      onEdgeClick={(_, edge) => setChosenEdge(edge.id)}
      onPaneClick={() => choose(undefined)}
      legend={
        <>
          <span className="row critical-key">{t("studio.criticalPath")}</span>
          {canEdit && <span>{t("studio.connectHint")}</span>}
        </>
      }
    >
      {link && (
        <Button icon={Unlink} busy={revise.isPending} onClick={() => depend(link.from.id, link.to.id, false)}>
          {t("studio.removeEdge", { from: isolate(link.from.id), to: isolate(link.to.id) })}
        </Button>
      )}
    </Canvas>
  );
});

function Route({ data, markerEnd }: EdgeProps<RouteEdge>) {
  return <BaseEdge path={data!.path} markerEnd={markerEnd} />;
}
