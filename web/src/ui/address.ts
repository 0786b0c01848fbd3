/** Addresses within a workspace, and the state that a view keeps in its own. */

import { useCallback } from "react";
import { useSearchParams } from "wouter";

export const workspacePath = (id: string) => `~/workspaces/${id}`;
export const spacePath = (id: string) => `/spaces/${id}`;
export const pipelinePath = (id: string) => `/pipelines/${id}`;
export const pipelineRunPath = (id: string) => `/pipelines/runs/${id}`;
export const triggerPath = (id: string) => `/settings/triggers/${id}`;
export const mcpServerPath = (name: string) => `/settings/mcp/${name}`;
export const channelPath = (id: string) => `/settings/notifications/${id}`;

/** A request that was made over MCP belongs to no space, and names one whose digits are all zeros. */
export const isNoSpace = (id: string) => /^[a-z]+_0+$/.test(id);

/** Whether an address from outside is safe to link to. */
export const isWebUrl = (url?: string | null): url is string => /^https?:\/\//i.test(url ?? "");

export function planPath(spaceId: string, planId: string, step?: string) {
  const query = step === undefined ? "" : `?${new URLSearchParams({ step })}`;
  return `${spacePath(spaceId)}/plans/${planId}${query}`;
}

export const amendmentPath = (spaceId: string, planId: string) => `${planPath(spaceId, planId)}?view=amendment`;

/** What has changed between two revisions of a plan. */
export const changesPath = (spaceId: string, planId: string, from: number, to: number) =>
  `${planPath(spaceId, planId)}?view=revisions&from=${from}&to=${to}`;

/** State in the query string, so that a link or a reload shows the same thing. It adds nothing to the history. */
export function useParam(name: string) {
  const [params, setParams] = useSearchParams();
  const set = useCallback(
    (value: string | undefined) => {
      const next = new URLSearchParams(location.search);
      if (value) next.set(name, value);
      else next.delete(name);
      setParams(next, { replace: true });
    },
    [name, setParams],
  );
  return [params.get(name) ?? undefined, set] as const;
}

/** The same for one of a few words, of which the first is the default. */
export function useWordParam<Word extends string>(name: string, words: readonly [Word, ...Word[]]) {
  const [value, set] = useParam(name);
  const word = words.find((it) => it === value) ?? words[0];
  return [word, (next: Word) => set(next === words[0] ? undefined : next)] as const;
}
