import type { ReactNode } from "react";
import type { GraphNode } from "./neighbourhood";

export const KIND_TONES = { domain: "accent", topic: "busy", fact: "neutral", policy: "violet" } as const;

interface Props {
  kind: GraphNode["kind"];
  isStale?: boolean;
  children?: ReactNode;
}

/** The mark that stands for a kind of node, on the canvas, in its legend and in its sheet. */
export function GraphDot({ kind, isStale, children }: Props) {
  return (
    <span
      className="graph-dot"
      data-kind={kind}
      data-stale={isStale || undefined}
      data-tone={isStale ? "warn" : KIND_TONES[kind]}
    >
      {children}
    </span>
  );
}
