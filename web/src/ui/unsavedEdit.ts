/** An edit of a record that others may change meanwhile. It stays in the tab until it is saved or discarded. */

import { useWorkspace } from "@/api/session";
import { keepJson, readKeptJson } from "@/api/tabStorage";
import { useKeptJson } from "./kept";

interface Edit<Fields> {
  /** The version that the edit began on, so that a save cannot overwrite a later one unseen. */
  version: number;
  /** Only the fields that the person has touched, so that a save leaves the others to whoever changed them. */
  changes: Partial<Fields>;
}

export function useUnsavedEdit<Fields extends object>(recordId: string, stored: Fields, storedVersion: number) {
  const name = `edit:${useWorkspace().id}:${recordId}`;
  const [edit] = useKeptJson<Edit<Fields>>(name);
  const { version, changes } = edit ?? { version: storedVersion, changes: {} };
  const write = (next: Partial<Edit<Fields>>) =>
    keepJson(name, { version, changes, ...readKeptJson<Edit<Fields>>(name), ...next });

  return {
    version,
    changes: changes as Partial<Fields>,
    values: { ...stored, ...changes },
    isDirty: !!edit,
    isOvertaken: storedVersion > version,
    change: (fields: Partial<Fields>) => write({ changes: { ...changes, ...fields } }),
    /** Records the version that the person's own save has made, which would otherwise look like someone else's. */
    markSaved: (saved: { version: number }) => write({ version: saved.version }),
    discard: () => keepJson(name, undefined),
  };
}
