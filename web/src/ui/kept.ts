/** Text that this tab keeps through a reload and a visit to another page. Signing out drops it all. */

import { useSyncExternalStore } from "react";
import { Store } from "@/api/store";

const changes = new Store(0);

export const readKept = (name: string) => sessionStorage.getItem(name) ?? "";

/** Empty text is the same as none. */
export function keep(name: string, text: string) {
  if (text) sessionStorage.setItem(name, text);
  else sessionStorage.removeItem(name);
  changes.set(changes.get() + 1);
}

export function useKept(name: string) {
  const text = useSyncExternalStore(changes.subscribe, () => readKept(name));
  return [text, (next: string) => keep(name, next)] as const;
}

/** What follows the prefix in each name that has it. */
export function useKeptNames(prefix: string) {
  const names = useSyncExternalStore(changes.subscribe, () =>
    Object.keys(sessionStorage)
      .filter((name) => name.startsWith(prefix))
      .sort()
      .join("\n"),
  );
  return names ? names.split("\n").map((name) => name.slice(prefix.length)) : [];
}
