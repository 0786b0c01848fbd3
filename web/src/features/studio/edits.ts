/** What an edit of a plan starts from, and how it is applied. These are plain rules, with no I/O. */

import type { Plan, PlanNode, Schemas } from "@/api/types";
import { replaceNode } from "@/ui/flow/edits";

export type Node = Schemas["Node"] & { dependsOn: string[] };

/** What can be written about a step besides its key, each with its label. */
export const FIELDS = [
  ["title", "studio.title"],
  ["description", "studio.description"],
  ["dependsOn", "studio.dependsOn"],
  ["repo", "common.repository"],
  ["paths", "studio.paths"],
  ["check", "studio.check"],
  ["checkNetwork", "studio.checkNetwork"],
  ["review", "studio.review"],
] as const;

/** It has not been approved, so an edit is its next revision. */
export const isOpen = ({ status }: Plan) => status === "draft" || status === "proposed" || status === "rejected";

/** It has been approved and can still go on, so an edit is an amendment. */
export const isAmendable = ({ status }: Plan) => status === "running" || status === "paused" || status === "failed";

export const isFinished = ({ state }: PlanNode) => state === "done" || state === "skipped";

/** A node as it was written, without what running adds to it, which a revision would refuse. */
export function written(node: Schemas["Node"]): Node {
  const { key, title, description, dependsOn = [], repo, paths, check, checkNetwork, review } = node;
  return { key, title, description, dependsOn, repo, paths, check, checkNetwork, review };
}

export const nodesOf = (plan: Plan) => plan.nodes.map(written);

/** Space around a text, the order of a list, and the many ways to say "none" mean nothing. */
function meaningOf(value: Node[keyof Node]) {
  const parts = [value || []].flat().map((it) => String(it).replaceAll("\r\n", "\n").trim());
  return JSON.stringify([...new Set(parts)].filter(Boolean).sort());
}

export const changedFields = (before: Node, after: Node) =>
  (["key", ...FIELDS.map(([name]) => name)] as const).filter(
    (name) => meaningOf(before[name]) !== meaningOf(after[name]),
  );

/** A step, and where it stood. A draft may have two with one key. */
export interface Place {
  node: Node;
  index: number;
}

/** Where the step is in what may be a later revision, or -1. */
export const indexIn = (nodes: Node[], { node, index }: Place) =>
  nodes[index]?.key === node.key ? index : nodes.findIndex((it) => it.key === node.key);

/** Applies the fields that an edit has changed, and leaves the rest as the nodes have them. A step that is gone comes back. */
export function applyEdit(nodes: Node[], opened: Place | undefined, edited: Node) {
  const index = opened ? indexIn(nodes, opened) : -1;
  if (!opened || index < 0) return [...nodes, edited];
  const changes = Object.fromEntries(changedFields(opened.node, edited).map((name) => [name, edited[name]]));
  return replaceNode(nodes, index, { ...nodes[index]!, ...changes });
}
