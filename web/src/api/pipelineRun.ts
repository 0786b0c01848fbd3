/** A run of a pipeline as a hook, kept current. */

import { useEffect, useState } from "react";
import { read } from "./client";
import { useRead } from "./hooks";
import { useWorkspace } from "./session";
import { follow } from "./stream";
import type { PipelineRun } from "./types";

/** It is read once, so that a wrong address shows as that and not as a lost connection. Then each frame replaces it. */
export function usePipelineRun(runId: string) {
  const workspaceId = useWorkspace().id;
  const { data, error, refetch } = useRead("pipeline_run.get", { pipeline_run_id: runId });
  const [streamed, setStreamed] = useState<PipelineRun>();
  const run = streamed ?? data;
  // One that has failed can be retried.
  const canChange = run?.status === "running" || run?.status === "failed";

  useEffect(() => {
    if (!canChange) return;
    const stop = new AbortController();
    void follow<PipelineRun>({
      path: () => `workspaces/${workspaceId}/pipeline_runs/${encodeURIComponent(runId)}/events`,
      poll: async () => [await read(workspaceId, "pipeline_run.get", { pipeline_run_id: runId }, stop.signal)],
      onFrames: (frames) => setStreamed(frames.at(-1)),
      signal: stop.signal,
    });
    return () => stop.abort();
  }, [workspaceId, runId, canChange]);

  return { data: run, error, refetch };
}
