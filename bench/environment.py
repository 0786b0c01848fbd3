"""What the sandbox costs a project's tests, and what a warm checkout saves a later step.

It takes a local repository, with its own install and test commands. Those run outside of the
sandbox too, as you, so give it a project that you trust. Pass any variable that they need, such as
SSL_CERT_FILE, with --set.
"""

import argparse
import os
from pathlib import Path
from statistics import median

from gateway import Json
from harness import command, plans
from harness.outside import Outside
from harness.report import seconds_between, table, verdict
from harness.sources import git
from harness.stack import started
from harness.workloads import Shape, chain, side_by_side

WARM_TARGET = 0.1
SANDBOX_TARGET = 1.1


def waits(events: list[Json]) -> list[float]:
    """For each step, from its claim to its first tool call, which the mock makes at once."""
    calls = [it for it in events if it["type"] == "tool_call"]
    starts = [it for it in events if it["type"] == "run_started" and it["kind"] == "step"]
    return [
        seconds_between(start, next(it for it in calls if it["run_id"] == start["run_id"]))
        for start in starts
    ]


def last_command(events: list[Json]) -> float:
    """With the gate, the start of the sandbox and the search for edits."""
    call, result = [it for it in events if it["type"] in ("tool_call", "tool_result")][-2:]
    return seconds_between(call, result)


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        await stack.check_sandbox()
        workspace, url = await stack.api.workspace(), str(stack.folder / "repos" / "project")
        git(stack.folder, "clone", "--quiet", "--bare", str(args.repo.resolve()), url)
        settings = {"setup": args.setup, "env": {"SUITE": args.suite}}
        repo = await workspace.call("repo.add", name="project", url=url, **settings)

        async def run(shape: Shape, script: str) -> list[Json]:
            space = await workspace.space(repo["id"])
            _, [plan] = await plans.run_in(stack, workspace, [space], shape, script)
            return await plan.events()

        cold, *warm = waits(await run(chain(4), "write"))
        beside = max(waits(await run(side_by_side(2), "write")))
        clone, inside, outside = Outside(stack, url, args.setup), [], []
        clone.run(args.suite)
        for _ in range(args.rounds):
            inside.append(last_command(await run(chain(1), "suite")))
            outside.append(clone.time(args.suite))
            os.sync()

    rows = [
        [name, seconds, f"{seconds / cold:.3f}", verdict(seconds / cold <= WARM_TARGET)]
        for name, seconds in [("A later step", median(warm)), ("One beside another", beside)]
    ]
    head = ["Before the first model call", "Seconds", "Ratio", f"At most {WARM_TARGET}"]
    table(args.repo.name, head, [["The first step", cold, "1", ""], *rows])
    ratio = median(inside) / median(outside)
    row = [median(outside), median(inside), f"{ratio:.3f}", verdict(ratio <= SANDBOX_TARGET)]
    title = f"`{args.suite}`: the median of {args.rounds} rounds, each after a first run"
    table(title, ["Seconds outside", "As a tool call", "Ratio", f"At most {SANDBOX_TARGET}"], [row])


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--repo", type=Path, required=True, help="a local repository")
    flags.add_argument("--setup", required=True, help="its install command")
    flags.add_argument("--suite", required=True, help="its test command")
    flags.add_argument("--rounds", type=command.count, default=5, help="timed rounds")
    command.run(main, flags)
