import { t } from "i18next";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/Button";
import { Table } from "@/ui/layout";

const PAGE = 25;

interface Props<Item> {
  label: string;
  searchLabel: string;
  columns: string[];
  items: Item[];
  /** What a search looks in. */
  textOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** A table that may have thousands of rows. Past one page, it has a search. */
export function LongTable<Item>({ label, searchLabel, columns, items, textOf, children }: Props<Item>) {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const wanted = search.trim().toLowerCase();
  const matches = items.filter((it) => textOf(it).toLowerCase().includes(wanted));
  return (
    <>
      {(items.length > PAGE || search) && (
        <input
          type="search"
          className="input"
          dir="auto"
          aria-label={searchLabel}
          placeholder={searchLabel}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {matches.length > 0 ? (
        <Table label={label} columns={columns}>
          {matches.slice(0, shown).map(children)}
        </Table>
      ) : (
        <p className="muted" role="status">
          {t("common.noMatch")}
        </p>
      )}
      {matches.length > shown && <Button onClick={() => setShown(shown + PAGE)}>{t("common.showMore")}</Button>}
    </>
  );
}
