/** Text that this tab keeps through a reload, for the one person who is signed in. */

import { Store } from "./store";

const OWNER = "owner";

/** What the browser had no room for. It lasts until the page is loaded anew. */
const overflow = new Map<string, string>();

/** Counts the changes, so that components can watch them. */
export const keptChanges = new Store(0);

export const readKept = (name: string) => overflow.get(name) ?? sessionStorage.getItem(name) ?? "";

/** Empty text is the same as none. */
export function keep(name: string, text: string) {
  overflow.delete(name);
  sessionStorage.removeItem(name);
  try {
    if (text) sessionStorage.setItem(name, text);
  } catch {
    overflow.set(name, text);
  }
  keptChanges.set(keptChanges.get() + 1);
}

export const parseKept = <Value>(json: string) => (json ? (JSON.parse(json) as Value) : undefined);
export const readKeptJson = <Value>(name: string) => parseKept<Value>(readKept(name));
export const keepJson = (name: string, value: unknown) => keep(name, value === undefined ? "" : JSON.stringify(value));

export const keptNames = () => [...Object.keys(sessionStorage), ...overflow.keys()];

export function dropAllKept() {
  overflow.clear();
  sessionStorage.clear();
}

/** Whether someone has been signed in here, and has not signed out. */
export const hasOwner = () => !!readKept(OWNER);

/** Gives the tab to this person, and drops what anyone else has left in it. Returns whether it changed hands. */
export function claimTab(userId: string) {
  const last = readKept(OWNER);
  if (last === userId) return false;
  if (last) dropAllKept();
  keep(OWNER, userId);
  return !!last;
}
