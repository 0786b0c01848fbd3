/** One test's own workspace, which it sets up and checks through the public API. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Body, Mode, Operation, Reply, Schemas, ServerOperation } from "@/api/types";
import type { Server } from "./server";

export const ALL_SCOPES: Schemas["Scope"][] = ["read", "write", "approve", "admin"];

async function post<Name extends Operation>(server: Server, prefix: string, name: Name, body: Body<Name>) {
  const response = await fetch(`${server.url}/api/v1/${prefix}${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${server.adminToken}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
  return (await response.json()) as Reply<Name>;
}

export const step = (key: string, ...dependsOn: string[]): Schemas["Node"] => ({
  key,
  title: `Build ${key}`,
  description: `Write the file ${key}.txt`,
  dependsOn,
});

/** The key of the step that a prompt is for, if it was made by `step`. */
export const stepOf = (prompt: string) => /Write the file (\w+)\.txt/.exec(prompt)?.[1];

export const promptNode = (key: string, ...dependsOn: string[]): Schemas["PipelineNode"] & { type: "promptAgent" } => ({
  key,
  type: "promptAgent",
  dependsOn,
  config: { agentId: "Engineer", prompt: `Do ${key}` },
});

export class Workspace {
  private constructor(
    readonly server: Server,
    readonly id: string,
  ) {}

  static async create(server: Server, name = "Payments") {
    return new Workspace(server, (await post(server, "", "workspace.create", { name })).id);
  }

  url = (path = "") => `${this.server.url}/workspaces/${this.id}${path}`;

  call = <Name extends Operation>(name: Name, body: Body<Name>) =>
    post(this.server, `workspaces/${this.id}/`, name, body);

  callServer = <Name extends ServerOperation>(name: Name, body: Body<Name>) => post(this.server, "", name, body);

  /** The status with which a token is answered here. */
  async statusFor(token: string) {
    const request = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: "{}" };
    return (await fetch(`${this.server.url}/api/v1/workspaces/${this.id}/agent.list`, request)).status;
  }

  async token(role: Schemas["Role"], scopes = ALL_SCOPES) {
    const { user_id } = await this.call("member.add", { name: `Team ${role}`, role });
    return this.call("token.create", { user_id, scopes });
  }

  /** A git repository on disk that the workspace does not know yet. */
  checkout() {
    const folder = mkdtempSync(join(this.server.folder, "repo-"));
    writeFileSync(join(folder, "greeting.txt"), "Helo\nworld\n");
    git(folder, "init", "--initial-branch=main");
    git(folder, "add", ".");
    git(folder, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Start");
    return folder;
  }

  private async agent(adapter?: Schemas["Adapter"]) {
    const [existing] = (await this.call("agent.list", {})).items;
    return existing ?? this.call("agent.create", { name: "Engineer", adapter });
  }

  async space(mode: Mode = "agent", options: { repo?: boolean; title?: string; adapter?: Schemas["Adapter"] } = {}) {
    const agent = await this.agent(options.adapter);
    const repo_ids = options.repo ? [(await this.call("repo.add", { name: "app", url: this.checkout() })).id] : [];
    const space = await this.call("space.create", { agent_id: agent.id, mode, repo_ids, title: options.title });
    return { ...space, url: this.url(`/spaces/${space.id}`) };
  }

  async plan(nodes: Schemas["Node"][], options: { repo?: boolean } = {}) {
    const space = await this.space("plan", options);
    const plan = await this.call("plan.submit", { space_id: space.id, goal: "Greet in two languages", nodes });
    return { ...plan, spaceUrl: space.url, url: `${space.url}/plans/${plan.id}` };
  }

  async pipeline(nodes: Schemas["PipelineNode"][], name = "Nightly review") {
    await this.agent();
    const pipeline = await this.call("pipeline.save", { name, nodes });
    return { ...pipeline, url: this.url(`/pipelines/${pipeline.id}`) };
  }

  /** Sends a message, and waits until its run has ended or needs a person. */
  async turn(spaceId: string, text: string) {
    const { run_id } = await this.call("space.send", { space_id: spaceId, text });
    const status = async () => (await this.call("run.get", { run_id: run_id! })).status;
    await expect.poll(status).not.toMatch(/queued|running/);
  }
}

export const git = (folder: string, ...args: string[]) =>
  execFileSync("git", args, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder }, encoding: "utf8" });
