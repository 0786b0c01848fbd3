"""What a step of edits costs, against a git worktree for each task, and how that grows.

The peer does what other agent tools do: `git worktree add`, the edits, `git commit` and removal.
It calls no model and pushes nothing. Naqsha's time is from approval until the branch is delivered,
with a model call for each edit. All repositories are on the same disk, and both sides have a clone.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import command, plans
from harness.api import Workspace
from harness.report import check, table, verdict
from harness.sources import FILE_BYTES, FIRST_LINE, git
from harness.stack import Stack, started
from harness.workloads import chain
from mock.scripts import EDITED_FILES, EDITED_LINE, edited_paths

LEAST_SPEEDUP = 2
MOST_FOR_TEN_TIMES_THE_FILES = 3
MOST_FOR_TEN_TIMES_THE_STEPS = 12


@dataclass(frozen=True)
class Repository:
    stack: Stack
    workspace: Workspace
    id: str
    remote: Path
    clone: Path

    @staticmethod
    async def create(stack: Stack, name: str, files: int, attributes: str = "") -> "Repository":
        workspace, remote = await stack.api.workspace(), stack.repository(name, files, attributes)
        repo = await workspace.call("repo.add", name=name, url=remote)
        clone = stack.folder / f"clone-{name}"
        git(stack.folder, "clone", "--quiet", "--no-checkout", remote, str(clone))
        return Repository(stack, workspace, repo["id"], Path(remote), clone)

    async def plan_ms(self, steps: int, script: str) -> float:
        """Runs a chain, and checks that each of its steps has one commit with all its edits."""
        space, count = await self.workspace.space(self.id), 1 if script == "one_edit" else 10
        sample, [plan] = await plans.run_in(
            self.stack, self.workspace, [space], chain(steps), script
        )
        done = await self.workspace.call("plan.get", plan_id=plan.proposal["plan_id"])
        branch = done["branches"][0]["branch"]
        changed = git(self.remote, "diff", "--name-only", "main", branch).split()
        edited = [path for node in done["nodes"] for path in edited_paths(node["key"], count)]
        check(sorted(changed) == sorted(edited), f"the branch changes {changed}, not {edited}")
        commits = int(git(self.remote, "rev-list", "--count", f"main..{branch}"))
        check(commits == steps, f"the branch has {commits} commits for {steps} steps")
        return sample.ms

    def worktree_ms(self) -> float:
        folder, start = self.clone.with_name("task"), time.perf_counter()
        git(self.clone, "worktree", "add", "--quiet", "-B", "task", str(folder), "origin/main")
        for path in edited_paths("task", 10):
            (folder / path).write_text((folder / path).read_text().replace(FIRST_LINE, EDITED_LINE))
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@localhost"]
        git(folder, *identity, "-c", "gc.auto=0", "commit", "--quiet", "--all", "-m", "Edit")
        git(self.clone, "worktree", "remove", str(folder))
        return 1000 * (time.perf_counter() - start)


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        small = await Repository.create(stack, "small", EDITED_FILES)
        large = await Repository.create(stack, "large", 10 * EDITED_FILES)
        converting = await Repository.create(stack, "converting", EDITED_FILES, "* text=auto\n")
        cases = {
            "5,000 files": (small, "ten_edits"),
            "50,000 files": (large, "ten_edits"),
            "5,000 files with `* text=auto`": (converting, "ten_edits"),
            "5,000 files, and a command": (small, "ten_edits_and_command"),
            "50,000 files, and a command": (large, "ten_edits_and_command"),
        }
        rows, warm = [], {}
        for name, (repo, script) in cases.items():
            first, ours, theirs = await repo.plan_ms(1, script), [], []
            for _ in range(args.rounds):
                ours.append(await repo.plan_ms(1, script))
                theirs.append(repo.worktree_ms())
            warm[name] = (median(ours), median(theirs))
            rows.append([name, first, *warm[name], median(theirs) / median(ours)])
        title = (
            f"A plan of one step with ten edits, on files of {FILE_BYTES // 1000} kB, in ms: "
            f"the median of {args.rounds} rounds"
        )
        head = ["Repository", "The first time", "Naqsha", "A worktree", "Times as fast"]
        table(title, head, rows)
        short, long = [await small.plan_ms(n, "one_edit") for n in (args.steps, 10 * args.steps)]

    (on_small, of_peer), (on_large, _) = warm["5,000 files"], warm["50,000 files"]
    speedup, by_files, by_steps = of_peer / on_small, on_large / on_small, long / short
    print(f"\nChains of {args.steps:,} and {10 * args.steps:,}: {short:,.0f} and {long:,.0f} ms.")
    targets = [
        ["Times as fast as a worktree", speedup, speedup >= LEAST_SPEEDUP],
        ["Cost of ten times the files", by_files, by_files <= MOST_FOR_TEN_TIMES_THE_FILES],
        ["Cost of ten times the steps", by_steps, by_steps <= MOST_FOR_TEN_TIMES_THE_STEPS],
    ]
    verdicts = [[name, ratio, verdict(bool(is_met))] for name, ratio, is_met in targets]
    table("Targets", ["Ratio", "Measured", "Result"], verdicts)


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--steps", type=command.count, default=100, help="in the shorter chain")
    flags.add_argument("--rounds", type=command.count, default=5, help="timed rounds")
    command.run(main, flags)
