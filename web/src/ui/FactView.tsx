/** One fact of memory, with the code that it cites and what has become of it. */

import { t } from "i18next";
import { FileCode, GitPullRequestArrow, TriangleAlert } from "lucide-react";
import { useNames } from "@/api/hooks";
import { useFacts } from "@/api/memory";
import type { Fact, Schemas } from "@/api/types";
import { AuthorName } from "./AuthorName";
import { Badge } from "./Badge";
import { formatPercent, Time } from "./format";
import { spellOut } from "./spelling";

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
        {fact.stale && (
          <Badge tone="warn" icon={TriangleAlert}>
            {t("fact.stale")}
          </Badge>
        )}
        {fact.unmerged && (
          <Badge tone="busy" icon={GitPullRequestArrow}>
            {t("fact.unmerged")}
          </Badge>
        )}
      </div>
      <p className="verbatim" dir="auto">
        {fact.content}
      </p>
      {fact.sources.length > 0 && (
        <div className="fact-sources" role="group" aria-label={t("fact.sources")}>
          {fact.sources.map((source) => (
            <Source key={source.path} source={source} />
          ))}
        </div>
      )}
      <p className="dotted">
        <span>{t("memory.confidenceOf", { percent: formatPercent(fact.confidence) })}</span>
        <span>{fact.repo_id ? <bdi>{names.repo(fact.repo_id)}</bdi> : t("memory.workspaceWide")}</span>
        <AuthorName author={fact.author} />
        <Time at={fact.created_at} />
        {fact.reinforcements > 0 && <span>{t("memory.reinforced", { count: fact.reinforcements })}</span>}
      </p>
      {fact.superseded_at && (
        <div className="successor">
          <p className="dotted">
            <span>{t(fact.superseded_by ? "fact.replaced" : "fact.retired")}</span>
            <Time at={fact.superseded_at} />
          </p>
          {fact.superseded_by && <Successor id={fact.superseded_by} />}
        </div>
      )}
    </div>
  );
}

function Source({ source: { path, stale, unmerged } }: { source: Schemas["FactSource"] }) {
  const state = stale ?? (unmerged && "unmerged");
  return (
    <p className="small">
      <FileCode className="muted" /> <code>{spellOut(path)}</code>{" "}
      {state && (
        <span className="source-state" data-tone={stale ? "warn" : "busy"}>
          {t(`fact.source.${state}`)}
        </span>
      )}
    </p>
  );
}

function Successor({ id }: { id: string }) {
  const successor = useFacts([id]).data?.[0];
  if (!successor) return null;
  return (
    <p>
      <span className="muted">{t("memory.successor")}:</span> <bdi className="verbatim">{successor.content}</bdi>
    </p>
  );
}
