/** The detail sheet of one node of the knowledge graph. */

import { t } from "i18next";
import { X } from "lucide-react";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import type { GraphNode } from "./neighbourhood";
import { ReviewButtons } from "./review";
import { FactView, PolicyView } from "./views";

export const KNOT_TONES = { domain: "accent", topic: "busy", fact: "neutral", policy: "violet" } as const;

export function countsOf(knot: GraphNode) {
  if (!("facts" in knot)) return [];
  const facts = t("memory.factCount", { count: knot.facts });
  return knot.policies ? [facts, t("memory.policyCount", { count: knot.policies })] : [facts];
}

interface Props {
  knot: GraphNode;
  onChoose: (id: string) => void;
  onExpand: () => void;
  onCollapse: () => void;
  onClose: () => void;
}

export function KnotSheet({ knot, onChoose, onExpand, onCollapse, onClose }: Props) {
  return (
    <aside className="side-panel stack" aria-label={t("memory.details")}>
      <div className="row">
        <Badge tone={KNOT_TONES[knot.kind]}>{t(`memory.kind.${knot.kind}`)}</Badge>
        <span className="grow" />
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </div>
      {"item" in knot ? (
        <div className="stack">
          {knot.kind === "fact" ? <FactView fact={knot.item} /> : <PolicyView policy={knot.item} showsDomain />}
          <ReviewButtons item={knot.item} />
        </div>
      ) : (
        <>
          <div>
            <h2>
              <bdi>{knot.label}</bdi>
            </h2>
            <p className="muted">{countsOf(knot).join(" · ")}</p>
          </div>
          <ul className="neighbours">
            {knot.children.map(({ id, kind, label }) => (
              <li key={id}>
                <button type="button" className="fold-toggle" onClick={() => onChoose(id)}>
                  <span className="knot" data-kind={kind} data-tone={KNOT_TONES[kind]} />
                  <bdi className="truncate">{label}</bdi>
                </button>
              </li>
            ))}
          </ul>
          <div className="row">
            {knot.hasMore && <Button onClick={onExpand}>{t("common.showMore")}</Button>}
            {knot.children.length > 0 && <Button onClick={onCollapse}>{t("memory.collapse")}</Button>}
          </div>
        </>
      )}
    </aside>
  );
}
