"""A stack of one's own: Postgres, NATS, the mock model, and a process for each service."""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import aiohttp
import psycopg

from gateway import Json
from harness import processes
from harness.api import Api
from harness.report import check
from harness.sources import make_repository

BENCH = Path(__file__).resolve().parent.parent
SERVICES = ("planner", "approvals", "memory", "runner", "gateway")
START_SECONDS = 120
STOP_SECONDS = 20
STATEMENTS = """
    SELECT json_object_agg(query, json_build_array(calls, total_exec_time)) FROM pg_stat_statements
    WHERE query NOT LIKE '%pg_stat_statements%'"""


class Stack:
    api: Api
    model_url: str

    def __init__(self, args: argparse.Namespace, folder: Path, cleanup: AsyncExitStack) -> None:
        self.args, self.folder, self.cleanup = args, folder, cleanup
        self.pids: dict[str, int] = {}
        # Nothing else of the caller's environment gets in, least of all a real model's key.
        self.bare_env = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
        self.env: dict[str, str] = {}
        self.children: dict[str, asyncio.subprocess.Process] = {}
        self.counts_statements = False

    @property
    def database_url(self) -> str:
        return self.env["NAQSHA_DATABASE_URL"]

    def sql(self, statement: str) -> Any:
        """The first value that it returns, if any."""
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            row = cursor.fetchone() if cursor.description else None
        return row[0] if row else None

    @contextmanager
    def sampled(self) -> Iterator[processes.Sample]:
        if self.counts_statements:
            self.sql("SELECT pg_stat_statements_reset()")
        with processes.sampled(self.pids) as sample:
            yield sample
        if self.counts_statements:
            sample.statements = self.sql(STATEMENTS) or {}

    def megabytes(self, kind: str) -> dict[str, float]:
        """Of each service and NATS. `kind` is a line of /proc/PID/status."""
        return {name: processes.megabytes(self.pids[name], kind) for name in (*SERVICES, "nats")}

    def repository(self, name: str, files: int, attributes: str = "") -> str:
        return make_repository(self.folder / "repos" / name, files, attributes)

    async def check_sandbox(self) -> None:
        """Without one, every command would wait for a person."""
        sandbox = json.loads(await self.api.send("server.diagnostics"))["sandbox"]
        advice = "if this machine is isolated, add --set NAQSHA_SANDBOX=external"
        check(sandbox["state"] != "unavailable", f"{sandbox['detail']}; {advice}")

    def check_alive(self) -> None:
        for name, child in self.children.items():
            check(child.returncode is None, f"{name} has exited with {child.returncode}")

    async def model_counts(self) -> Json:
        mock = self.children["mock"]
        assert mock.stdin
        assert mock.stdout
        mock.stdin.write(b"\n")
        counts: Json = json.loads(await mock.stdout.readline())
        return counts

    async def serve(self, service: str, name: str) -> str:
        """Starts a replica, and gives its URL once it is ready."""
        env = self.env | {"NAQSHA_WORK_DIR": str(self.folder / f"{name}-work")}
        command = [self.args.program, "serve", service, "--listen=127.0.0.1:0"]
        return (await self._spawn(name, command, env)).split()[-1]

    async def _start(self, settings: Mapping[str, str]) -> None:
        (self.folder / "home").mkdir()
        mock = [sys.executable, "-m", "mock.model", self.args.program]
        self.model_url = await self._spawn("mock", mock, {})
        own = {
            "NAQSHA_EMBEDDING_MODEL": "off",
            "NAQSHA_MODEL_PROVIDER": "openai",
            "NAQSHA_MODEL_URL": self.model_url,
            "NAQSHA_MODEL": "mock",
            "NAQSHA_MODEL_API_KEY": "dummy",
            "NAQSHA_CLAUDE_CODE_PATH": "false",
            "NAQSHA_DRAIN_SECONDS": "0",
            "NAQSHA_REPO_ALLOW": f"{self.folder}/repos/",
        }
        data = self.folder / "data"
        up = [self.args.program, "up", "--json", "--listen=127.0.0.1:0", f"--data-dir={data}"]
        up += [f"--without={service}" for service in SERVICES]

        async def start_servers() -> None:
            await self._spawn("up", up, own)
            joined = dict(line.split("=", 1) for line in (data / "env").read_text().splitlines())
            self.env = joined | own | dict(settings) | dict(self.args.set)

        await start_servers()
        if self.args.statements:
            self.counts_statements = bool(
                self.sql("SELECT 1 FROM pg_available_extensions WHERE name = 'pg_stat_statements'")
            )
            if self.counts_statements:
                self.sql("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
                self.sql("CREATE EXTENSION pg_stat_statements")
                await stop(self.children["up"])
                await start_servers()
            else:
                print("warning: this Postgres has no pg_stat_statements")
        supervisor = self.pids.pop("up")
        self.pids["postgres"] = processes.descendant(supervisor, "postgres")
        self.pids["nats"] = processes.descendant(supervisor, "nats-server")
        for setting in ("fsync", "synchronous_commit"):
            check(self.sql(f"SHOW {setting}") == "on", f"Postgres has {setting} off")

        urls = {service: await self.serve(service, service) for service in SERVICES}
        session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        await self.cleanup.enter_async_context(session)
        self.api = Api(session, urls["gateway"], self.env["NAQSHA_TOKEN"])

    async def _spawn(self, name: str, command: list[Any], env: dict[str, str]) -> str:
        """Gives the first line that it prints, which says that it is ready."""
        log = self.folder / f"{name}.log"
        with log.open("w") as errors:
            process = await asyncio.create_subprocess_exec(
                *command,
                cwd=BENCH,
                env=self.bare_env | env,
                # The mock ends with its input, and so with this process.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self.cleanup.push_async_callback(stop, process)
        self.children[name], self.pids[name] = process, process.pid
        assert process.stdout
        line = await asyncio.wait_for(process.stdout.readline(), START_SECONDS)
        check(line, f"{name} did not start: {log.read_text()}")
        return line.decode().strip()


@asynccontextmanager
async def started(
    args: argparse.Namespace, slots: int = 1000, **settings: str
) -> AsyncIterator[Stack]:
    """Its folder is under TMPDIR, and is kept if anything fails."""
    folder = Path(tempfile.mkdtemp(prefix="naqsha-bench-"))
    is_kept = True
    try:
        async with AsyncExitStack() as cleanup:
            stack = Stack(args, folder, cleanup)
            await stack._start({"NAQSHA_RUNNER_SLOTS": str(slots), **settings})
            print("pids:", *(f"{name}={pid}" for name, pid in stack.pids.items()), file=sys.stderr)
            if _is_in_memory(folder):
                print("warning: commits are free on tmpfs; set TMPDIR to a folder on a disk")
            yield stack
            stack.check_alive()
        is_kept = args.keep
    except asyncio.CancelledError:
        is_kept = args.keep
        raise
    finally:
        if is_kept:
            print(f"The stack's data and logs are in {folder}", file=sys.stderr)
        else:
            shutil.rmtree(folder)


def _is_in_memory(folder: Path) -> bool:
    return subprocess.check_output(["stat", "-fc%T", folder]).strip() == b"tmpfs"


async def stop(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        process.terminate()
    try:
        await asyncio.wait_for(process.wait(), STOP_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
