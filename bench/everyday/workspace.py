"""A workspace as a team has it after some months, or a multiple of that."""

import asyncio
from dataclasses import dataclass

from gateway import Json
from harness import plans
from harness.api import Workspace
from harness.sources import facts, prose
from harness.sse import Reader, converse
from harness.stack import Stack
from harness.workloads import fan

USUAL = {
    "conversations": 200,
    "turns": 20,
    "questions": 10,
    "members": 20,
    "agents": 10,
    "facts": 2000,
    "policies": 20,
    "files": 500,
    "steps": 20,
    "nodes": 10,
    "log_lines": 20_000,
}


@dataclass
class Filled:
    stack: Stack
    workspace: Workspace
    size: dict[str, int]
    repo: str = ""
    long_space: str = ""
    plan_space: str = ""
    plan: str = ""
    revised_plan: str = ""
    pipeline: str = ""
    pipeline_run: str = ""
    fact: str = ""

    def steps(self, script: str = "") -> list[Json]:
        return plans.nodes_of(fan(self.size["steps"] - 2), script)

    def nodes(self) -> list[Json]:
        config = {"agentId": self.workspace.agent_id, "prompt": "Hello"}
        return [
            {"key": f"n{n}", "type": "promptAgent", "config": config}
            for n in range(self.size["nodes"])
        ]

    async def run_plan(self) -> tuple[str, str]:
        """Each step writes a file. Gives the ids of the conversation and of the plan."""
        space = await self.workspace.space(self.repo)
        plan = await plans.Plan.submit(self.workspace, space, self.steps("write"))
        await plan.run()
        plan.reader.close()
        return space, plan.proposal["plan_id"]

    async def run_pipeline(self) -> str:
        run = await self.workspace.call("pipeline.start", pipeline_id=self.pipeline)
        while run["status"] == "running":
            await asyncio.sleep(0.005)
            run = await self.workspace.call("pipeline_run.get", pipeline_run_id=run["id"])
        return str(run["id"])


async def fill(stack: Stack, times: int) -> Filled:
    workspace, size = await stack.api.workspace(), {k: n * times for k, n in USUAL.items()}
    filled, call = Filled(stack, workspace, size), workspace.call
    await fill_memory(filled)
    for n in range(size["members"]):
        await workspace.viewer_token(f"Viewer {n}")
    for n in range(size["agents"]):
        await call("agent.create", name=f"Agent {n}")
    for batch in range(0, size["conversations"], 20):
        texts = [prose(batch + n, 200) for n in range(20)]
        await asyncio.gather(*[converse(workspace, await workspace.space(), [it]) for it in texts])
    for _ in range(size["questions"]):
        await leave_a_question(workspace)

    url = stack.repository("app", size["files"])
    filled.repo = (await call("repo.add", name="app", url=url))["id"]
    filled.plan_space, filled.plan = await filled.run_plan()
    filled.long_space = await workspace.space(filled.repo)
    await converse(workspace, filled.long_space, [prose(n, 200) for n in range(size["turns"])])
    draft = {"space_id": await workspace.space(), "goal": "First", "nodes": filled.steps()}
    filled.revised_plan = (await call("plan.submit", **draft))["id"]
    await call("plan.revise", plan_id=filled.revised_plan, revision=1, nodes=filled.steps("write"))
    filled.pipeline = (await call("pipeline.save", name="Wide", nodes=filled.nodes()))["id"]
    filled.pipeline_run = await filled.run_pipeline()
    stack.sql("ANALYZE")
    return filled


async def fill_memory(filled: Filled) -> None:
    call = filled.workspace.call
    for start in range(0, filled.size["facts"], 500):
        await call("memory_fact.import", facts=facts(range(start, start + 500)))
    filled.fact = (await call("memory_fact.list", limit=1))["items"][0]["id"]
    policies = [
        {"number": n + 1, "record": {"type": "policy", "domain": "code", "rule": prose(n, 80)}}
        for n in range(filled.size["policies"])
    ]
    await call("memory_import.commit", **await call("memory_import.stage", lines=policies))


async def leave_a_question(workspace: Workspace) -> Json:
    space, asking = await workspace.space(), Reader("approval_opened")
    await asking.open(workspace, space)
    await workspace.call("space.send", space_id=space, text="script=questions name=1")
    opened = await asking.next()
    asking.close()
    return opened
