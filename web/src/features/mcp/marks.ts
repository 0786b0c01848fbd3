/** What an admin has decided about a server's tools, as the request that saves it. These are plain rules. */

import type { McpServer, McpTool } from "@/api/types";

export type Mark = McpTool["mark"];

export interface Decision {
  mark: Mark;
  /** The digest of the definition that the admin had before them when they marked or approved it. */
  digest?: string;
}

/** By the tool's name. It is a list of pairs, since a server may call a tool `__proto__`. */
export type Decisions = [name: string, decision: Decision][];

export const decisionOn = (tool: McpTool, decisions: Decisions): Decision =>
  decisions.find(([name]) => name === tool.name)?.[1] ?? { mark: tool.mark, digest: tool.approved?.digest };

/** A decision about a definition that the server has since replaced counts for nothing. */
export const standing = (decisions: Decisions, tools: McpTool[]) =>
  decisions.filter(([name, { mark, digest }]) =>
    tools.some((it) => it.name === name && (!mark || digest === it.current?.digest || digest === it.approved?.digest)),
  );

/** A new mark approves the definition that is shown. Changing a mark leaves a changed definition waiting. */
export const marked = (tool: McpTool, { digest }: Decision, mark: Mark): Decision => ({
  mark,
  digest: (tool.mark ? digest : undefined) ?? tool.current?.digest,
});

/** Saving replaces every mark, so this has the untouched ones too, each with the digest that it was approved at. */
export function marksOf(tools: McpTool[], decisions: Decisions = []) {
  const used = tools.flatMap((tool) => {
    const { mark, digest } = decisionOn(tool, decisions);
    return mark ? [{ name: tool.name, mark, digest }] : [];
  });
  return {
    tools: Object.fromEntries(used.map(({ name, mark }) => [name, mark])),
    reviewed: Object.fromEntries(used.flatMap(({ name, digest }) => (digest ? [[name, digest]] : []))),
  };
}

export const settingsOf = ({ name, url, secret, secret_header, agent_ids, timeout_seconds }: McpServer) => ({
  name,
  url,
  secret,
  secret_header,
  agent_ids,
  timeout_seconds,
});
