"""No engine and no storage: the share of each workload spent in the HTTP client and the mock."""

import asyncio

from harness.workloads import WORKLOADS, Lane
from peers.job import Job, measure, model


async def run_lane(plan_id: str, lane: Lane) -> None:
    for stage in lane:
        await asyncio.gather(*(model.complete(plan_id, sleep) for sleep in stage))


async def run_plan(plan_id: str, workload: str) -> None:
    await asyncio.gather(*(run_lane(plan_id, lane) for lane in WORKLOADS[workload].shape))


if __name__ == "__main__":
    asyncio.run(measure(Job.read(), run_plan))
