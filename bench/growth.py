"""Whether a step costs more in a large plan, a long conversation or a database with a history."""

import argparse
from collections.abc import Awaitable, Callable
from functools import partial

from harness import command, history, plans
from harness.processes import Sample
from harness.report import (
    check,
    median_cpu_ms,
    median_ms,
    print_statements,
    product_cpu_ms,
    table,
    verdict,
)
from harness.sources import prose
from harness.sse import converse
from harness.stack import started
from harness.workloads import Workload, chain, fan

SMALL = 100
MOST_FOR_SIZE = 1.5
# No growth, less the noise between two medians.
MOST_FOR_AGE = 1.2
MESSAGE_BYTES = 1000

# The steps of a plan, and what runs it.
Case = tuple[int, Callable[[], Awaitable[Sample]]]


async def main(args: argparse.Namespace) -> None:
    rows = []

    async def compare(name: str, most: float, *cases: Case, rounds: int = args.rounds) -> None:
        results: list[list[Sample]] = [[] for _ in cases]
        for _ in range(rounds):
            for samples, (_, run) in zip(results, cases, strict=True):
                samples.append(await run())
        ms, cpu = [], []
        for samples, (steps, _) in zip(results, cases, strict=True):
            ms.append(median_ms(samples) / steps)
            cpu.append(product_cpu_ms(median_cpu_ms(samples)) / steps)
        ratio = ms[1] / ms[0]
        rows.append([name, *ms, ratio, cpu[1] / cpu[0], f"at most {most}", verdict(ratio <= most)])
        print_statements(name, results[1], cases[1][0], "step")

    short = Workload(chain(SMALL))
    async with started(args) as stack:
        workspace = await stack.api.workspace()
        usual: Case = (SMALL, partial(plans.run, stack, workspace, short))
        await plans.run(stack, workspace, Workload(fan(8), plans=10))

        # A second stack, so that the two can take turns.
        async with started(args) as old:
            its = await old.api.workspace()
            await plans.run(old, its, Workload(fan(8), plans=10))
            history.multiply(old, args.tickets // 100)
            tickets = old.sql("SELECT count(*) FROM planner.tickets WHERE state = 'done'")
            check(tickets >= args.tickets, f"there are only {tickets} finished tickets")
            aged: Case = (SMALL, partial(plans.run, old, its, short))
            await compare(f"After {tickets:,} finished tickets", MOST_FOR_AGE, usual, aged)

        space = await workspace.space()
        await converse(workspace, space, [prose(n, MESSAGE_BYTES) for n in range(args.turns)])

        async def in_conversation() -> Sample:
            return (await plans.run_in(stack, workspace, [space], short.shape))[0]

        name = f"After {args.turns} turns of 1 kB in its space"
        await compare(name, MOST_FOR_AGE, usual, (SMALL, in_conversation))

        for kind, shape in (("chain", chain), ("fan", lambda nodes: fan(nodes - 2))):
            sizes = [Workload(shape(nodes)) for nodes in (SMALL, args.nodes)]
            cases = [(it.steps, partial(plans.run, stack, workspace, it)) for it in sizes]
            name = f"A {kind} of {args.nodes:,}, against one of {SMALL}"
            await compare(name, MOST_FOR_SIZE, *cases, rounds=args.large_rounds)

    title = f"Median ms for each step. The base is a plan of {SMALL} steps in a new space"
    table(title, ["Case", "Base", "Grown", "Ratio", "Ratio of CPU", "Target", "Result"], rows)
    print("\nThe finished tickets are copies of 100 real ones, with their runs and events.")


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--nodes", type=command.count, default=1000, help="of a large plan")
    flags.add_argument("--turns", type=command.count, default=200, help="of a long conversation")
    flags.add_argument("--tickets", type=command.count, default=100_000, help="of a long history")
    flags.add_argument("--rounds", type=command.count, default=5, help="of the small plans")
    flags.add_argument("--large-rounds", type=command.count, default=3, help="of the large plans")
    command.run(main, flags)
