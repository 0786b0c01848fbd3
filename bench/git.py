"""What git adds to a step: the same plans without a repository, and on a large one.

The repository is on the same disk, so no network's time is in these figures.
"""

import argparse
from pathlib import Path

from harness import command, plans
from harness.processes import Sample
from harness.report import check, median_cpu_ms, median_ms, product_cpu_ms, table
from harness.sources import FILE_BYTES, git
from harness.stack import started
from harness.workloads import Shape, chain, side_by_side


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        workspace, url = await stack.api.workspace(), stack.repository("large", args.files)
        repo_id = (await workspace.call("repo.add", name="large", url=url))["id"]

        async def run(shape: Shape, repo_ids: list[str], script: str) -> Sample:
            space = await workspace.space(*repo_ids)
            sample, [plan] = await plans.run_in(stack, workspace, [space], shape, script)
            if script:
                done = await workspace.call("plan.get", plan_id=plan.proposal["plan_id"])
                [published] = done["branches"]
                changed = git(Path(url), "diff", "--name-only", "main", published["branch"]).split()
                written = sorted(f"{node['key']}.txt" for node in done["nodes"])
                check(changed == written, f"the branch changes {changed}, not {written}")
            return sample

        steps = args.steps
        cases: dict[str, tuple[Shape, list[str], str]] = {
            "A chain, no repository": (chain(steps), [], ""),
            "A chain that changes nothing": (chain(steps), [repo_id], ""),
            "A chain, each step writes a file": (chain(steps), [repo_id], "write"),
            "Side by side, each step writes a file": (side_by_side(steps), [repo_id], "write"),
        }
        await run(chain(steps), [], "")
        with stack.sampled() as first:
            await run(chain(1), [repo_id], "write")
        results: dict[str, list[Sample]] = {name: [] for name in cases}
        for _ in range(args.rounds):
            for name, case in cases.items():
                results[name].append(await run(*case))

    rows, bare = [], median_ms(next(iter(results.values()))) / steps
    for name, samples in results.items():
        ms = median_ms(samples) / steps
        rows.append(
            [name, ms, ms - bare, ms / bare, product_cpu_ms(median_cpu_ms(samples)) / steps]
        )
    title = (
        f"Plans of {steps} steps with their final merge, on {args.files:,} files of "
        f"{FILE_BYTES // 1000} kB: the median of {args.rounds} rounds"
    )
    table(title, ["Plan", "ms a step", "Added", "Ratio", "CPU ms a step"], rows)
    print(f"\nA runner's first step there, with submitting and its clone: {first.ms:,.0f} ms.")


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--files", type=command.count, default=5000, help="in the repository")
    flags.add_argument("--steps", type=command.count, default=5, help="in each plan")
    flags.add_argument("--rounds", type=command.count, default=3, help="timed rounds")
    command.run(main, flags)
