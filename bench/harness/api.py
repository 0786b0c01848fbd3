"""The gateway's operations, for many calls at once."""

import json
from dataclasses import dataclass, replace
from typing import Any

from gateway import Json
from harness.report import Failed

HIGHEST_CAP = 10_000


@dataclass(frozen=True)
class Api:
    session: Any
    url: str
    token: str

    async def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self.token}"}
        async with self.session.post(f"{self.url}/api/v1/{path}", data=body, headers=headers) as it:
            return it.status, await it.read()

    async def send(self, path: str, /, **body: object) -> bytes:
        """For a timed call, whose reply is not worth the CPU to parse."""
        status, reply = await self.post(path, json.dumps(body).encode())
        if status != 200:
            raise Failed(f"{path} answered {status}: {reply[:1000]!r}")
        return reply

    async def workspace(self) -> "Workspace":
        """A new one, with an agent, and with its caps out of the way."""
        created = json.loads(await self.send("workspace.create", name="bench"))
        path = f"workspaces/{created['id']}"
        caps = {"max_parallel_steps": HIGHEST_CAP, "max_parallel_steps_per_plan": HIGHEST_CAP}
        await self.send(f"{path}/workspace.configure", **caps)
        agent = json.loads(await self.send(f"{path}/agent.create", name="Engineer"))
        return Workspace(self, created["id"], agent["id"])


@dataclass(frozen=True)
class Workspace:
    api: Api
    id: str
    agent_id: str

    def path(self, rest: str) -> str:
        return f"workspaces/{self.id}/{rest}"

    async def call(self, operation: str, /, **body: object) -> Json:
        reply: Json = json.loads(await self.api.send(self.path(operation), **body))
        return reply

    async def space(self, *repo_ids: str) -> str:
        space = await self.call("space.create", agent_id=self.agent_id, repo_ids=repo_ids)
        return str(space["id"])

    async def viewer_token(self, name: str) -> str:
        member = await self.call("member.add", name=name, role="viewer")
        token = await self.call("token.create", user_id=member["user_id"], scopes=["read"])
        return str(token["token"])

    async def member(self, name: str) -> tuple[str, "Workspace"]:
        """A new member's id, and the workspace as they call it."""
        user_id = (await self.call("member.add", name=name, role="member"))["user_id"]
        scopes = ["read", "write", "approve"]
        token = (await self.call("token.create", user_id=user_id, scopes=scopes))["token"]
        return user_id, replace(self, api=replace(self.api, token=token))

    async def events(self, space_id: str, after: int | None = 0) -> list[Json]:
        events = []
        while after is not None:
            page = await self.call("space.events", space_id=space_id, after=after, limit=1000)
            events += page["items"]
            after = page["next"]
        return events
