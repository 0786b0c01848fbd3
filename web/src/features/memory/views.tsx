import { t } from "i18next";
import { useNames } from "@/api/hooks";
import type { Fact, Policy } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { formatPercent, Time } from "@/ui/format";

export function FactView({ fact }: { fact: Fact }) {
  const names = useNames();
  return (
    <div className="grow memory-item">
      <div className="row wrap">
        <Badge tone="accent">
          <bdi className="truncate">{fact.domain}</bdi>
        </Badge>
        <strong dir="auto">{fact.topic}</strong>
        {fact.superseded_at && <Badge tone="warn">{t("memory.superseded")}</Badge>}
      </div>
      <p className="verbatim" dir="auto">
        {fact.content}
      </p>
      <p className="dotted">
        <span>{t("memory.confidenceOf", { percent: formatPercent(fact.confidence) })}</span>
        <span>{fact.repo_id ? <bdi>{names.repo(fact.repo_id)}</bdi> : t("memory.workspaceWide")}</span>
        <Provenance item={fact} />
        {fact.reinforcements > 0 && <span>{t("memory.reinforced", { count: fact.reinforcements })}</span>}
      </p>
    </div>
  );
}

export function PolicyView({ policy, showsDomain }: { policy: Policy; showsDomain?: boolean }) {
  return (
    <div className="grow memory-item">
      <p className="verbatim" dir="auto">
        {policy.rule}
      </p>
      <p className="dotted">
        {showsDomain && (
          <span>
            <bdi>{policy.domain}</bdi>
          </span>
        )}
        <Provenance item={policy} />
        {policy.superseded_at && <span>{t("memory.superseded")}</span>}
      </p>
    </div>
  );
}

/** Who wrote it, and when. */
function Provenance({ item: { author, created_at } }: { item: Fact | Policy }) {
  const names = useNames();
  const name = author.agent_id ? names.agent(author.agent_id) : names.member(author.user_id);
  return (
    <>
      <span title={author.run_id ?? undefined}>
        <bdi>{name}</bdi>
      </span>
      <Time at={created_at} />
    </>
  );
}
