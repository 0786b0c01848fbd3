"""What one turn, step, live run, stream and fact costs in CPU, storage and memory, for sizing."""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from harness import command, plans
from harness.api import Workspace
from harness.report import check, print_statements, product_cpu_ms, table
from harness.sources import FACT_BYTES, facts, prose
from harness.sse import PATIENCE_SECONDS, connect, converse
from harness.stack import SERVICES, Stack, started
from harness.workloads import fan, side_by_side
from mock.scripts import CODING_FILES, model_calls

PROCESSES = (*SERVICES, "postgres", "nats")
TURNS_IN_A_SPACE = 10
MESSAGE_BYTES = 300
FACTS_AT_ONCE = 500
# Long enough for each stream's check of its token, and each run's heartbeat, to come round.
WATCH_SECONDS = 10
TOKENS_A_SECOND = 20
TABLE_BYTES = """
    SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"""
WAL_BYTES = "SELECT (pg_current_wal_lsn() - '0/0')::bigint"
COMMITS = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint"

Rows = list[list[object]]


class Accounts:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.cpu: Rows = []
        self.storage: Rows = []
        self.memory: Rows = []

    @asynccontextmanager
    async def working(self, unit: str, count: float) -> AsyncIterator[None]:
        with self.stack.sampled() as sample:
            yield
        each = [sample.cpu_ms[name] / count for name in PROCESSES]
        self.cpu.append([unit, *each, product_cpu_ms(sample.cpu_ms) / count])
        print_statements(unit, [sample], round(count), "one")

    @asynccontextmanager
    async def storing(self, unit: str, count: int) -> AsyncIterator[None]:
        size, wal, commits = self._packed_size(), *map(self.stack.sql, (WAL_BYTES, COMMITS))
        async with self.working(unit, count):
            yield
        wal, commits = self.stack.sql(WAL_BYTES) - wal, self.stack.sql(COMMITS) - commits
        size = self._packed_size() - size
        self.storage.append([unit, count, size / count / 1000, wal / count / 1000, commits / count])

    @asynccontextmanager
    async def holding(self, unit: str, count: int) -> AsyncIterator[None]:
        before = self.stack.megabytes("RssAnon")
        yield
        after = self.stack.megabytes("RssAnon")
        each = [max(0.0, after[name] - before[name]) * 1024 / count for name in before]
        self.memory.append([unit, count, *each])

    def _packed_size(self) -> int:
        """Without dead rows, whose room the next unit's rows would otherwise take for nothing."""
        names = "SELECT string_agg(relid::regclass::text, ', ') FROM pg_stat_user_tables"
        self.stack.sql(f"VACUUM FULL {self.stack.sql(names)}")
        return int(self.stack.sql(TABLE_BYTES))


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        await stack.check_sandbox()
        workspace, accounts = await stack.api.workspace(), Accounts(stack)
        await converse(workspace, await workspace.space(), ["Hello"] * 3)
        # First, while the services have no freed memory to use again.
        await open_streams(accounts, workspace, args.streams)
        await live_runs(accounts, workspace, args.runs)
        await turns_and_steps(accounts, workspace, args)
        await memory(accounts, workspace, args.facts)

    table("CPU ms for one", ["Unit", *PROCESSES, "All"], accounts.cpu)
    head = ["Unit", "Measured over", "kB in tables and indexes", "kB of WAL", "Commits"]
    table("Postgres, for one. Tables are packed by VACUUM FULL", head, accounts.storage)
    table("KiB of memory for one", ["Unit", "Measured over", *SERVICES, "nats"], accounts.memory)
    print(
        f"\nA short turn or step is one model call. A coding one is {model_calls('coding')}, with "
        f"tools, on {CODING_FILES} files; a runner's CPU includes git and the commands. A fact is "
        f"{FACT_BYTES} bytes, with no vector. A step includes its share of submitting its plan, "
        "and of reading the results back."
    )


