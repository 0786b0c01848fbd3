/** Edits that have not been saved. They outlast a visit to another page and a reload, and closing the tab asks first. */

import { useEffect, useState } from "react";
import { useWorkspace } from "@/api/session";
import type { Draft } from "./draft";

const opened = new Set<string>();

window.addEventListener("beforeunload", (event) => {
  if ([...opened].some((name) => sessionStorage.getItem(name))) event.preventDefault();
});

const nameOf = (workspaceId: string, pipelineId = "new") => `pipeline:${workspaceId}:${pipelineId}`;

/** Without an id, these are about the pipeline that is not saved at all. */
export function useHasUnsaved() {
  const workspaceId = useWorkspace().id;
  return (pipelineId?: string) => sessionStorage.getItem(nameOf(workspaceId, pipelineId)) !== null;
}

export function useUnsaved(pipelineId?: string) {
  const name = nameOf(useWorkspace().id, pipelineId);
  const [draft, setDraft] = useState(() => JSON.parse(sessionStorage.getItem(name) ?? "null") as Draft | null);
  useEffect(() => void opened.add(name), [name]);
  const keep = (next: Draft | null) => {
    setDraft(next);
    if (next) sessionStorage.setItem(name, JSON.stringify(next));
    else sessionStorage.removeItem(name);
  };
  return [draft, keep] as const;
}
