/** Triggers and channels, set up through the API. */

import { expect } from "@playwright/test";
import type { Schemas } from "@/api/types";
import type { Endpoint } from "./endpoint";
import { postSigned } from "./webhooks";
import type { Workspace } from "./workspace";

const HOOK_KEY = "dummy-hook-key";

/** A trigger that a webhook sets off, with the way to send one. */
export async function webhookTrigger(w: Workspace, starts: Schemas["Launch"]) {
  await w.call("secret.set", { name: "TRACKER_KEY", value: HOOK_KEY });
  const trigger = await w.call("trigger.save", {
    name: "Tracker",
    on: { kind: "webhook", secret: "TRACKER_KEY" },
    starts,
  });
  const fire = async (ticket: { title: string; body?: string; url?: string }) =>
    expect(await postSigned(w.server.url + trigger.webhook_path, HOOK_KEY, ticket)).toBe(202);
  return { ...trigger, url: w.url(`/settings/triggers/${trigger.id}`), fire };
}

export async function slackChannel(w: Workspace, endpoint: Endpoint, topics?: Schemas["ChannelTopic"][]) {
  await w.call("secret.set", { name: "SLACK_URL", value: `${endpoint.url}/slack` });
  const to = { kind: "slack", secret: "SLACK_URL" } as const;
  const channel = await w.call("channel.save", { name: "Team chat", to, topics });
  return { ...channel, url: w.url(`/settings/notifications/${channel.id}`) };
}

/** A schedule, a trigger that has fired, a channel with a dead letter, and an MCP server with a tool that has changed. */
export async function furnishOutside(w: Workspace, endpoint: Endpoint) {
  const { agent_id } = (await w.call("space.list", {})).items.at(-1)!;
  await w.call("trigger.save", {
    name: "Yearly upgrades",
    on: { kind: "schedule", cron: "0 9 1 7 *", time_zone: "Asia/Karachi" },
    starts: { kind: "plan", agent_id, prompt: "Plan the upgrade of our dependencies." },
  });
  const trigger = await webhookTrigger(w, { kind: "plan", agent_id });
  const body = "A refund is a cent short.\n" + "  at round (refund.js:12)\n".repeat(20);
  await trigger.fire({ title: "Refunds are rounded down", body, url: "https://tracker.example/PAY-7" });

  await w.call("mcp_server.save", { name: "tracker", url: `${endpoint.url}/mcp`, tools: { find_ticket: "read" } });
  endpoint.tracker.tools.find_ticket = "Reads a ticket, with its comments";
  await w.call("mcp_server.refresh", { name: "tracker" });

  endpoint.status = 404;
  const channel = await slackChannel(w, endpoint, ["merged"]);
  await w.call("channel.test", { channel_id: channel.id });
  return { trigger: trigger.url, channel: channel.url };
}