async def open_streams(accounts: Accounts, workspace: Workspace, count: int) -> None:
    spaces = [await workspace.space() for _ in range(max(1, count // 10))]
    people = [await workspace.viewer_token(f"Viewer {n}") for n in range(len(spaces))]
    with ExitStack() as streams:
        async with accounts.holding("An open stream", count):
            async with accounts.working("Opening a stream", count):
                for n in range(count):
                    which = n % len(spaces)
                    streams.enter_context(connect(workspace, spaces[which], people[which]))
            async with accounts.working("A quiet stream, for a minute", count * WATCH_SECONDS / 60):
                await asyncio.sleep(WATCH_SECONDS)


async def live_runs(accounts: Accounts, workspace: Workspace, count: int) -> None:
    stack, spaces = accounts.stack, [await workspace.space() for _ in range(count)]
    async with accounts.holding("A run that waits for its model", count):
        runs = [await workspace.call("space.send", space_id=it, text="sleep=900") for it in spaces]
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (await stack.model_counts())["asleep"] < count:
            check(time.monotonic() < deadline, "the runs did not all reach the model")
            await asyncio.sleep(0.1)
        async with accounts.working("A waiting run, for a minute", count * WATCH_SECONDS / 60):
            await asyncio.sleep(WATCH_SECONDS)
    await asyncio.gather(*(workspace.call("run.stop", run_id=it["run_id"]) for it in runs))

    spaces, seconds = [await workspace.space() for _ in range(max(1, count // 10))], 5
    text = f"tokens={TOKENS_A_SECOND * seconds} pace={1 / TOKENS_A_SECOND}"
    unit = f"A run that streams {TOKENS_A_SECOND} tokens/s to a reader, for a minute"
    async with accounts.working(unit, len(spaces) * seconds / 60):
        await asyncio.gather(*(converse(workspace, it, [text]) for it in spaces))


async def turns_and_steps(
    accounts: Accounts, workspace: Workspace, args: argparse.Namespace
) -> None:
    stack, shape = accounts.stack, fan(8)
    spaces = [await workspace.space() for _ in range(max(1, args.short // TURNS_IN_A_SPACE))]
    async with accounts.storing("A short turn", len(spaces) * TURNS_IN_A_SPACE):
        for space in spaces:
            texts = [prose((space, n), MESSAGE_BYTES) for n in range(TURNS_IN_A_SPACE)]
            await converse(workspace, space, texts)

    spaces = [await workspace.space() for _ in spaces]
    async with accounts.storing("A short step", len(spaces) * len(plans.nodes_of(shape))):
        for space in spaces:
            await plans.run_in(stack, workspace, [space], shape, settling_seconds=0)

    url = stack.repository("app", CODING_FILES)
    repo_id = (await workspace.call("repo.add", name="app", url=url))["id"]
    first, last, *spaces = [await workspace.space(repo_id) for _ in range(args.coding + 2)]
    await converse(workspace, first, ["script=write name=clone"])
    async with accounts.storing("A coding turn", len(spaces)):
        for n, space in enumerate(spaces):
            await converse(workspace, space, [f"script=coding name=turn{n}"])
    async with accounts.storing("A coding step", args.coding):
        await plans.run_in(stack, workspace, [last], side_by_side(args.coding), "coding")


async def memory(accounts: Accounts, workspace: Workspace, count: int) -> None:
    new = facts(range(count))
    async with accounts.storing("An imported fact", count):
        for at in range(0, count, FACTS_AT_ONCE):
            await workspace.call("memory_fact.import", facts=new[at : at + FACTS_AT_ONCE])
    sought = new[:: max(1, count // 100)]
    async with accounts.working(f"A search of {count:,} facts by keyword", len(sought)):
        for fact in sought:
            query = " ".join(fact["content"].split()[:5])
            hits = await workspace.call("memory_fact.search", query=query)
            check(hits["items"], f"nothing was found for {query!r}")


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--streams", type=command.count, default=1000, help="open at once")
    flags.add_argument("--runs", type=command.count, default=500, help="live at once")
    flags.add_argument("--short", type=command.count, default=300, help="short turns, and steps")
    flags.add_argument("--coding", type=command.count, default=10, help="coding turns, and steps")
    flags.add_argument("--facts", type=command.count, default=5000, help="to import")
    command.run(main, flags)
