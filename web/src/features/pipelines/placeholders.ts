/** What the text in a node's config may refer to. */

import { replaceNode } from "@/ui/flow/edits";
import type { Config, DraftNode } from "./draft";

/** The source that is a run's input. No node may have it as its key. */
export const INPUT = "input";

/** As the server reads them: a source and then fields, in any script. `\{{` is two braces, and no placeholder. */
const PATTERN = /\\\{\{|\{\{\s*([\p{L}\p{M}\p{Nd}_-]+)((?:\.[\p{L}\p{M}\p{Nd}_-]+)*)\s*\}\}/gu;

const REPLY = ["message", "outcome", "plan", "plan_id", "revision", "agent_id", "space_id", "run_id"];

function outputFields({ type, config }: DraftNode) {
  switch (type) {
    case "messaging.createSpace":
      return ["space_id"];
    case "promptAgent":
      return REPLY;
    case "team.dispatch":
      return config.dispatchMode === "manager" ? REPLY : ["outputs", "outputs.0.message"];
    case "meeting.addDecisions":
      return ["fact_ids"];
  }
}

/** The nearest first. A draft may have a cycle. */
function ancestorsOf(nodes: DraftNode[], node: DraftNode) {
  const keys = new Set(node.dependsOn);
  const named = (key: string) => nodes.find((it) => it.key === key);
  for (const key of keys) named(key)?.dependsOn.forEach((it) => keys.add(it));
  keys.delete(node.key);
  return [...keys].flatMap((key) => named(key) ?? []);
}

/** What a run has to be given, such as `ticket` or `ticket.title`. A value that has fields is given by its fields. */
export function inputsOf(nodes: DraftNode[]) {
  const found = nodes
    .flatMap((it) => Object.values(it.config).flat())
    .flatMap((it) => [...(it ?? "").matchAll(PATTERN)]);
  const paths = [
    ...new Set(found.flatMap(([, source, fields]) => (source === INPUT && fields ? fields.slice(1) : []))),
  ];
  return paths.filter((path) => !paths.some((it) => it.startsWith(`${path}.`)));
}

/** A run's input, from a text for each path that `inputsOf` gave. */
export function inputFrom(texts: [path: string, text: string][]): Record<string, unknown> {
  const names = new Set(texts.map(([path]) => path.split(".")[0]!));
  const valueOf = (name: string) =>
    texts.find(([path]) => path === name)?.[1] ??
    inputFrom(
      texts.flatMap(([path, text]) => (path.startsWith(`${name}.`) ? [[path.slice(name.length + 1), text]] : [])),
    );
  return Object.fromEntries([...names].map((name) => [name, valueOf(name)]));
}

/** The inputs that the template already uses, and each field of each ancestor's output. */
export const placeholdersFor = (nodes: DraftNode[], node: DraftNode) => [
  ...inputsOf(nodes).map((path) => `{{${INPUT}.${path}}}`),
  ...ancestorsOf(nodes, node).flatMap((it) => outputFields(it).map((field) => `{{${it.key}.${field}}}`)),
];

/** Dependencies and placeholders follow the node to its new key. `extras` holds no placeholders. */
export function renameNode(nodes: DraftNode[], index: number, key: string) {
  const node = nodes[index]!;
  return replaceNode(nodes, index, { ...node, key }).map((it) => ({
    ...it,
    config: withSource(it.config, node.key, key),
  }));
}

/** The same config, with the placeholders of one node pointed at its new key. */
function withSource(config: Config, from: string, to: string): Config {
  const follow = (text: string) =>
    text.replace(PATTERN, (all, source) => (source === from ? all.replace(from, to) : all));
  return Object.fromEntries(
    Object.entries(config).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map(follow) : value && follow(value),
    ]),
  );
}
