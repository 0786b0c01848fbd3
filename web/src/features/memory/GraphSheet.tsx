/** The detail sheet of one node of the knowledge graph. */

import { t } from "i18next";
import { ArrowLeft, X } from "lucide-react";
import { useRef } from "react";
import type { Fact, Policy } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { FactView } from "@/ui/FactView";
import { isolate } from "@/ui/format";
import { Callout } from "@/ui/states";
import { GraphDot, KIND_TONES } from "./GraphDot";
import { type GraphNode, isStale } from "./neighbourhood";
import { PolicyView } from "./PolicyView";
import { ReviewButtons } from "./review";
import { useStored } from "./stored";

export function countsOf(node: GraphNode) {
  if (!("facts" in node)) return [];
  const facts = t("memory.factCount", { count: node.facts });
  return node.policies ? [facts, t("memory.policyCount", { count: node.policies })] : [facts];
}

interface Props {
  node: GraphNode;
  parent?: GraphNode;
  /** It was chosen, and has since left the part of memory that is drawn. */
  isOffGraph: boolean;
  onChoose: (id: string) => void;
  onExpand: () => void;
  onCollapse: () => void;
  onClose: () => void;
}

export function GraphSheet({ node, parent, isOffGraph, onChoose, onExpand, onCollapse, onClose }: Props) {
  const sheet = useRef<HTMLElement>(null);
  // The button that was pressed is about to go, and the keyboard would lose its place with it.
  const goTo = (id: string) => {
    onChoose(id);
    sheet.current?.focus();
    sheet.current?.scrollTo({ top: 0 });
  };

  return (
    <aside ref={sheet} className="side-panel stack" aria-label={t("memory.details")} tabIndex={-1}>
      <div className="row">
        {parent && (
          <IconButton
            className="mirrored"
            icon={ArrowLeft}
            label={t("memory.backTo", { name: isolate(parent.label) })}
            onClick={() => goTo(parent.id)}
          />
        )}
        <Badge tone={KIND_TONES[node.kind]}>{t(`memory.kind.${node.kind}`)}</Badge>
        <span className="grow" />
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </div>
      {"item" in node ? (
        <ItemDetails key={node.id} seen={node.item} isOffGraph={isOffGraph} />
      ) : (
        <>
          <div>
            <h2>
              <bdi>{node.label}</bdi>
            </h2>
            <p className="muted">{countsOf(node).join(" · ")}</p>
          </div>
          <ul className="neighbours">
            {node.children.map((child) => (
              <li key={child.id}>
                <button type="button" className="fold-toggle" onClick={() => goTo(child.id)}>
                  <GraphDot kind={child.kind} isStale={isStale(child)} />
                  <bdi className="truncate">{child.label}</bdi>
                  {isStale(child) && <Badge tone="warn">{t("fact.stale")}</Badge>}
                </button>
              </li>
            ))}
          </ul>
          <div className="row">
            {node.hasMore && <Button onClick={onExpand}>{t("common.showMore")}</Button>}
            {node.children.length > 0 && <Button onClick={onCollapse}>{t("memory.collapse")}</Button>}
          </div>
        </>
      )}
    </aside>
  );
}

function ItemDetails({ seen, isOffGraph }: { seen: Fact | Policy; isOffGraph: boolean }) {
  const { item, isDeleted } = useStored(seen);
  if (isOffGraph && isDeleted) return <p role="status">{t("memory.deleted")}</p>;
  return (
    <div className="stack">
      {isOffGraph && (
        <div role="status">
          <Callout>{whereaboutsOf(item)}</Callout>
        </div>
      )}
      {"rule" in item ? <PolicyView policy={item} showsDomain /> : <FactView fact={item} />}
      <ReviewButtons item={item} />
    </div>
  );
}

function whereaboutsOf(item: Fact | Policy) {
  if ("rule" in item ? !item.active : item.superseded_at) return t("memory.notCurrent");
  const place = "rule" in item ? item.domain : `${item.domain} / ${item.topic}`;
  return t("memory.offGraph", { place: isolate(place) });
}
