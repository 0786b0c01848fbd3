/** What each change and each event puts out of date. An operation or an event that is missing here does not compile. */

import type { Logged, Operation } from "./types";

type Reads = readonly Operation[];

const PLAN: Reads = ["plan.get", "plan.list"];
const REQUESTS: Reads = ["approval.list", "approval.get"];
const SPACE: Reads = ["space.get", "space.list"];
const WORK: Reads = [...PLAN, ...REQUESTS, ...SPACE, "run.active"];
const PEOPLE: Reads = ["member.list", "group.list", "token.list", "workspace.list"];
const FLEET: Reads = ["runner.list", "server.runs", "server.diagnostics", "workspace.settings"];
const CHANNELS: Reads = ["channel.list", "notification.list"];
const PIPELINES: Reads = ["pipeline.get", "pipeline.list"];
const PIPELINE_RUNS: Reads = ["pipeline_run.get", "pipeline_run.list", "space.list"];
const MCP: Reads = ["mcp_server.list", "mcp_server.tools", "secret.list"];
const GRANTS: Reads = ["memory_access_grant.list"];

/** What changes with memory's version. A plan lists the checks of the policies that it calls for. */
export const FROM_MEMORY: Reads = [
  "memory_fact.get",
  "memory_fact.list",
  "memory_policy.list",
  "memory_domain.list",
  "memory_topic.list",
  "plan.get",
];
const MEMORY: Reads = [...FROM_MEMORY, "memory.status", "memory.recall"];

export const AFTER_OPERATION: Record<Operation, Reads | "changes nothing"> = {
  "agent.create": ["agent.list"],
  "agent.list": "changes nothing",
  "agent.remove": ["agent.list", "team.list", "mcp_server.list"],
  "agent.update": ["agent.list"],
  "agent_notes.get": "changes nothing",
  "agent_notes.set": ["agent_notes.get"],
  "approval.answer": WORK,
  "approval.decide": [...WORK, ...MEMORY],
  "approval.get": "changes nothing",
  "approval.list": "changes nothing",
  "attachment.delete": [],
  "attachment.list": "changes nothing",
  "audit.list": "changes nothing",
  "channel.delete": [...CHANNELS, "secret.list"],
  "channel.list": "changes nothing",
  "channel.save": [...CHANNELS, "secret.list"],
  "channel.test": CHANNELS,
  "group.list": "changes nothing",
  "group.remove": PEOPLE,
  "group.set": PEOPLE,
  "mcp_server.delete": MCP,
  "mcp_server.list": "changes nothing",
  "mcp_server.refresh": MCP,
  "mcp_server.save": MCP,
  "mcp_server.tools": "changes nothing",
  "meeting.record": MEMORY,
  "member.add": PEOPLE,
  "member.list": "changes nothing",
  "member.remove": PEOPLE,
  "member.update": PEOPLE,
  "memory.export": "changes nothing",
  "memory.install": MEMORY,
  "memory.recall": "changes nothing",
  "memory.status": "changes nothing",
  "memory_access_grant.delete": GRANTS,
  "memory_access_grant.list": "changes nothing",
  "memory_access_grant.upsert": GRANTS,
  "memory_domain.list": "changes nothing",
  "memory_fact.delete": MEMORY,
  "memory_fact.get": "changes nothing",
  "memory_fact.import": MEMORY,
  "memory_fact.list": "changes nothing",
  "memory_fact.restore": MEMORY,
  "memory_fact.search": "changes nothing",
  "memory_fact.update": MEMORY,
  "memory_import.commit": [...MEMORY, ...GRANTS],
  "memory_import.stage": [],
  "memory_policy.delete": [...MEMORY, ...REQUESTS],
  "memory_policy.list": "changes nothing",
  "memory_policy.update": [...MEMORY, ...REQUESTS],
  "memory_topic.list": "changes nothing",
  "notification.list": "changes nothing",
  "notification.retry": CHANNELS,
  "person.get": "changes nothing",
  "pipeline.configure_node": PIPELINES,
  "pipeline.delete": [...PIPELINES, ...PIPELINE_RUNS],
  "pipeline.get": "changes nothing",
  "pipeline.list": "changes nothing",
  "pipeline.save": PIPELINES,
  "pipeline.start": [...PIPELINES, ...PIPELINE_RUNS],
  "pipeline_run.cancel": PIPELINE_RUNS,
  "pipeline_run.get": "changes nothing",
  "pipeline_run.list": "changes nothing",
  "pipeline_run.retry": PIPELINE_RUNS,
  "plan.amend": WORK,
  "plan.approve": WORK,
  "plan.cancel": WORK,
  "plan.compare": "changes nothing",
  "plan.diff": "changes nothing",
  "plan.estimate": "changes nothing",
  "plan.facts": "changes nothing",
  "plan.get": "changes nothing",
  "plan.list": "changes nothing",
  "plan.reject": WORK,
  "plan.revise": WORK,
  "plan.set_cap": WORK,
  "plan.submit": WORK,
  "pull_request.list": "changes nothing",
  "repo.add": ["repo.list", "secret.list"],
  "repo.list": "changes nothing",
  "repo.remove": ["repo.list", "secret.list", ...MEMORY],
  "repo.update": ["repo.list", "secret.list"],
  "run.active": "changes nothing",
  "run.diff": "changes nothing",
  "run.dispatch": ["space.list", "run.active"],
  "run.get": "changes nothing",
  "run.steer": [],
  "run.stop": ["run.get", "run.active"],
  "runner.cordon": FLEET,
  "runner.drain": FLEET,
  "runner.list": "changes nothing",
  "runner.uncordon": FLEET,
  "secret.delete": ["secret.list", "repo.list"],
  "secret.list": "changes nothing",
  "secret.set": ["secret.list", "repo.list"],
  "server.audit": "changes nothing",
  "server.diagnostics": "changes nothing",
  "server.pause": FLEET,
  "server.runs": "changes nothing",
  "server.set_quota": FLEET,
  "space.create": ["space.list"],
  "space.delete": ["space.list", "plan.list", "pull_request.list", ...REQUESTS, ...MEMORY],
  "space.events": "changes nothing",
  "space.get": "changes nothing",
  "space.list": "changes nothing",
  "space.send": SPACE,
  "space.set_mode": SPACE,
  "space.state": "changes nothing",
  "space.update": SPACE,
  "team.delete": ["team.list"],
  "team.list": "changes nothing",
  "team.save": ["team.list"],
  "ticket.retry": WORK,
  "ticket.skip": WORK,
  "token.create": ["token.list"],
  "token.list": "changes nothing",
  "token.revoke": ["token.list"],
  "trigger.delete": ["trigger.list", "secret.list"],
  "trigger.firings": "changes nothing",
  "trigger.list": "changes nothing",
  "trigger.save": ["trigger.list", "secret.list"],
  "workspace.configure": ["workspace.settings", "workspace.spending"],
  "workspace.create": ["workspace.list"],
  "workspace.delete": ["workspace.list"],
  "workspace.events": "changes nothing",
  "workspace.list": "changes nothing",
  "workspace.settings": "changes nothing",
  "workspace.spending": "changes nothing",
  "workspace.update": ["workspace.list"],
};

