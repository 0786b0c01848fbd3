"""The throughput of several runners against that of one, on steps whose model takes a second."""

import argparse

from harness import command, plans
from harness.report import table, verdict
from harness.stack import started
from harness.workloads import Workload, side_by_side

STEP_SECONDS = 1.0
# The share of a perfect speed-up that it has to reach: 3.6 times with four.
EFFICIENCY = 0.9


async def main(args: argparse.Namespace) -> None:
    workload, rates = Workload(side_by_side(args.steps, STEP_SECONDS)), {}
    async with started(args, args.slots) as stack:
        workspace = await stack.api.workspace()
        for runners in range(1, args.runners + 1):
            if runners > 1:
                await stack.serve("runner", f"runner{runners}")
            if runners in (1, args.runners):
                await plans.run(stack, workspace, Workload(side_by_side(runners * args.slots, 0.1)))
                rates[runners] = (
                    1000 * args.steps / (await plans.run(stack, workspace, workload)).ms
                )

    rows = []
    for runners, rate in rates.items():
        ratio, least = rate / rates[1], EFFICIENCY * runners
        judged = [f"at least {least:g}", verdict(ratio >= least)] if runners > 1 else ["", ""]
        rows.append([runners, rate, runners * args.slots / STEP_SECONDS, ratio, *judged])
    title = f"A plan of {args.steps} independent steps of 1 s, with {args.slots} slots in a runner"
    table(title, ["Runners", "Steps/s", "Ideal", "Ratio", "Target", "Result"], rows)


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--runners", type=command.count, default=4, help="to compare with one")
    flags.add_argument("--slots", type=command.count, default=8, help="of each runner")
    flags.add_argument("--steps", type=command.count, default=160, help="in the plan")
    command.run(main, flags)
