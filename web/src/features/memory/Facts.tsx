/** The Facts tab. The server filters and sorts, so the search box covers facts that are not loaded. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { t } from "i18next";
import { Brain, SearchX } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useList, usePages } from "@/api/hooks";
import type { Fact } from "@/api/types";
import { useParam, useWordParam } from "@/ui/address";
import { FactView } from "@/ui/FactView";
import { optionsOf, Select } from "@/ui/fields";
import { Segments } from "@/ui/Segments";
import { Empty, Loaded } from "@/ui/states";
import { Switch } from "@/ui/Switch";
import { useSettled } from "@/ui/typing";
import { ReviewButtons, ReviewDialogs } from "./review";

const PAGE = 100;
const TYPICAL_ROW_PX = 88;
const SORTS = ["recency", "confidence"] as const;

export function Facts() {
  const [contains, setContains] = useParam("q");
  const [scope, setScope] = useParam("scope");
  const [sort, setSort] = useWordParam("sort", SORTS);
  const [superseded, setSuperseded] = useParam("superseded");
  const [stale, setStale] = useParam("stale");
  const repos = useList("repo.list", {}).data ?? [];

  const scoped = scope === "workspace" ? { workspace_only: true } : { repo_id: scope };
  const filter = { contains, sort, include_superseded: !!superseded, stale: stale ? true : undefined, ...scoped };
  const facts = usePages("memory_fact.list", { ...filter, limit: PAGE }, { keepPrevious: true });
  const loadMore = () => facts.hasNextPage && !facts.isFetching && !facts.isError && void facts.fetchNextPage();

  const empty =
    contains || scope || stale ? (
      <Empty icon={SearchX} title={t("common.noMatch")} />
    ) : (
      <Empty icon={Brain} title={t("memory.noFacts")} hint={t("memory.noFactsHint")} />
    );
  return (
    <ReviewDialogs>
      <div className="toolbar">
        <SearchBox initial={contains} onSettled={setContains} />
        <Select
          aria-label={t("memory.scope")}
          value={scope ?? ""}
          options={[
            { value: "", label: t("memory.allScopes") },
            { value: "workspace", label: t("memory.workspaceOnly") },
            ...repos.map((it) => ({ value: it.id, label: it.name })),
          ]}
          onChange={(event) => setScope(event.target.value)}
        />
        <Segments
          label={t("memory.sort")}
          value={sort}
          options={optionsOf(SORTS, (it) => t(`memory.${it}`))}
          onChange={setSort}
        />
        <Switch
          label={t("fact.staleOnly")}
          checked={!!stale}
          onChange={(isOn) => setStale(isOn ? "only" : undefined)}
        />
        <Switch
          label={t("memory.showSuperseded")}
          checked={!!superseded}
          onChange={(isOn) => setSuperseded(isOn ? "shown" : undefined)}
        />
      </div>
      <Loaded query={facts} empty={empty}>
        {(items) => <FactList key={JSON.stringify(filter)} facts={items} onNearEnd={loadMore} />}
      </Loaded>
    </ReviewDialogs>
  );
}

function SearchBox({ initial = "", onSettled }: { initial?: string; onSettled: (text: string) => void }) {
  const [text, setText] = useState(initial);
  const settle = useEffectEvent(onSettled);
  const settled = useSettled(text);
  useEffect(() => settle(settled), [settled]);
  return (
    <input
      type="search"
      className="input fact-search"
      dir="auto"
      aria-label={t("memory.search")}
      placeholder={t("memory.search")}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

function FactList({ facts, onNearEnd }: { facts: Fact[]; onNearEnd: () => void }) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: facts.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => facts[index]!.id,
    estimateSize: () => TYPICAL_ROW_PX,
    overscan: 6,
    useFlushSync: false,
  });
  const rows = list.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? 0) > facts.length - PAGE / 4;
  useEffect(() => {
    if (isNearEnd) onNearEnd();
  });

  return (
    <div ref={scroller} className="scroll" role="region" aria-label={t("memory.facts")} tabIndex={0}>
      <ul className="virtual-list" style={{ height: list.getTotalSize() }}>
        {rows.map(({ key, index, start }) => (
          <li key={key} ref={list.measureElement} className="memory-row" data-index={index} style={{ top: start }}>
            <FactView fact={facts[index]!} />
            <ReviewButtons item={facts[index]!} />
          </li>
        ))}
      </ul>
    </div>
  );
}
