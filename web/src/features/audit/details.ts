/** Sorts an audit entry's details into what is worth seeing at once, and the rest. */

export interface Field {
  name: string;
  value: unknown;
  /** Its old value, if the entry has changed it. */
  was?: unknown;
}

/** These say whom or what an entry is about, or tell of a change that the log holds no values of. */
const ALWAYS_SHOWN = /(^|_)(id|name)$|^has_new_/;

export function fieldsOf(details: unknown): { shown: Field[]; unchanged: Field[] } {
  const { was, user_name, ...values } = (details ?? {}) as Record<string, unknown>;
  const person = user_name == null ? [] : [{ name: "user_name", value: user_name }];
  // A change of role gives the old one bare.
  const old = (typeof was === "string" ? { role: was } : (was ?? {})) as Record<string, unknown>;
  const fields = Object.keys({ ...values, ...old }).map((name) => ({
    name,
    value: values[name] ?? null,
    was: old[name],
  }));

  const isShown = (field: Field) =>
    was == null || field.was !== undefined || (ALWAYS_SHOWN.test(field.name) && !!field.value);
  return { shown: [...person, ...fields.filter(isShown)], unchanged: fields.filter((it) => !isShown(it)) };
}
