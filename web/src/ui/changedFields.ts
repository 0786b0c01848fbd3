/** The fields that were edited. Sending only those keeps what someone else has changed in the others. */
export function changedFields<Fields extends object>(
  before: Partial<Record<keyof NoInfer<Fields>, unknown>>,
  after: Fields,
) {
  const isChanged = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields] ?? null);
  return Object.fromEntries(Object.entries(after).filter(isChanged)) as Partial<Fields>;
}
