/** A template while it is edited. These are plain rules, with no I/O. The server checks the result when it is saved. */

import type { Pipeline, Schemas } from "@/api/types";
import { KINDS, type NodeType } from "./kinds";

/** The fields of every type of node, of which a node has its own. */
export type Config = Partial<
  Omit<
    Schemas["CreateSpaceConfig"] & Schemas["PromptAgentConfig"] & Schemas["DispatchTeamConfig"],
    "extras" | "title"
  > &
    Omit<Schemas["AddDecisionsConfig"], "extras">
>;

export type Extra = [name: string, value: unknown];

export interface DraftNode {
  key: string;
  type: NodeType;
  dependsOn: string[];
  config: Config;
  /** Rows and not an object, because a name is empty or like another on the way to being typed. */
  extras: Extra[];
}

export interface Draft {
  name: string;
  /** The one that was edited, or 0 for a new pipeline. */
  version: number;
  nodes: DraftNode[];
}

export const NEW_DRAFT: Draft = { name: "", version: 0, nodes: [] };

export const draftOf = ({ name, version, nodes }: Pipeline): Draft => ({
  name,
  version,
  nodes: nodes.map(({ key, type, dependsOn = [], config: { extras = {}, ...config } }) => ({
    key,
    type,
    dependsOn,
    config: config as Config,
    extras: Object.entries(extras),
  })),
});

/** The nodes as they are saved, without the rows and lines that were left blank. */
export function templateOf(nodes: DraftNode[]) {
  return nodes.map(({ config, extras, ...node }) => ({
    ...node,
    config: {
      ...config,
      decisions: Array.isArray(config.decisions) ? config.decisions.filter((it) => it.trim()) : config.decisions,
      extras: Object.fromEntries(extras.filter(([name, value]) => name || value)),
    },
  })) as Schemas["PipelineNode"][];
}

/** A node that waits for `after`, and takes up from it what it can. */
export function newNode(nodes: DraftNode[], type: NodeType, after?: DraftNode): DraftNode {
  const { name } = KINDS[type];
  const isTaken = (key: string) => nodes.some((it) => it.key === key);
  let key: string = name;
  for (let number = 2; isTaken(key); number++) key = `${name}${number}`;
  return { key, type, dependsOn: after ? [after.key] : [], config: firstConfig(type, after), extras: [] };
}

function firstConfig(type: NodeType, after?: DraftNode): Config {
  switch (type) {
    case "messaging.createSpace":
      return { agentId: "" };
    case "promptAgent":
      return after?.type === "messaging.createSpace"
        ? { agentId: after.config.agentId, prompt: "", spaceId: `{{${after.key}.space_id}}` }
        : { agentId: "", prompt: "" };
    case "team.dispatch":
      return { teamId: "", prompt: "", dispatchMode: "allParallel" };
    case "meeting.addDecisions":
      return { meetingId: "", title: "", decisions: after?.type === "promptAgent" ? `{{${after.key}.message}}` : "" };
  }
}
