"""LangGraph with its Postgres checkpointer and durability="sync". One graph node for each step."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, StateGraph
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from harness.workloads import WORKLOADS, Shape
from peers.job import Job, measure, model


class State(TypedDict):
    # Keep only the newest text so the state does not grow. Every step's own text is still
    # stored, as its row in checkpoint_writes.
    text: Annotated[str, lambda _old, new: new]


def node(sleep: float) -> Callable[[State, RunnableConfig], Awaitable[State]]:
    async def step(_state: State, config: RunnableConfig) -> State:
        return {"text": await model.complete(config["configurable"]["thread_id"], sleep)}

    return step


def build(shape: Shape) -> Any:
    graph = StateGraph(State)
    for i, lane in enumerate(shape):
        previous = [START]
        for j, stage in enumerate(lane):
            names = [f"s{i}_{j}_{k}" for k in range(len(stage))]
            for name, sleep in zip(names, stage, strict=True):
                graph.add_node(name, node(sleep))
                graph.add_edge(previous if len(previous) > 1 else previous[0], name)
            previous = names
    return graph


async def main(job: Job) -> None:
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool = AsyncConnectionPool(job.database_url, min_size=20, kwargs=options, open=False)
    async with pool:
        await pool.wait()
        saver = AsyncPostgresSaver(pool)
        await saver.setup()
        # Compiling is not timed, as submitting a plan to Naqsha is not.
        graphs = {
            name: build(it.shape).compile(checkpointer=saver) for name, it in WORKLOADS.items()
        }

        async def run_plan(plan_id: str, workload: str) -> None:
            # A saver runs one query at a time, even on a pool, so each plan gets its own.
            own = graphs[workload].copy({"checkpointer": AsyncPostgresSaver(pool)})
            config = {"configurable": {"thread_id": plan_id}, "recursion_limit": 1000}
            await own.ainvoke({"text": ""}, config, durability="sync")

        await measure(job, run_plan)


if __name__ == "__main__":
    asyncio.run(main(Job.read()))
