"""Everyday features through each interface, in a usual workspace and in one ten times its size.

Each size has a stack of its own, and the two take turns. A job that is the same in both should take
at most twice as long in the larger, and one that has ten times as much to do at most ten times.
"""

import argparse
import time
from statistics import median

from everyday import interfaces
from everyday.interfaces import Job
from everyday.workspace import fill
from harness import command
from harness.report import table, verdict
from harness.stack import started

TIMES = 10
HEAD = ["Interface", "Job", "Grows", "Usual ms", "Ten times ms", "Ratio", "Result"]
INTERFACES = {
    "API": interfaces.through_api,
    "CLI": interfaces.through_commands,
    "MCP": interfaces.through_mcp,
}


async def milliseconds(job: Job) -> float:
    start = time.perf_counter()
    await job.run()
    return 1000 * (time.perf_counter() - start)


def row(interface: str, name: str, grows: bool, usual: float, large: float) -> list[object]:
    is_met = large / usual <= (TIMES if grows else 2)
    return [interface, name, "yes" if grows else "", usual, large, large / usual, verdict(is_met)]


async def main(args: argparse.Namespace) -> None:
    unlimited = {"NAQSHA_RATE_LIMIT": "1000000"}
    async with started(args, 16, **unlimited) as one, started(args, 16, **unlimited) as other:
        sizes, rows = (await fill(one, 1), await fill(other, TIMES)), []
        # Pages come first, since the other jobs add to the workspaces.
        if "web" in args.interfaces:
            usual, large = [await interfaces.time_pages(it, args.rounds) for it in sizes]
            for n, (name, (_, grows)) in enumerate(interfaces.pages(sizes[0]).items()):
                rows.append(row("Web", name, grows, median(usual[n]), median(large[n])))
        for interface in ("CLI", "MCP", "API"):
            jobs = [INTERFACES[interface](it) for it in sizes if interface in args.interfaces]
            for pair in zip(*jobs, strict=True):
                rounds = [[await milliseconds(job) for job in pair] for _ in range(args.rounds)]
                small, big = map(median, zip(*rounds, strict=True))
                rows.append(row(interface, pair[0].name, pair[0].grows, small, big))
        table(f"Medians of {args.rounds} rounds", HEAD, rows)


if __name__ == "__main__":
    flags, every = command.parser(__doc__), [*INTERFACES, "web"]
    flags.add_argument("--rounds", type=command.count, default=7)
    flags.add_argument("--interfaces", nargs="+", choices=every, default=every)
    command.run(main, flags)
