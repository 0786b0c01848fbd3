import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Policy } from "@/api/types";
import { act, call, type Model } from "./model";
import { git, type Workspace } from "./workspace";

/** Four facts that stand, one that is superseded, and three policies, written as agents write them. */
export async function fillMemory(w: Workspace, model: Model, space: { id: string; repo_ids: string[] }) {
  const { ids } = await w.call("memory_fact.import", {
    facts: [
      { domain: "deploys", topic: "freeze", content: "Nothing is deployed on Mondays", confidence: 0.5 },
      { domain: "deploys", topic: "freeze", content: "Nothing is deployed on Fridays", confidence: 0.95 },
      { domain: "deploys", topic: "rollback", content: "A rollback takes four minutes", confidence: 0.62 },
      { domain: "testing", topic: "database", content: "The tests need Postgres 15", repo_id: space.repo_ids[0] },
      { domain: "زبان", topic: "ہندسے", content: "رسید پر رقم انگریزی ہندسوں میں لکھی جاتی ہے", confidence: 0.7 },
    ],
  });
  await w.call("memory_access_grant.upsert", { role: "general", domain: "*", permission: "write" });
  model.script = act([
    call("supersede_fact", { fact_id: ids[0], superseded_by: ids[1] }),
    call("propose_policy", { domain: "security", rule: "Never log a token" }),
    call("propose_policy", { domain: "security", rule: "Pin every dependency" }),
    call("propose_policy", { domain: "deploys", rule: "Migrate before deploying" }),
  ]);
  await w.turn(space.id, "Remember what you have learnt");
}

/** Changes the base branch of a repository on disk. A file whose text is null is removed. */
export function commitTo(folder: string, files: Record<string, string | null>) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), text);
  }
  git(folder, "add", ".");
  git(folder, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Change");
}

/** Two facts whose sources have since changed and gone, one whose source stands, and one about unmerged work. */
export async function fillCitedFacts(w: Workspace, model: Model, space: { id: string }) {
  const repo = (await w.call("repo.list", {})).items[0]!;
  commitTo(repo.url, { "rates.txt": "17\n", "ports.txt": "8080\n" });
  const cited = (topic: string, content: string, ...sources: string[]) => ({
    domain: "code",
    topic,
    content,
    sources,
    repo_id: repo.id,
  });
  await w.call("memory_fact.import", {
    facts: [
      cited("greeting", "The greeting has two lines", "greeting.txt", "ports.txt"),
      cited("tax", "Sales tax is 17 percent", "rates.txt"),
      cited("ports", "The server listens on 8080", "ports.txt"),
    ],
  });
  commitTo(repo.url, { "greeting.txt": "Hello\nworld\n", "rates.txt": null });
  const fact = { domain: "code", topic: "farewell", content: "A receipt ends with Bye", sources: ["bye.txt"] };
  model.script = act([call("write_file", { path: "bye.txt", content: "Bye\n" }), call("propose_fact", fact)]);
  await w.turn(space.id, "Add a farewell");
  await expect.poll(async () => (await w.call("memory_fact.list", { stale: true })).items).toHaveLength(2);
}

export const CHECKED_POLICY = {
  domain: "data",
  rule: "Never drop a table in a migration",
  paths: ["migrations/"],
  check: "! grep -rqi 'drop table' migrations",
};

/** Has an agent propose a policy with a check, whose activation then waits for a person. */
export async function proposeCheck(w: Workspace, model: Model, space: { id: string }, policy = CHECKED_POLICY) {
  await w.call("memory_access_grant.upsert", { role: "general", domain: policy.domain, permission: "write" });
  model.script = act([call("propose_policy", policy)]);
  await w.turn(space.id, "Make that a rule");
  return (await w.call("memory_policy.list", {})).items.find((it) => it.rule === policy.rule)!;
}

export async function activateCheck(w: Workspace, { id, version }: Policy) {
  await w.call("memory_policy.update", { policy_id: id, version, check_active: true });
}

/** Calls a memory tool as a person's own agent would, outside any conversation. */
export async function callOverMcp(w: Workspace, name: string, input: object) {
  const response = await fetch(`${w.server.url}/api/v1/workspaces/${w.id}/mcp`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${(await w.token("member")).token}`,
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  expect(response.ok, await response.text()).toBe(true);
}

export async function importPolicies(w: Workspace, policies: { domain: string; rule: string; source_url: string }[]) {
  const lines = policies.map((policy, at) => ({ number: at + 1, record: { type: "policy" as const, ...policy } }));
  const { import_id } = await w.call("memory_import.stage", { lines });
  await w.call("memory_import.commit", { import_id });
}
