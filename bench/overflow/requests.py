"""A request of any size for each limit that a client can meet."""

import asyncio
import json
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gateway import Json
from harness.api import Workspace
from harness.report import check
from harness.sources import facts
from harness.sse import address
from harness.stack import Stack
from overflow.stated import LIMITS

MIB = 1 << 20


@dataclass(frozen=True)
class Case:
    limit: str
    what: str
    operation: str
    # The body in which the limited thing has this size.
    body: Callable[[int], Json]
    refusal: int = 422
    # How far under the limit it is accepted, where the server counts more than `body` can.
    slack: int = 0


def filled(size: int, wrap: Callable[[str], object]) -> object:
    """What `wrap` makes of the text that brings it to `size` bytes of JSON."""
    return wrap("x" * (size - len(compact(wrap("")))))


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


async def upload(workspace: Workspace, name: str, content: bytes) -> str:
    status, reply = await workspace.api.post(workspace.path(f"attachments?name={name}"), content)
    check(status == 200, f"the upload of {name} got {status}: {reply[:300]!r}")
    return str(json.loads(reply)["id"])


async def webhook_path(workspace: Workspace) -> str:
    await workspace.call("secret.set", name="HOOK", value="a dummy value")
    on = {"kind": "webhook", "secret": "HOOK"}
    starts = {"kind": "plan", "agent_id": workspace.agent_id}
    trigger = await workspace.call("trigger.save", name="Hook", on=on, starts=starts)
    return str(trigger["webhook_path"]).removeprefix("/api/v1/")


