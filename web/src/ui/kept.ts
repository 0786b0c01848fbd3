/** What the tab keeps, as hooks. */

import { useMemo, useSyncExternalStore } from "react";
import { keep, keepJson, keptChanges, keptNames, parseKept, readKept } from "@/api/tabStorage";

export function useKept(name: string) {
  const text = useSyncExternalStore(keptChanges.subscribe, () => readKept(name));
  return [text, (next: string) => keep(name, next)] as const;
}

export function useKeptJson<Value>(name: string) {
  const [json] = useKept(name);
  return [useMemo(() => parseKept<Value>(json), [json]), (next?: Value) => keepJson(name, next)] as const;
}

/** What follows the prefix in each name that has it. */
export function useKeptNames(prefix: string) {
  const names = useSyncExternalStore(keptChanges.subscribe, () =>
    keptNames()
      .filter((name) => name.startsWith(prefix))
      .sort()
      .join("\n"),
  );
  return names ? names.split("\n").map((name) => name.slice(prefix.length)) : [];
}
