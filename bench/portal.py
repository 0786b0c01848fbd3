"""What a portal asks for, as a workspace grows and as its readers multiply.

The lists are timed with 100 conversations and with 100,000, turn about. The streams are timed from
sending a change to its event at each reader, with 10 streams open and with 1,000.
"""

import argparse
import asyncio
import os
import re
import select
import socket
import time
from contextlib import ExitStack
from statistics import median

from gateway import Json, percentile
from harness import command, history, plans
from harness.api import Workspace
from harness.report import check, table, verdict
from harness.sse import connect
from harness.stack import Stack, started
from harness.workloads import chain

SPACES, PAGE = 100, 10
MOST_FOR_LISTS, MOST_FOR_STREAMS = 2, 3
TOPICS = "invoices ledger login search export billing upload cache emails reports".split()
VERBS = "Mend Migrate Rename Test Document".split()
STAMP = re.compile(rb'"title":"@(\d+)"')

Call = tuple[str, Json]


async def main(args: argparse.Namespace) -> None:
    if not args.streams_only:
        await lists(args)
    async with started(args) as stack:
        await streams(args, stack)


async def lists(args: argparse.Namespace) -> None:
    async with started(args) as small, started(args) as large:
        both = [await furnished(stack) for stack in (small, large)]
        history.multiply(large, args.conversations // SPACES - 1)
        rows = []
        for name in both[0][1]:
            times: list[list[float]] = [[], []]
            for _ in range(args.rounds):
                for taken, (workspace, questions) in zip(times, both, strict=True):
                    start = time.perf_counter()
                    for operation, body in questions[name]:
                        await workspace.api.send(workspace.path(operation), **body)
                    taken.append(1000 * (time.perf_counter() - start))
            few, many = map(median, times)
            rows.append([name, few, many, many / few, verdict(many / few <= MOST_FOR_LISTS)])
    head = ["Question", f"With {SPACES}", f"With {args.conversations:,}", "Ratio"]
    table(f"Median ms for a page of {PAGE}", [*head, f"At most {MOST_FOR_LISTS}"], rows)


async def furnished(stack: Stack) -> tuple[Workspace, dict[str, list[Call]]]:
    """Conversations of ten people on ten repositories. Most have a plan, and a few still wait."""
    workspace = await stack.api.workspace()
    repos = [
        (await workspace.call("repo.add", name=name, url=stack.repository(name, 2)))["id"]
        for name in TOPICS
    ]
    people = [await workspace.member(f"Person {n}") for n in range(10)]
    for n in range(SPACES):
        person, title = people[n % 10][1], f"{VERBS[n % 5]} the {TOPICS[n // 10]} part{n}"
        space = await person.call(
            "space.create", agent_id=workspace.agent_id, title=title, repo_ids=[repos[n * 7 % 10]]
        )
        plan = await plans.Plan.submit(person, space["id"], plans.nodes_of(chain(2)))
        if n % 10:
            await plan.run()
        plan.reader.close()

    def listed(operation: str, **filters: object) -> list[Call]:
        return [(operation, {"sort": "updated", "limit": PAGE, **filters})]

    person_id = people[3][0]
    home = listed("plan.list", status=["running", "paused", "failed"]) + listed("space.list")
    home += [(name, {"limit": PAGE}) for name in ("run.active", "pull_request.list")]
    home += [("approval.list", {"status": "pending", "limit": PAGE}), ("workspace.spending", {})]
    return workspace, {
        "The home page's six calls": home,
        "Conversations by activity": listed("space.list"),
        "Conversations of a person": listed("space.list", created_by=person_id),
        "Conversations that wait": listed("space.list", status="waiting"),
        "Conversations on a repository": listed("space.list", repo_id=repos[4]),
        "A word that a tenth have": listed("space.list", query="ledger"),
        "A word that a hundredth have": listed("space.list", query="part42"),
        "A word that none has": listed("space.list", query="wombat"),
        "Two common words that never meet": listed("space.list", query="ledger login"),
        "Plans of a person": listed("plan.list", created_by=person_id),
        "Plans that are proposed": listed("plan.list", status="proposed"),
        "Plans on a repository": listed("plan.list", repo_id=repos[4]),
    }


async def streams(args: argparse.Namespace, stack: Stack) -> None:
    workspace, rows = await stack.api.workspace(), []
    spaces = [await workspace.space() for _ in range(args.streams // 10)]
    shapes = {"Ten on each conversation": spaces, "All on the workspace": [""] * len(spaces)}
    for name, targets in shapes.items():
        before, p95 = stack.megabytes("VmRSS")["gateway"], []
        for count in (1, len(targets)):
            with ExitStack() as open_sockets:
                readers = [
                    open_sockets.enter_context(connect(workspace, target))
                    for target in targets[:count] * 10
                ]
                # This one takes nothing.
                open_sockets.enter_context(connect(workspace, targets[0], receive_buffer=4096))
                p95.append(await delay_ms(args, workspace, spaces[:count], readers))
                kib = (stack.megabytes("VmRSS")["gateway"] - before) * 1024 / len(readers)
        ratio = p95[1] / p95[0]
        rows.append([name, *p95, ratio, kib, verdict(ratio <= MOST_FOR_STREAMS)])
    head = ["Streams", "With 10", f"With {args.streams:,}", "Ratio", "KiB a stream"]
    table("p95 ms from a change to its readers", [*head, f"At most {MOST_FOR_STREAMS}"], rows)


async def delay_ms(
    args: argparse.Namespace, workspace: Workspace, spaces: list[str], readers: list[socket.socket]
) -> float:
    """Renames conversations, with the time as the title."""
    await asyncio.sleep(2)
    since, seconds = time.monotonic_ns(), args.events / args.rate
    reading = asyncio.create_task(asyncio.to_thread(read, readers, seconds + 2))
    for n in range(args.events):
        await asyncio.sleep(max(0, since / 1e9 + n / args.rate - time.monotonic()))
        title = f"@{time.monotonic_ns()}"
        await workspace.call("space.update", space_id=spaces[n % len(spaces)], title=title)
    stamps = ((at, int(stamp)) for at, data in await reading for stamp in STAMP.findall(data))
    delays = sorted((at - stamp) / 1e6 for at, stamp in stamps if stamp > since)
    wanted = {args.events * 10, args.events * len(readers)}
    check(len(delays) in wanted, f"{len(delays)} events arrived, and not one of {wanted}")
    return percentile(delays, 0.95)


def read(readers: list[socket.socket], seconds: float) -> list[tuple[int, bytes]]:
    """It shares the cores with the services, so it parses nothing."""
    arrivals, end = [], time.monotonic() + seconds
    with select.epoll() as poll:
        for reader in readers:
            poll.register(reader, select.EPOLLIN)
        while time.monotonic() < end:
            for descriptor, _ in poll.poll(0.1):
                arrivals.append((time.monotonic_ns(), os.read(descriptor, 1 << 16)))
    return arrivals


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--conversations", type=command.count, default=100_000)
    flags.add_argument("--rounds", type=command.count, default=100, help="of each question")
    flags.add_argument("--streams", type=command.count, default=1000)
    flags.add_argument("--events", type=command.count, default=200, help="for each figure")
    flags.add_argument("--rate", type=command.count, default=10, help="events a second")
    flags.add_argument("--streams-only", action="store_true")
    command.run(main, flags)
