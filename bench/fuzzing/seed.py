"""A workspace that holds one of each kind of thing, in the states that operations ask for."""

import json

from harness import plans
from harness.api import Workspace
from harness.sources import facts
from harness.sse import Reader, converse
from harness.stack import Stack
from harness.workloads import chain

COPIES = 3
LISTS = """agent.list repo.list member.list token.list space.list plan.list approval.list team.list
pipeline.list pipeline_run.list memory_fact.list memory_policy.list""".split()


async def fill(stack: Stack, workspace: Workspace) -> str:
    """Gives a text that holds the ids of all that it has made."""
    url, agent = stack.repository("app", 5), workspace.agent_id
    repo = (await workspace.call("repo.add", name="app", url=url))["id"]
    await plans.run_in(stack, workspace, [await workspace.space(repo)], chain(2), "write")
    await converse(workspace, await workspace.space(repo), ["script=write name=turn"])
    await workspace.call("memory_fact.import", facts=facts(range(20)))
    made = []
    for n in range(COPIES):
        await workspace.viewer_token(f"Viewer {n}")
        await workspace.call("team.save", name=f"Team {n}", leader_id=agent)

        space, nodes = await workspace.space(), plans.nodes_of(chain(2))
        await workspace.call("plan.submit", space_id=space, goal="Wait", nodes=nodes)
        await fail_a_plan(workspace)

        space, asking = await workspace.space(), Reader("approval_opened")
        await asking.open(workspace, space)
        await workspace.call("space.send", space_id=space, text="script=questions name=1")
        made.append(await asking.next())
        asking.close()

        node = {
            "key": "s0_0_0",
            "type": "promptAgent",
            "config": {"agentId": agent, "prompt": "Hi"},
        }
        pipeline = await workspace.call("pipeline.save", name=f"Pipeline {n}", nodes=[node])
        await workspace.call("pipeline.start", pipeline_id=pipeline["id"])

        lines = [{"number": 1, "record": {"type": "policy", "domain": "code", "rule": f"Do {n}"}}]
        staged = await workspace.call("memory_import.stage", lines=lines)
        await workspace.call("memory_import.commit", import_id=staged["import_id"])
        made.append(await workspace.call("memory_import.stage", lines=lines))
    return json.dumps([workspace.id, made, [await workspace.call(it) for it in LISTS]])


async def fail_a_plan(workspace: Workspace) -> None:
    nodes = plans.nodes_of(chain(2), "blocked")
    plan = await plans.Plan.submit(workspace, await workspace.space(), nodes)
    await plan.approve()
    while (await plan.reader.next())["status"] == "running":
        pass
    plan.reader.close()
