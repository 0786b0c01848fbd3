import { t } from "i18next";
import { useState } from "react";
import { useList } from "@/api/hooks";
import type { AuditEntry } from "@/api/types";
import { Button } from "@/ui/Button";
import { SelectField, SuggestField, TextField } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { FILTERS, type Filters } from "./filters";

interface Props {
  filters: Filters;
  /** The entries in view, which name people who are not members, or no longer. */
  seen: AuditEntry[];
  onChange: (filters: Filters) => void;
}

export function FilterForm({ filters, seen, onChange }: Props) {
  // What has been typed counts until the filters change, which Back or a click on an entry also does.
  const applied = JSON.stringify(filters);
  const [edit, setEdit] = useState({ applied, filters });
  if (edit.applied !== applied) setEdit({ applied, filters });
  const control = (name: keyof Filters) => ({
    name,
    label: t(`audit.${name}`),
    value: edit.filters[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      setEdit({ applied, filters: { ...edit.filters, [name]: target.value } }),
  });
  const apply = (valueOf: (name: string) => string) =>
    onChange(Object.fromEntries(FILTERS.map((name) => [name, valueOf(name)])));

  const people = new Map([["", t("audit.anyone")]]);
  if (filters.person) people.set(filters.person, filters.person);
  for (const { user_id, user_name } of seen.filter((it) => !it.principal)) people.set(user_id, user_name ?? user_id);
  for (const { user_id, name } of useList("member.list", {}).data ?? []) people.set(user_id, name);

  return (
    <Form
      keepsDraft={false}
      className="card padded audit-filters"
      aria-label={t("audit.filters")}
      onSubmit={({ text }) => apply(text)}
    >
      <SelectField {...control("person")} options={[...people].map(([value, label]) => ({ value, label }))} />
      <SuggestField
        code
        {...control("operation")}
        placeholder="plan., revoke"
        suggestions={seen.map((it) => it.operation)}
      />
      <TextField code {...control("about")} placeholder="plan_…" />
      <TextField {...control("from")} type="date" dir="ltr" max={edit.filters.to} />
      <TextField {...control("to")} type="date" dir="ltr" min={edit.filters.from} />
      <div className="row">
        <Button type="submit" variant="primary">
          {t("audit.apply")}
        </Button>
        <Button disabled={!Object.values(filters).some(Boolean)} onClick={() => apply(() => "")}>
          {t("audit.clear")}
        </Button>
      </div>
    </Form>
  );
}
