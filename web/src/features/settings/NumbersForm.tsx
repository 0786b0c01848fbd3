/** A form of settings that are numbers. A field follows the server until it is edited, and only edits are sent. */

import { t } from "i18next";
import { type ComponentProps, useState } from "react";
import { ApiError } from "@/api/client";
import { Conflict, useConfigure } from "@/api/configure";
import { useCan } from "@/api/session";
import type { Settings } from "@/api/types";
import { TextField } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { RefusalContext, refusalOf } from "@/ui/refusal";
import { SaveBar } from "./SaveBar";

type Name =
  | "max_parallel_steps"
  | "max_parallel_steps_per_plan"
  | "max_delegation_depth"
  | "max_monthly_cost_usd"
  | "retention_days";

type NumberField = ComponentProps<typeof TextField> & { name: Name };

/** What has been typed in a field, and the value that this is meant to replace. */
interface Typed {
  name: Name;
  text: string;
  over: number | null;
}

const numberOf = (text: string) => (text.trim() ? Number(text) : null);

export function NumbersForm({ settings, fields }: { settings: Settings; fields: NumberField[] }) {
  const isAdmin = useCan().configure;
  const [typed, setTyped] = useState<Typed[]>([]);
  const configure = useConfigure({
    // The person is now told the other's values, so the next save may replace them.
    onError: (error) =>
      error instanceof Conflict && setTyped((all) => all.map((it) => ({ ...it, over: error.current[it.name] }))),
  });

  const type = (name: Name, text: string) => {
    const earlier = typed.find((it) => it.name === name);
    setTyped([...typed.filter((it) => it !== earlier), { name, over: settings[name], ...earlier, text }]);
  };
  const submit = () => {
    const edited = typed.filter((it) => numberOf(it.text) !== it.over);
    const seen = { ...settings, ...Object.fromEntries(edited.map((it) => [it.name, it.over])) };
    const change = Object.fromEntries(edited.map((it) => [it.name, numberOf(it.text)]));
    // What is typed while the save is under way stays.
    const onSuccess = () =>
      setTyped((all) =>
        all
          .filter((it) => !typed.includes(it))
          .map((it) => (it.name in change ? { ...it, over: change[it.name] ?? null } : it)),
      );
    return configure.mutateAsync({ seen, change, current: settings }, { onSuccess });
  };

  const refusal = refusalOf(
    configure.error,
    fields.map((it) => it.name),
  );
  const error = refusal ? null : withValues(configure.error, fields);
  return (
    <Form className="card padded stack" onSubmit={submit}>
      <RefusalContext value={refusal}>
        <fieldset className={fields.length > 1 ? "fields pairs" : "stack"} disabled={!isAdmin}>
          {fields.map((field) => (
            <TextField
              key={field.name}
              {...field}
              value={typed.find((it) => it.name === field.name)?.text ?? settings[field.name] ?? ""}
              onChange={({ target }) => type(field.name, target.value)}
            />
          ))}
        </fieldset>
      </RefusalContext>
      {isAdmin && <SaveBar change={{ ...configure, error }} isDirty={typed.length > 0} />}
    </Form>
  );
}

/** Has a conflict name each field that clashes, with the other admin's value. */
function withValues(error: Error | null, fields: NumberField[]) {
  if (!(error instanceof Conflict)) return error;
  const sentences = fields
    .filter(({ name }) => error.clashes.some((it) => it.field === name))
    .map(({ name, label }) => t("conflict.field", { label, value: error.current[name] ?? t("common.none") }));
  return new ApiError(error.status, error.code, [...sentences, t("conflict.notSaved")].join(" "));
}
