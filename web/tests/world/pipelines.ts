import { expect } from "@playwright/test";
import type { Schemas } from "@/api/types";
import { act, call, type Model } from "./model";
import { step, type Workspace } from "./workspace";

const NODES: Schemas["PipelineNode"][] = [
  {
    key: "open",
    type: "messaging.createSpace",
    config: { agentId: "Engineer", title: "{{input.title}}", repoIds: ["app"], extras: { mode: "plan" } },
  },
  {
    key: "plan",
    type: "promptAgent",
    dependsOn: ["open"],
    config: { agentId: "Engineer", spaceId: "{{open.space_id}}", prompt: "Plan this ticket:\n{{input.ticket}}" },
  },
  {
    key: "review",
    type: "team.dispatch",
    dependsOn: ["open"],
    config: {
      teamId: "Reviewers",
      prompt: "List the risks of this ticket:\n{{input.ticket}}",
      extras: { mode: "review" },
    },
  },
  {
    key: "record",
    type: "meeting.addDecisions",
    dependsOn: ["plan", "review"],
    config: { meetingId: "{{open.space_id}}", title: "{{input.title}}", decisions: "{{review.outputs.0.message}}" },
  },
];

/** A team, and a pipeline with every type of node that has failed once and completed once. It needs an agent and a repository. */
export async function fillPipelines(w: Workspace, model: Model) {
  const security = await w.call("agent.create", { name: "Security reviewer" });
  const tests = await w.call("agent.create", { name: "Test reviewer" });
  await w.call("team.save", { name: "Reviewers", leader_id: security.id, member_ids: [tests.id] });
  const pipeline = await w.pipeline(NODES, "Ticket to plan");

  const run = async (title: string, ticket: string, ending: Schemas["PipelineStatus"]) => {
    const { id } = await w.call("pipeline.start", { pipeline_id: pipeline.id, input: { title, ticket } });
    await expect.poll(() => w.call("pipeline_run.get", { pipeline_run_id: id })).toMatchObject({ status: ending });
    return w.url(`/pipelines/runs/${id}`);
  };
  const risks = ["- A refund is rounded once, on its total\n- Old receipts are never reissued"];
  model.script = ({ prompt }) => (prompt.includes("risks") ? risks : [{ refuse: "The prompt is too long" }]);
  const failedRun = await run("Tax on gift cards", "Gift cards are taxed twice.", "failed");
  const plan = act([call("submit_plan", { goal: "Refunds round as sales do", nodes: [step("rounding")] })]);
  model.script = (ask) => (ask.prompt.includes("risks") ? risks : plan(ask));
  const pipelineRun = await run("Rounding of refunds", "A refund of three items is one paisa short.", "completed");
  return { pipeline: pipeline.url, pipelineRun, failedRun };
}
