"""What people do through the API, the command line and MCP, and the pages that they open."""

import asyncio
import json
import subprocess
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import count

from everyday.workspace import Filled, leave_a_question
from harness.report import check
from harness.sources import facts, prose
from harness.sse import converse
from harness.stack import BENCH
from overflow.requests import upload

LISTS = """space.list plan.list approval.list run.active agent.list member.list token.list audit.list
workspace.events pipeline_run.list memory_fact.list memory_policy.list memory_domain.list""".split()
QUERY = "cache12 owner40 window7"
fresh = count(1_000_000)


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[], Awaitable[object]]
    # There is more to do or to show in a larger workspace.
    grows: bool = False


def through_api(filled: Filled) -> list[Job]:
    workspace = filled.workspace

    def operation(name: str, grows: bool = False, /, **body: object) -> Job:
        return Job(name, partial(workspace.api.send, workspace.path(name), **body), grows)

    async def turn(text: str, *repos: str) -> None:
        await converse(workspace, await workspace.space(*repos), [text])

    async def propose() -> None:
        space = await workspace.space()
        await workspace.call("plan.submit", space_id=space, goal="Go", nodes=filled.steps())

    async def answer() -> None:
        opened = await leave_a_question(workspace)
        await workspace.call(
            "approval.answer", approval_id=opened["approval_id"], answers=[{"text": "A"}]
        )

    async def store_and_delete() -> None:
        number = next(fresh)
        await workspace.call("memory_fact.import", facts=facts(range(number, number + 1)))
        found = await workspace.call("memory.recall", query=prose(number, 200), limit=1)
        await workspace.call("memory_fact.delete", fact_id=found["items"][0]["id"])

    async def delete_conversation() -> None:
        space = await workspace.space()
        await converse(workspace, space, ["Hello"])
        await workspace.call("space.delete", space_id=space)

    log = b"12:00:00 INFO a request was served in twelve ms\n" * filled.size["log_lines"]
    return [
        *(operation(name, limit=10) for name in LISTS),
        operation("memory_topic.list", domain="area1", limit=10),
        operation("workspace.spending"),
        operation("memory.status"),
        operation("memory.recall", query=QUERY),
        operation("memory_fact.search", query=QUERY),
        operation("memory_fact.update", fact_id=filled.fact, confidence=0.5),
        operation("space.state", space_id=filled.long_space),
        operation("space.events", space_id=filled.long_space, limit=10),
        operation("plan.get", True, plan_id=filled.plan),
        operation("plan.diff", True, plan_id=filled.plan),
        operation("plan.estimate", True, plan_id=filled.revised_plan),
        operation("plan.compare", True, plan_id=filled.revised_plan, **{"from": 1, "to": 2}),
        operation("pipeline.save", True, name="Edited", nodes=filled.nodes()),
        operation("pipeline_run.get", True, pipeline_run_id=filled.pipeline_run),
        Job("A turn", partial(turn, QUERY)),
        Job("A turn that delivers a file", partial(turn, "script=write name=new", filled.repo)),
        Job("A question and its answer", answer),
        Job("Storing, finding and deleting a fact", store_and_delete),
        Job("A conversation that is then deleted", delete_conversation),
        Job("Uploading a log", partial(upload, workspace, "server.log", log), True),
        Job("Proposing a plan", propose, True),
        Job("Running and delivering a plan", filled.run_plan, True),
        Job("Running a pipeline", filled.run_pipeline, True),
    ]


async def naqsha(filled: Filled, *arguments: str) -> bytes:
    api = filled.workspace.api
    env = {"NAQSHA_URL": api.url, "NAQSHA_TOKEN": api.token, "NAQSHA_WORKSPACE": "bench"}
    return await output_of(filled.stack.bare_env | env, filled.stack.args.program, *arguments)


async def output_of(env: dict[str, str] | None, *command: str) -> bytes:
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, env=env, stdout=pipe, stderr=pipe)
    printed, errors = await process.communicate()
    check(process.returncode == 0, f"{command[1:3]} failed: {errors.decode()}")
    return printed


def through_commands(filled: Filled) -> list[Job]:
    def command(words: str, *arguments: str, grows: bool = False) -> Job:
        return Job(words, partial(naqsha, filled, *words.split(), *arguments), grows)

    return [
        command("plans"),
        command("spending"),
        command("memory search", QUERY),
        command("pipeline list"),
        command("status", filled.plan, grows=True),
        command("diff", filled.plan, grows=True),
        command("pipeline status", filled.pipeline_run, grows=True),
        *(
            command(words, grows=True)
            for words in ("conversation list", "approvals list", "agent list", "audit", "events")
        ),
        command("memory policies", grows=True),
        command("memory export", grows=True),
    ]


def through_mcp(filled: Filled) -> list[Job]:
    api = filled.workspace.api
    headers = {
        "Authorization": f"Bearer {api.token}",
        "Accept": "application/json, text/event-stream",
    }

    async def call(tool: str, **arguments: object) -> None:
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        url = f"{api.url}/api/v1/{filled.workspace.path('mcp')}"
        async with api.session.post(url, json=body, headers=headers) as response:
            reply = await response.text()
        check('"isError":false' in reply, f"{tool} failed: {reply[:500]}")

    async def propose() -> None:
        await call("propose_fact", domain="ops", topic="New", content=prose(next(fresh), 200))

    return [
        Job("search_memory", partial(call, "search_memory", query=QUERY)),
        Job("list_memory_domains", partial(call, "list_memory_domains")),
        Job("propose_fact", propose),
        Job("list_policies", partial(call, "list_policies"), True),
        Job("list_approvals", partial(call, "list_approvals"), True),
    ]


def pages(filled: Filled) -> dict[str, tuple[str, bool]]:
    """By name: each page's path, and whether it shows more in a larger workspace."""
    return {
        "Home": ("/", False),
        "A conversation": (f"/spaces/{filled.long_space}", False),
        "Memory": ("/settings/memory", False),
        "The audit log": ("/settings/audit", False),
        "The inbox": ("/inbox", True),
        "A plan": (f"/spaces/{filled.plan_space}/plans/{filled.plan}", True),
        "A pipeline": (f"/pipelines/{filled.pipeline}", True),
        "A pipeline's run": (f"/pipelines/runs/{filled.pipeline_run}", True),
        "Policies": ("/settings/memory/policies", True),
        "Members": ("/settings/members", True),
        "Agents": ("/settings/agents", True),
    }


async def time_pages(filled: Filled, rounds: int) -> list[list[float]]:
    """For each page, the milliseconds that each round took to draw it in Chromium."""
    link = (await naqsha(filled, "sign-in")).decode().split()[-1]
    paths = [f"/workspaces/{filled.workspace.id}{path}" for path, _ in pages(filled).values()]
    web = BENCH.parent / "web"
    script = [str(web / "node_modules/.bin/tsx"), str(web / "scripts/timePages.ts")]
    times: list[list[float]] = json.loads(await output_of(None, *script, link, str(rounds), *paths))
    return times