interface Outdated {
  /** What is read about the event's own conversation, while that is open. */
  own?: Reads;
  /** The lists that cover the whole workspace. */
  lists?: Reads;
}

const ACTIVITY: Reads = ["space.list", "run.active"];

export const AFTER_EVENT: Record<Logged["type"], Outdated> = {
  agent_message: {},
  approval_opened: { lists: ACTIVITY },
  approval_settled: { lists: ACTIVITY },
  delegated: { lists: ACTIVITY },
  evidence_changed: { own: ["plan.get"] },
  facts_given: { own: ["plan.facts"] },
  log_expired: { own: ["space.get", "attachment.list"], lists: ["plan.list"] },
  mode_changed: { own: ["space.get"], lists: ["space.list"] },
  notice: {},
  outside_message: { lists: ACTIVITY },
  plan_changed: { own: ["plan.get", "plan.facts", "plan.diff", "space.get"], lists: [...ACTIVITY, "plan.list"] },
  pull_request_changed: { own: ["plan.get", "run.get"], lists: ["pull_request.list"] },
  repair_asked: { lists: ACTIVITY },
  run_finished: { own: ["plan.get"], lists: [...ACTIVITY, "plan.list", "workspace.spending"] },
  run_requeued: { own: ["run.active"], lists: ACTIVITY },
  run_started: { own: ["plan.get", "run.get"], lists: ACTIVITY },
  run_steered: {},
  // A turn on a pull request pauses at its plan's cap, and goes on, with no change of the plan's status.
  run_waiting: { own: ["plan.get", "run.active"], lists: ACTIVITY },
  space_changed: { own: ["space.get"], lists: ["space.list"] },
  steer_heard: {},
  step_asked: { own: ["plan.get"], lists: ACTIVITY },
  step_changed: { own: ["plan.get", "plan.diff"], lists: ["plan.list"] },
  todos_changed: {},
  tool_call: {},
  tool_result: {},
  user_message: { own: ["attachment.list"], lists: ACTIVITY },
};

/** A later release may add types of event, and those put nothing out of date that this page shows. */
export const outdatedBy = (events: Pick<Logged, "type">[], part: keyof Outdated) =>
  events.flatMap(({ type }) => (AFTER_EVENT[type] as Outdated | undefined)?.[part] ?? []);

export const ALL_LISTS = [...new Set(Object.values(AFTER_EVENT).flatMap((it) => it.lists ?? []))];
