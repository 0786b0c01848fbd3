"""DBOS Transact. Steps run inside the workflow's own process, with no queue: its fastest path."""

import asyncio

from dbos import DBOS, SetWorkflowID

from harness.workloads import WORKLOADS, Lane, Shape
from peers.job import Job, measure, model


async def complete(label: str, sleep: float) -> str:
    return await model.complete(label, sleep)


async def run_lane(label: str, lane: Lane) -> None:
    for stage in lane:
        await asyncio.gather(*(step(label, sleep) for sleep in stage))


async def run_lanes(label: str, shape: Shape) -> None:
    # Steps must start in a fixed order, so independent lanes have to be child workflows.
    children = [await DBOS.start_workflow_async(lane_workflow, label, lane) for lane in shape]
    for child in children:
        await child.get_result()


# As decorators, these would make the functions untyped wherever DBOS is not installed.
step = DBOS.step()(complete)
lane_workflow = DBOS.workflow()(run_lane)
lanes_workflow = DBOS.workflow()(run_lanes)


async def run_plan(plan_id: str, workload: str) -> None:
    shape = WORKLOADS[workload].shape
    with SetWorkflowID(plan_id):
        if len(shape) == 1:
            await lane_workflow(plan_id, shape[0])
        else:
            await lanes_workflow(plan_id, shape)


def main() -> None:
    job = Job.read()
    quiet = {"enable_otlp": False, "log_level": "WARNING"}
    DBOS(config={"name": "bench", "system_database_url": job.database_url, **quiet})
    DBOS.launch()
    asyncio.run(measure(job, run_plan))
    DBOS.destroy()


if __name__ == "__main__":
    main()
