/** Who changed what, in this workspace or on the whole server. */

import { t } from "i18next";
import { ScrollText } from "lucide-react";
import { useSearchParams } from "wouter";
import { usePages } from "@/api/hooks";
import { useCan } from "@/api/session";
import { useWordParam } from "@/ui/address";
import { optionsOf } from "@/ui/fields";
import { PageHeading } from "@/ui/layout";
import { Segments } from "@/ui/Segments";
import { ShowMore } from "@/ui/ShowMore";
import { Empty, Loaded } from "@/ui/states";
import { Entries } from "./Entries";
import { ExportButton } from "./ExportButton";
import { FilterForm } from "./FilterForm";
import { type Filters, filtersOf, queryOf } from "./filters";
import "./audit.css";

const PAGE = 50;
const SCOPES = ["workspace", "server"] as const;

export function Audit() {
  const canSeeServer = useCan().runServer;
  const [scope, setScope] = useWordParam("scope", SCOPES);
  const [params, setParams] = useSearchParams();
  const filters = filtersOf(params);
  const query = queryOf(filters);
  const source = scope === "server" ? "server.audit" : "audit.list";
  const entries = usePages(source, { ...query, limit: PAGE }, { staleTime: 0 });

  const filter = (changes: Filters) => {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    if (next.toString() === params.toString()) void entries.refetch();
    else setParams(next);
  };

  const actions = (
    <div className="row wrap">
      {canSeeServer && (
        <Segments
          label={t("audit.scope")}
          value={scope}
          options={optionsOf(SCOPES, (it) => t(`audit.scopes.${it}`))}
          onChange={setScope}
        />
      )}
      <ExportButton source={source} query={query} />
    </div>
  );

  return (
    <div className="scroll">
      <div className="page audit">
        <PageHeading title={t("settings.audit")} hint={t("audit.hint")} action={actions} />
        <FilterForm filters={filters} seen={entries.data ?? []} onChange={filter} />
        <Loaded query={entries} empty={<Empty icon={ScrollText} title={t("common.noMatch")} />}>
          {(items) => <Entries entries={items} showsWorkspace={scope === "server"} onFilter={filter} />}
        </Loaded>
        <ShowMore pages={entries} />
      </div>
    </div>
  );
}
