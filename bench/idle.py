"""The memory and CPU of each service with nothing to do: when it is new, and after some work."""

import argparse
import asyncio

from harness import command, plans
from harness.report import table, verdict
from harness.sources import facts
from harness.stack import SERVICES, started
from harness.workloads import Workload, fan

MOST_MB = 40
MOST_PERCENT = 0.5
DEFAULT_SLOTS = 8
SETTLING_SECONDS = 5


async def main(args: argparse.Namespace) -> None:
    async with started(args, DEFAULT_SLOTS) as stack:
        await asyncio.sleep(1)
        new = stack.megabytes("VmRSS")
        workspace = await stack.api.workspace()
        await workspace.call("memory_fact.import", facts=facts(range(500)))
        await plans.run(stack, workspace, Workload(fan(8), plans=20))
        await asyncio.sleep(SETTLING_SECONDS)
        with stack.sampled() as sample:
            await asyncio.sleep(args.seconds)
        resident, own = stack.megabytes("VmRSS"), stack.megabytes("RssAnon")

    rows = []
    for name in (*SERVICES, "nats", "postgres"):
        percent = 100 * sample.cpu_ms[name] / sample.ms
        memory = [it.get(name, "") for it in (new, resident, own)]
        is_ours = name in SERVICES
        result = verdict(resident[name] < MOST_MB and percent < MOST_PERCENT) if is_ours else ""
        rows.append([name, *memory, percent, result])
    title = f"Resident MB, and CPU over {args.seconds} s after 200 steps. No embedding model"
    target = f"Under {MOST_MB} MB and {MOST_PERCENT}%"
    table(title, ["Process", "New", "After work", "Not from files", "% of a core", target], rows)


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--seconds", type=command.count, default=30, help="to watch for")
    command.run(main, flags)
