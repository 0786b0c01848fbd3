/** Saves a workspace's settings without erasing what another admin has saved. */

import { useChange } from "./change";
import { ApiError, read, write } from "./client";
import { type Change, type Clash, rebase } from "./rebase";
import { useWorkspace } from "./session";
import type { Settings } from "./types";

const SAVE_ATTEMPTS = 5;

export interface Edit {
  /** The settings as the person saw them. */
  seen: Settings;
  /** Only the fields that they have changed. */
  change: Change;
  /** The latest that this page has read, if `seen` may be older. */
  current?: Settings;
}

/** Another admin has changed the same thing, and nothing was saved. */
export class Conflict extends ApiError {
  constructor(
    readonly current: Settings,
    readonly clashes: Clash[],
  ) {
    super(409, "stale_revision");
  }
}

async function save(workspaceId: string, { seen, change, current = seen }: Edit) {
  for (let attempt = 1; ; attempt++) {
    const rebased = rebase(seen, change, current);
    if (rebased.clashes.length > 0) throw new Conflict(current, rebased.clashes);
    try {
      return await write(workspaceId, "workspace.configure", { ...rebased.change, version: current.version });
    } catch (error) {
      const isStale = error instanceof ApiError && error.code === "stale_revision";
      if (!isStale || attempt === SAVE_ATTEMPTS) throw error;
    }
    current = await read(workspaceId, "workspace.settings", {});
  }
}

/** Edits reach the server in the order in which they were made. Each is pending until the settings are read again. */
export function useConfigure({ onStart, onError }: { onStart?: () => void; onError?: (error: Error) => void } = {}) {
  const workspaceId = useWorkspace().id;
  return useChange("workspace.configure", {
    mutationFn: (edit: Edit) => save(workspaceId, edit),
    scope: { id: "settings" },
    onMutate: onStart,
    onError: (error) => onError?.(error),
  });
}
