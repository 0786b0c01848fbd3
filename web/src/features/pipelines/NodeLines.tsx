import { t } from "i18next";
import type { ReactNode } from "react";
import { KINDS, type NodeType } from "./kinds";

/** A node's type, with its icon. */
export function NodeTitle({ type }: { type: NodeType }) {
  const { name, icon: Icon } = KINDS[type];
  return (
    <span className="row">
      <Icon className="muted" />
      <strong className="truncate">{t(`nodeType.${name}`)}</strong>
    </span>
  );
}

/** The two lines of a node on the graph. */
export function NodeLines({ node, children }: { node: { key: string; type: NodeType }; children: ReactNode }) {
  return (
    <>
      <NodeTitle type={node.type} />
      <div className="row muted small node-line">
        <code className="truncate">{node.key}</code>
        {children}
      </div>
    </>
  );
}
