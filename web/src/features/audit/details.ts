/** Sorts an audit entry's details into what is worth seeing at once, and the rest. */

export interface Field {
  name: string;
  value: unknown;
  /** Its old value, if the entry has changed it. */
  was?: unknown;
  /** It is a list or a map, and the entries that have not changed are left out of both values. */
  isPartial?: true;
}

/** These say whom or what an entry is about, or tell of a change that the log holds no values of. */
const ALWAYS_SHOWN = /(^|_)(id|name)$|^has_new_/;

export function fieldsOf(details: unknown): { shown: Field[]; unchanged: Field[] } {
  const { was, user_name, ...values } = (details ?? {}) as Record<string, unknown>;
  const person = user_name == null ? [] : [{ name: "user_name", value: user_name }];
  // A change of role gives the old one bare.
  const old = (typeof was === "string" ? { role: was } : (was ?? {})) as Record<string, unknown>;
  const fields = Object.keys({ ...values, ...old }).map((name) =>
    narrowed({ name, value: values[name] ?? null, was: old[name] }),
  );

  const isShown = (field: Field) =>
    was == null || field.was !== undefined || (ALWAYS_SHOWN.test(field.name) && !!field.value);
  return { shown: [...person, ...fields.filter(isShown)], unchanged: fields.filter((it) => !isShown(it)) };
}

const isCollection = (value: unknown): value is object => typeof value === "object" && value !== null;

/** One new rule among twenty would otherwise be lost in two long lists, or cut off. */
function narrowed(field: Field): Field {
  const { name, value, was } = field;
  if (!isCollection(value) || !isCollection(was)) return field;
  const textOf = ([key, item]: [string, unknown]) => JSON.stringify(Array.isArray(value) ? item : [key, item]);
  const before = new Set(Object.entries(was).map(textOf));
  const shared = new Set(
    Object.entries(value)
      .map(textOf)
      .filter((it) => before.has(it)),
  );
  if (shared.size === 0) return field;
  const rest = (collection: object) => {
    const entries = Object.entries(collection as Record<string, unknown>).filter((it) => !shared.has(textOf(it)));
    return Array.isArray(collection) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return { name, value: rest(value), was: rest(was), isPartial: true };
}
