"""Runs plans on Naqsha: timed from `plan.approve` to the event that says they have completed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from gateway import Json
from harness.api import Workspace
from harness.processes import Sample
from harness.report import check
from harness.sse import Reader
from harness.stack import Stack
from harness.workloads import Shape, Workload
from mock.scripts import EXPECTED_TEXT, model_calls

GOAL = "Measure the engine"
# What submitting has set off in the background is not part of running.
SETTLING_SECONDS = 0.2


def nodes_of(shape: Shape, script: str = "") -> list[Json]:
    nodes = []
    for i, lane in enumerate(shape):
        previous: list[str] = []
        for j, stage in enumerate(lane):
            keys = [f"s{i}_{j}_{k}" for k in range(len(stage))]
            for key, sleep in zip(keys, stage, strict=True):
                orders = f"name={key} sleep={sleep}" + (f" script={script}" if script else "")
                nodes.append(
                    {"key": key, "title": key, "description": orders, "dependsOn": previous}
                )
            previous = keys
    return nodes


@dataclass(frozen=True)
class Plan:
    """One that is proposed, and whose space's stream is open and has caught up."""

    workspace: Workspace
    space_id: str
    proposal: Json
    reader: Reader

    @staticmethod
    async def submit(workspace: Workspace, space_id: str, nodes: list[Json]) -> "Plan":
        plan = await workspace.call("plan.submit", space_id=space_id, goal=GOAL, nodes=nodes)
        reader = Reader("plan_changed")
        await reader.open(workspace, space_id)
        while (event := await reader.next())["plan_id"] != plan["id"]:
            pass
        return Plan(workspace, space_id, event, reader)

    async def approve(self) -> None:
        revision = {field: self.proposal[field] for field in ("plan_id", "revision")}
        await self.workspace.api.send(self.workspace.path("plan.approve"), **revision)

    async def run(self) -> None:
        await self.approve()
        while (event := await self.reader.next())["status"] == "running":
            pass
        check(event["status"] == "completed", f"a plan did not complete: {event}")

    async def events(self) -> list[Json]:
        return await self.workspace.events(self.space_id, after=self.proposal["seq"])

    async def verify(self, steps: int) -> None:
        plan = await self.workspace.call("plan.get", plan_id=self.proposal["plan_id"])
        done = [node for node in plan["nodes"] if node["state"] == "done"]
        check(plan["status"] == "completed", f"a plan is stored as {plan['status']}")
        check(len(done) == steps, f"{len(done)} of {steps} steps are done")
        events = await self.events()
        said = {it["run_id"]: it["text"] for it in events if it["type"] == "agent_message"}
        for node in done:
            text = said.get(node["run_id"], "")
            check(text.strip() == EXPECTED_TEXT.strip(), f"step {node['key']} said {text!r}")
        errors = [event for event in events if event.get("is_error")]
        check(not errors, f"a tool call failed: {errors[:1]}")


async def run_in(
    stack: Stack,
    workspace: Workspace,
    spaces: Sequence[str],
    shape: Shape,
    script: str = "",
    settling_seconds: float = SETTLING_SECONDS,
) -> tuple[Sample, list[Plan]]:
    """Runs one plan in each space, all at once, and then checks what they did."""
    nodes = nodes_of(shape, script)
    plans = await asyncio.gather(*(Plan.submit(workspace, it, nodes) for it in spaces))
    calls_before = (await stack.model_counts())["calls"]
    await asyncio.sleep(settling_seconds)
    with stack.sampled() as sample:
        await asyncio.gather(*(plan.run() for plan in plans))
    for plan in plans:
        plan.reader.close()
        await plan.verify(len(nodes))
    calls = (await stack.model_counts())["calls"] - calls_before
    expected = len(plans) * len(nodes) * model_calls(script)
    check(calls == expected, f"{calls} model calls instead of {expected}")
    return sample, plans


async def run(stack: Stack, workspace: Workspace, workload: Workload) -> Sample:
    """In new spaces, which have no repository."""
    spaces = [await workspace.space() for _ in range(workload.plans)]
    sample, _ = await run_in(stack, workspace, spaces, workload.shape)
    return sample