async def cases(stack: Stack, workspace: Workspace) -> list[Case]:
    call, agent, space = workspace.call, workspace.agent_id, await workspace.space()
    url, agents, repos = stack.repository("small", 1), [agent], []
    for n in range(LIMITS["TEAM"]):
        agents.append((await call("agent.create", name=f"Agent {n}"))["id"])
    for n in range(LIMITS["SPACE_REPOS"] + 1):
        repos.append((await call("repo.add", name=f"repo{n}", url=url))["id"])

    def plan(nodes: int = 1, description: str = "Do", goal: str = "Go") -> Json:
        each = [{"key": f"k{n}", "title": "Do", "description": description} for n in range(nodes)]
        return {"space_id": space, "goal": goal, "nodes": each}

    def fact(content: str) -> Json:
        return {"facts": [{"domain": "code", "topic": "size", "content": content}]}

    def policy(rule: str) -> Json:
        record = {"type": "policy", "domain": "code", "rule": rule}
        return {"lines": [{"number": 1, "record": record}]}

    def meeting(count: int) -> Json:
        about = {"meeting_id": "m", "title": "Sizes", "held_at": "2025-01-01T00:00:00Z"}
        return about | {"decisions": [f"Decision {n}" for n in range(count)]}

    def pipeline(nodes: int = 1, prompt: str = "Do") -> Json:
        node = {"type": "promptAgent", "config": {"agentId": agent, "prompt": prompt}}
        return {"name": "Large", "nodes": [node | {"key": f"k{n}"} for n in range(nodes)]}

    def text(limit: str, what: str, operation: str, body: Callable[[str], Json]) -> Case:
        return Case(limit, what, operation, lambda size: body("x" * size))

    small = (await call("pipeline.save", **pipeline() | {"name": "Small"}))["id"]
    staged = await call("memory_import.stage", **policy("Keep it short"))
    await call("memory_import.commit", **staged)
    rule = {"policy_id": (await call("memory_policy.list"))["items"][0]["id"]}
    files = [await upload(workspace, "a.log", b"A line") for _ in range(50)]
    message = {"space_id": await workspace.space(), "text": "Read these"}

    def attached(count: int) -> Json:
        """A file is sent only once, so the message that is too large has others."""
        is_within = count <= LIMITS["MESSAGE_ATTACHMENTS"]
        return message | {"attachment_ids": files[:count] if is_within else files[-count:]}

    return [
        text("CHECK", "A policy's check", "memory_policy.update", lambda it: rule | {"check": it}),
        text("PATH", "A policy's path", "memory_policy.update", lambda it: rule | {"paths": [it]}),
        Case(
            "PATHS",
            "Paths of a policy",
            "memory_policy.update",
            lambda count: rule | {"paths": [f"folder{n}" for n in range(count)]},
        ),
        Case("MESSAGE_ATTACHMENTS", "Attachments of a message", "space.send", attached),
        text("NAME", "An agent's name", "agent.create", lambda it: {"name": it}),
        text("SECRET", "A secret", "secret.set", lambda it: {"name": "KEY", "value": it}),
        Case(
            "ENVIRONMENT",
            "A repository's variables",
            "repo.update",
            lambda size: {"repo_id": repos[0], "env": {"A": "x" * size}},
            slack=200,
        ),
        text("NOTE", "A plan's goal", "plan.submit", lambda it: plan(goal=it)),
        text("DESCRIPTION", "A node's description", "plan.submit", lambda it: plan(1, it)),
        text("MESSAGE", "A message", "run.dispatch", lambda it: {"agent_id": agent, "text": it}),
        text("FACT", "A fact", "memory_fact.import", fact),
        text("RULE", "A policy", "memory_import.stage", policy),
        text("NOTES", "Notes", "agent_notes.set", lambda it: {"agent_id": agent, "content": it}),
        text("QUERY", "A query", "memory.recall", lambda it: {"query": it}),
        Case("PLAN_NODES", "Nodes of a plan", "plan.submit", plan),
        Case("PLAN", "A plan", "plan.submit", lambda n: plan(32, "x" * (n // 32)), slack=4096),
        Case("FACTS_AT_ONCE", "Facts", "memory_fact.import", lambda n: {"facts": facts(range(n))}),
        Case("FACTS_AT_ONCE", "Decisions", "meeting.record", meeting),
        Case("PIPELINE_NODES", "Nodes of a pipeline", "pipeline.save", pipeline),
        Case(
            "PIPELINE",
            "A pipeline",
            "pipeline.save",
            lambda n: pipeline(16, "x" * (n // 16)),
            slack=4096,
        ),
        Case(
            "PIPELINE",
            "A pipeline's input",
            "pipeline.start",
            lambda n: {"pipeline_id": small, "input": filled(n, lambda it: {"text": it})},
        ),
        Case(
            "SPACE_REPOS",
            "Repositories of a space",
            "space.create",
            lambda n: {"agent_id": agent, "repo_ids": repos[:n]},
        ),
        Case(
            "TEAM",
            "Agents of a team",
            "team.save",
            lambda n: {"name": "All", "leader_id": agent, "member_ids": agents[:n]},
        ),
        Case(
            "BODY",
            "A body",
            "memory_fact.list",
            lambda n: {"contains": "x" * (n - len(compact({"contains": ""})))},
            refusal=413,
        ),
    ]


def awkward(space: str) -> list[tuple[str, str, str, bytes]]:
    """Bodies that fit, and cost the most to read. Each with its limit, name and operation."""
    room, start = LIMITS["BODY"] - 200, f'{{"space_id":"{space}","goal":"Go","nodes":'.encode()
    zeros = b"[" + b"0," * (room // 2) + b"0]}"
    node = {"title": "Do", "description": "Do", "dependsOn": [str(n) for n in range(380)]}
    knot = compact([node | {"key": str(n)} for n in range(350)]) + b"}"
    return [
        ("PLAN_NODES", "Half a million nodes", "plan.submit", start + zeros),
        (
            "PIPELINE_NODES",
            "Half a million nodes",
            "pipeline.save",
            b'{"name":"P","nodes":' + zeros,
        ),
        ("PLAN", "Brackets a million deep", "plan.submit", start + b"[" * room),
        ("PLAN", "350 nodes that all depend on all", "plan.submit", start + knot),
    ]


async def pour(workspace: Workspace, path: str, is_chunked: bool) -> int:
    """Sends a body of 1 GiB until it is answered, and gives the status."""
    host, port = address(workspace.api.url)
    piece = b" " * MIB
    head = [
        f"POST /api/v1/{path} HTTP/1.1",
        f"Host: {host}:{port}",
        f"Authorization: Bearer {workspace.api.token}",
        "Content-Type: application/json",
        "X-Hub-Signature-256: sha256=00",
        "Accept: application/json, text/event-stream",
        "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {1024 * MIB}",
    ]
    # An HTTP client that fails to write stops reading, though the answer may be waiting.
    with socket.create_connection((host, port)) as connection:
        connection.setblocking(False)
        loop = asyncio.get_running_loop()
        with suppress(ConnectionError):
            await loop.sock_sendall(connection, "\r\n".join([*head, "", ""]).encode())
            for _ in range(1024):
                data = b"%x\r\n%s\r\n" % (MIB, piece) if is_chunked else piece
                await loop.sock_sendall(connection, data)
        return int((await loop.sock_recv(connection, 64)).split()[1])
