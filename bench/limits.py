"""Input past each limit of crates/protocol/src/limit.rs: is it refused, quickly, in flat memory?

A request is first sent at its limit, where it must be accepted. Memory is the most that any one
service's peak rose over what it held before the case. Each service runs under a cap on its data,
so one that needs more ends, and fails the benchmark.
"""

import argparse
import resource
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from harness import command, processes
from harness.api import Workspace
from harness.report import Failed, check, table, verdict
from harness.stack import SERVICES, Stack, started
from overflow import requests
from overflow.runs import Runs
from overflow.stated import LIMITS

MOST_MS = 250
MOST_MB = 64
CAP_MB = 512
# With any real window, compaction comes long before a transcript's limit.
ENDLESS_WINDOW = str(10**9)


class Trials:
    def __init__(self, stack: Stack, repeats: int) -> None:
        self.stack, self.repeats = stack, repeats
        self.rows: list[list[object]] = []
        self.faults: list[str] = []
        self.untried = set(LIMITS)

    async def request(
        self, limit: str, what: str, send: Callable[[], Awaitable[int]], *refusals: int
    ) -> None:
        with self._row(limit, what, MOST_MS) as (said, times):
            for _ in range(self.repeats):
                start = time.perf_counter()
                status = await send()
                times.append(1000 * (time.perf_counter() - start))
                check(status in refusals, f"it answered {status}")
            said.append(f"{status}, {self.repeats} times")

    async def run(self, limits: str, what: str, trial: Callable[[], Awaitable[str]]) -> None:
        """Not judged by its time, which is mostly that of making so much."""
        with self._row(limits, what, float("inf")) as (said, times):
            start = time.perf_counter()
            said.append(await trial())
            times.append(1000 * (time.perf_counter() - start))

    @contextmanager
    def _row(
        self, limits: str, what: str, most_ms: float
    ) -> Iterator[tuple[list[str], list[float]]]:
        self.untried -= set(limits.split())
        for service in SERVICES:
            processes.reset_peak(self.stack.pids[service])
        before = self.stack.megabytes("VmRSS")
        said: list[str] = []
        times: list[float] = []
        try:
            yield said, times
        except Failed as failure:
            self.faults.append(f"{what}: {failure}")
            self.rows.append([limits, what, "", "", "", "FAILED"])
            return
        peaks = self.stack.megabytes("VmHWM")
        rise, service = max((peaks[it] - before[it], it) for it in SERVICES)
        memory = f"{rise:.0f} ({service})" if rise >= 1 else "0"
        result = verdict(median(times) < most_ms and rise < MOST_MB)
        self.rows.append([limits, what, *said, median(times), memory, result])


async def main(args: argparse.Namespace) -> None:
    async with started(args, NAQSHA_MODEL_CONTEXT_TOKENS=ENDLESS_WINDOW) as stack:
        await stack.check_sandbox()
        for service in SERVICES:
            resource.prlimit(stack.pids[service], resource.RLIMIT_DATA, (CAP_MB << 20,) * 2)
        trials = Trials(stack, args.repeats)
        await try_requests(trials, await stack.api.workspace())

        workspace, url = await stack.api.workspace(), stack.repository("app", 1)
        runs = Runs(stack, workspace, (await workspace.call("repo.add", name="app", url=url))["id"])
        for case in runs.cases():
            if args.requests_only:
                trials.untried -= set(case[0].split())
            else:
                await trials.run(*case)

        target = f"under {MOST_MB} MB, and {MOST_MS} ms for a request"
        head = ["Limit", "Input", "What happens", "Median ms", "Peak MB added", "Result"]
        table(f"Past each limit. The target: {target}", head, trials.rows)
        faults = trials.faults + [f"no case tries {name}" for name in sorted(trials.untried)]
        check(not faults, "\n".join(faults))


async def try_requests(trials: Trials, workspace: Workspace) -> None:
    async def status(operation: str, body: bytes) -> int:
        return (await workspace.api.post(workspace.path(operation), body))[0]

    for case in await requests.cases(trials.stack, workspace):
        limit, path = LIMITS[case.limit], workspace.path(case.operation)
        most, past = (requests.compact(case.body(it)) for it in (limit - case.slack, limit + 1))
        answer, reply = await workspace.api.post(path, most)
        if answer != 200:
            trials.faults.append(f"{case.what}, at the limit: {answer} {reply[:300]!r}")
        send = partial(status, case.operation, past)
        await trials.request(case.limit, f"{case.what}: {limit + 1:,}", send, case.refusal)

    for name, what, operation, body in requests.awkward(await workspace.space()):
        await trials.request(name, what, partial(status, operation, body), 400, 422)

    upload, webhook = workspace.path("attachments?name=a"), await requests.webhook_path(workspace)
    for name, what, path, is_chunked in (
        ("BODY", "A body of 1 GiB", workspace.path("space.list"), False),
        ("BODY", "A body of 1 GiB, in chunks", workspace.path("space.list"), True),
        ("BODY", "A body of 1 GiB to MCP", workspace.path("mcp"), True),
        ("WEBHOOK", "A webhook of 1 GiB, in chunks", webhook, True),
        ("ATTACHMENT", "An attachment of 1 GiB", upload, False),
    ):
        await trials.request(name, what, partial(requests.pour, workspace, path, is_chunked), 413)

    async def upload_in_chunks() -> str:
        """With no stated length, it is refused only once the limit has been received."""
        check(await requests.pour(workspace, upload, True) == 413, "it was not refused")
        return "413"

    await trials.run("ATTACHMENT", "An attachment of 1 GiB, in chunks", upload_in_chunks)


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--repeats", type=command.count, default=25, help="of each refused request")
    flags.add_argument("--requests-only", action="store_true", help="leave out the slow cases")
    command.run(main, flags)
