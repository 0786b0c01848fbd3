/** Rules for editing what a repository's commands are given. */

import type { Repo } from "@/api/types";
import { nonBlankLines } from "@/ui/lines";

export type SecretLists = Pick<Repo, "secrets" | "command_secrets">;

/** Which of a repository's commands get a secret. */
export const REACHES = ["none", "setup", "commands"] as const;
export type Reach = (typeof REACHES)[number];

export function reachOf(lists: SecretLists, name: string): Reach {
  if (lists.command_secrets.includes(name)) return "commands";
  return lists.secrets.includes(name) ? "setup" : "none";
}

export function withReach(lists: SecretLists, name: string, reach: Reach): SecretLists {
  const edited = (names: string[], isIn: boolean) => [...names.filter((it) => it !== name), ...(isIn ? [name] : [])];
  return {
    secrets: edited(lists.secrets, reach === "setup"),
    command_secrets: edited(lists.command_secrets, reach === "commands"),
  };
}

/** The lines that are not blank, each once. */
export const linesOf = (text: string) => [...new Set(nonBlankLines(text))];

function splitPort(host: string) {
  const [, name = host, port] = /^(.*):(\d+)$/.exec(host) ?? [];
  return { name: name.toLowerCase(), port };
}

/** Whether an allowed host already lets commands reach `host`, by the same rule as the server's. */
export function covers(allowed: string, host: string) {
  const [pattern, { name, port }] = [splitPort(allowed), splitPort(host)];
  const hasName = pattern.name.startsWith("*.") ? name.endsWith(pattern.name.slice(1)) : name === pattern.name;
  return hasName && (pattern.port === undefined || pattern.port === port);
}
