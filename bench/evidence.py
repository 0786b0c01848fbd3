"""How often a step's evidence is right, and what time it adds, on a project's own commits.

Each commit is replayed as a plan of one step. The right answer comes from a clone outside of
Naqsha, in which git applies only the files that --tests names. The project's commands run there
as you, so give it a project that you trust.
"""

import argparse
import asyncio
import gzip
from base64 import b32encode
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from gateway import Json
from harness import command, plans
from harness.api import Workspace
from harness.outside import Outside
from harness.report import seconds_between, table
from harness.sources import git
from harness.stack import started

# A patch travels in its step's description.
MAX_PATCH = 30_000


def patch_of(repo: Path, commit: str) -> str:
    patch = git(repo, "diff", "--binary", f"{commit}~", commit).encode()
    return b32encode(gzip.compress(patch)).decode()


def text_at(repo: Path, commit: str, path: str) -> str:
    return git(repo, "show", f"{commit}:{path}") if git(repo, "ls-tree", commit, path) else ""


def right_answer(args: argparse.Namespace, clone: Outside, commit: str) -> str:
    repo, parent = clone.folder, f"{commit}~"
    git(repo, "reset", "--quiet", "--hard", parent)
    patch = git(repo, "diff", "--binary", parent, commit, "--", *args.tests)
    git(repo, "apply", "--index", "--allow-empty", stdin=patch.encode())
    for path in git(repo, "diff", "--name-only", parent, commit, "--", *args.source).splitlines():
        if args.tests_after and args.tests_after in (new := text_at(repo, commit, path)):
            code = text_at(repo, parent, path).partition(args.tests_after)[0]
            (repo / path).write_text(code + new[new.index(args.tests_after) :])
    if not git(repo, "diff", "--name-only", "--diff-filter=d", "HEAD"):
        return "no_new_tests"
    passes = clone.attempt(args.check).returncode == 0
    return "passes_without_change" if passes else "fails_without_change"


def usable_commits(args: argparse.Namespace, clone: Outside) -> Iterator[str]:
    """The latest that change the source, are small enough to send, and pass the check."""
    for commit in git(clone.folder, "rev-list", "--no-merges", "HEAD", "--", *args.source).split():
        git(clone.folder, "reset", "--quiet", "--hard", commit)
        if len(patch_of(clone.folder, commit)) > MAX_PATCH:
            print(f"{commit[:8]} is left out: it is too large")
        elif clone.attempt(args.check).returncode != 0:
            print(f"{commit[:8]} is left out: it fails the check")
        else:
            yield commit


async def replay(workspace: Workspace, repo_id: str, node: Json) -> tuple[Json, list[Json]]:
    """Gives the step's evidence, and the events of its plan."""
    plan = await plans.Plan.submit(workspace, await workspace.space(repo_id), [node])
    await plan.run()
    plan.reader.close()
    while True:
        shown = await workspace.call("plan.get", plan_id=plan.proposal["plan_id"])
        evidence = shown["nodes"][0]["evidence"]
        if evidence["proof"] or evidence.get("problem"):
            return evidence, await plan.events()
        await asyncio.sleep(0.1)


def timings(events: list[Json]) -> list[float]:
    """The step's own check, its evidence after its end, and the delivery's wait for that."""
    calls = [it for it in events if it["type"] == "tool_call" and it["tool"] == "check"]
    results = [it for it in events if it["type"] == "tool_result" and "check" in it["call_id"]]
    done = next(it for it in events if it["type"] == "step_changed" and it["state"] == "done")
    found = next((it for it in events if it["type"] == "evidence_changed"), done)
    wait = max(0.0, min(seconds_between(results[-1], it) for it in (found, events[-1])))
    return [seconds_between(calls[0], results[0]), seconds_between(done, found), wait]


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        await stack.check_sandbox()
        workspace, remote = await stack.api.workspace(), stack.folder / "repos" / "project"
        git(stack.folder, "clone", "--quiet", "--bare", str(args.repo.resolve()), str(remote))
        clone, rows, times = Outside(stack, str(remote), args.setup), [], []
        repo = await workspace.call("repo.add", name="project", url=str(remote), setup=args.setup)
        for _, commit in zip(range(args.commits), usable_commits(args, clone), strict=False):
            expected = right_answer(args, clone, commit)
            git(remote, "update-ref", "HEAD", f"{commit}~")
            orders = f"name={patch_of(remote, commit)} sleep=0 script=replay"
            paths = git(remote, "diff", "--name-only", f"{commit}~", commit).splitlines()
            node = {"key": "a", "title": commit, "description": orders, "paths": paths}
            evidence, events = await replay(workspace, repo["id"], node | {"check": args.check})
            found = evidence["proof"] or evidence["problem"]
            verdict = "right" if found == expected else f"WRONG: {expected}"
            subject = git(remote, "log", "-1", "--format=%h %<(40,trunc)%s", commit).strip()
            changed = " ".join(evidence.get("changed_tests", []))
            rows.append([subject, found, verdict, changed, *timings(events)])
            times += [timings(events)] if "run_id" in evidence else []

    head = ["Commit", "Proof", "Against git", "Changed tests"]
    seconds = ["Seconds of the check", "Of the evidence", "Of the delivery's wait"]
    table(args.repo.name, head + seconds, rows)
    if times:
        ratio = median(evidence / check for check, evidence, _ in times)
        row = [
            len(times),
            f"{ratio:.2f}",
            median(it[2] for it in times),
            max(it[2] for it in times),
        ]
        head = ["Steps", "Evidence over check, median", "Wait, median", "Longest wait"]
        table("Where the check had to run again", head, [row])


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--repo", type=Path, required=True, help="a local repository")
    flags.add_argument("--setup", required=True, help="its install command")
    flags.add_argument("--check", required=True, help="its test command")
    flags.add_argument("--source", nargs="+", required=True, help="git pathspecs of its code")
    flags.add_argument("--tests", nargs="+", required=True, help="git pathspecs of its tests")
    flags.add_argument("--tests-after", help="a text that starts the tests within a source file")
    flags.add_argument("--commits", type=command.count, default=10, help="how many to replay")
    command.run(main, flags)
