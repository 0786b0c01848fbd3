/** A canvas that pans and zooms. Only views that are loaded on demand import it, since it is large. */

import {
  Background,
  type Edge,
  type Node,
  ReactFlow,
  type ReactFlowProps,
  ReactFlowProvider,
  useReactFlow,
  useStore,
} from "@xyflow/react";
import i18next, { t } from "i18next";
import { Maximize, Minus, Plus } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { IconButton } from "./Button";
import "@xyflow/react/dist/base.css";
import "./styles/canvas.css";

/** Below this zoom no text can be read. */
const FAR_ZOOM = 0.3;
/** On a canvas this narrow, a graph opens at a zoom that can be read, even if it then has to be dragged. */
const NARROW = { width: 600, minZoom: 0.65 };
/** Up to here every node is drawn, and so can be reached with Tab. */
const ALWAYS_DRAWN = 300;

interface Framing {
  /** The view is fitted again whenever this or the width changes. */
  key: string;
  /** The ids of the nodes to fit, if not all. */
  around?: string[];
  /** The nodes are worth reading even where they do not all fit. */
  staysReadable?: boolean;
  /** The least zoom on a canvas of any width. */
  minZoom?: number;
}

interface Props<N extends Node, E extends Edge> extends ReactFlowProps<N, E> {
  label: string;
  /** Left out while the nodes are still arriving. */
  framing?: Framing;
  /** The room to leave at each side of the nodes, in pixels. */
  margin: number;
  legend?: ReactNode;
}

export function Canvas<N extends Node, E extends Edge>({
  label,
  framing,
  margin,
  legend,
  children,
  ...flow
}: Props<N, E>) {
  const keys = t("canvas.keys");
  return (
    <ReactFlowProvider>
      <div className="fill canvas">
        {/* Positions are measured from the left in every language. */}
        <ReactFlow<N, E>
          dir="ltr"
          aria-label={label}
          attributionPosition={i18next.dir() === "rtl" ? "bottom-left" : "bottom-right"}
          minZoom={0.02}
          maxZoom={2}
          deleteKeyCode={null}
          multiSelectionKeyCode={null}
          selectionKeyCode={null}
          edgesFocusable={false}
          onlyRenderVisibleElements={(flow.nodes?.length ?? 0) > ALWAYS_DRAWN}
          ariaLabelConfig={{ "node.a11yDescription.default": keys, "node.a11yDescription.keyboardDisabled": keys }}
          {...flow}
        >
          <Background gap={20} />
        </ReactFlow>
        <div className="canvas-tools row wrap">{children}</div>
        <div className="canvas-foot row wrap">
          <Zoom framing={framing} margin={margin} />
          {legend && <div className="row wrap legend">{legend}</div>}
        </div>
      </div>
    </ReactFlowProvider>
  );
}

function Zoom({ framing, margin }: { framing?: Framing; margin: number }) {
  const fit = { padding: { x: `${margin}px`, top: "40px", bottom: "84px" }, maxZoom: 1 } as const;
  const isFar = useStore((state) => state.transform[2] < FAR_ZOOM);
  const flow = useReactFlow();
  const width = useStore((state) => (state.panZoom ? state.width : 0));
  const minZoom = framing?.staysReadable && width < NARROW.width ? NARROW.minZoom : framing?.minZoom;
  const frame = useEffectEvent(() => flow.fitView({ ...fit, minZoom, nodes: framing?.around?.map((id) => ({ id })) }));
  const key = framing?.key;
  useEffect(() => {
    if (width > 0 && key !== undefined) void frame();
  }, [width, key]);

  return (
    <div className="card zoom" data-far={isFar || undefined}>
      <IconButton icon={Minus} label={t("canvas.zoomOut")} onClick={() => void flow.zoomOut()} />
      <IconButton icon={Plus} label={t("canvas.zoomIn")} onClick={() => void flow.zoomIn()} />
      <IconButton icon={Maximize} label={t("canvas.fit")} onClick={() => void flow.fitView(fit)} />
    </div>
  );
}
