/** Edits that have not been saved. They outlast a visit to another page and a reload, and closing the tab asks first. */

import { useEffect, useState } from "react";
import { useWorkspace } from "@/api/session";
import { keepJson, readKept, readKeptJson } from "@/api/tabStorage";
import type { Draft } from "./draft";

const opened = new Set<string>();

window.addEventListener("beforeunload", (event) => {
  if ([...opened].some((name) => readKept(name))) event.preventDefault();
});

const nameOf = (workspaceId: string, pipelineId = "new") => `pipeline:${workspaceId}:${pipelineId}`;

/** Without an id, these are about the pipeline that is not saved at all. */
export function useHasUnsaved() {
  const workspaceId = useWorkspace().id;
  return (pipelineId?: string) => !!readKept(nameOf(workspaceId, pipelineId));
}

export function useUnsaved(pipelineId?: string) {
  const name = nameOf(useWorkspace().id, pipelineId);
  const [draft, setDraft] = useState(() => readKeptJson<Draft>(name) ?? null);
  useEffect(() => void opened.add(name), [name]);
  const keep = (next: Draft | null) => {
    setDraft(next);
    keepJson(name, next ?? undefined);
  };
  return [draft, keep] as const;
}
