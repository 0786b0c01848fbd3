"""A peer's process, which stays up between rounds so that it is as warm as Naqsha's services."""

import asyncio
import json
import subprocess
import sys
from dataclasses import asdict, dataclass
from urllib.parse import urlsplit

from harness.processes import Sample
from harness.report import check
from harness.stack import BENCH, Stack, stop
from peers.job import Job


@dataclass(frozen=True)
class Peer:
    name: str
    process: asyncio.subprocess.Process

    @staticmethod
    async def start(stack: Stack, name: str) -> "Peer":
        """With a database of its own in the stack's Postgres. It ends with the stack."""
        stack.sql(f"CREATE DATABASE {name}")
        url = urlsplit(stack.database_url)._replace(scheme="postgresql", path=name).geturl()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", f"peers.with_{name}"),
            cwd=BENCH,
            env=stack.bare_env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        stack.cleanup.push_async_callback(stop, process)
        peer = Peer(name, process)
        await peer._ask(json.dumps(asdict(Job(url, stack.model_url, stack.pids))))
        return peer

    async def run(self, workload: str) -> Sample:
        return Sample(**json.loads(await self._ask(workload)))

    async def _ask(self, line: str) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{line}\n".encode())
        reply = await self.process.stdout.readline()
        check(reply, f"{self.name} has exited")
        return reply
