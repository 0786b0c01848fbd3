"""What every peer shares: its orders, the body of a step, and the timing loop."""

import asyncio
import json
import sys
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from typing import Any

import aiohttp

from harness.processes import sampled
from harness.report import check
from harness.workloads import WORKLOADS
from mock.scripts import EXPECTED_TEXT


@dataclass(frozen=True)
class Job:
    database_url: str
    model_url: str
    pids: dict[str, int]

    @staticmethod
    def read() -> "Job":
        return Job(**json.loads(sys.stdin.readline()))


class Model:
    """The one thing a step does: stream a chat completion and return its text."""

    url = ""
    calls = 0
    session: Any = None

    async def complete(self, label: str, sleep: float) -> str:
        message = {"role": "user", "content": f"{label} sleep={sleep}"}
        request = {"model": "mock", "stream": True, "messages": [message]}
        text = ""
        async with self.session.post(f"{self.url}/chat/completions", json=request) as response:
            response.raise_for_status()
            async for line in response.content:
                if line.startswith(b"data: {"):
                    for choice in json.loads(line[6:])["choices"]:
                        text += choice["delta"].get("content") or ""
        check(text == EXPECTED_TEXT, f"unexpected completion: {text!r}")
        self.calls += 1
        return text


model = Model()


async def measure(job: Job, run_plan: Callable[[str, str], Awaitable[None]]) -> None:
    """For each line of input, times the workload of that name and prints a line of JSON.

    `run_plan` takes a new id and the workload's name.
    """
    model.url = job.model_url
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as model.session:
        print("ready", flush=True)
        while name := (await asyncio.to_thread(sys.stdin.readline)).strip():
            workload = WORKLOADS[name]
            model.calls, ids = 0, [uuid.uuid4().hex for _ in range(workload.plans)]
            with sampled(job.pids) as sample:
                await asyncio.gather(*(run_plan(plan_id, name) for plan_id in ids))
            check(model.calls == workload.steps, f"{model.calls} calls for {workload.steps} steps")
            print(json.dumps(asdict(sample)), flush=True)
