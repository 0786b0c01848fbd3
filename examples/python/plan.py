"""Asks for a plan, follows it, approves it when you say so, and prints its diff.

Run it as `plan.py REQUEST`, with NAQSHA_URL and NAQSHA_TOKEN set. docs/clients.md says
how to generate `naqsha_client`.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import httpx
from naqsha_client import AuthenticatedClient, models
from naqsha_client.api.agent import agent_list
from naqsha_client.api.plan import plan_approve, plan_diff, plan_get
from naqsha_client.api.repo import repo_list
from naqsha_client.api.space import space_create, space_send
from naqsha_client.api.workspace import workspace_list

Reply = TypeVar("Reply")
client = AuthenticatedClient(os.environ["NAQSHA_URL"], os.environ["NAQSHA_TOKEN"])


def ok(reply: Reply | models.Problem | None) -> Reply:
    if reply is None or isinstance(reply, models.Problem):
        sys.exit(reply.detail if reply else "the gateway gave no reply")
    return reply


def events(workspace: str, space: str) -> Iterator[object]:
    """The generated functions do not stream, so this reads the stream and resumes it."""
    path, after = f"/api/v1/workspaces/{workspace}/spaces/{space}/events", 0
    http = client.get_httpx_client()
    while True:
        with (
            suppress(httpx.TransportError),
            http.stream("GET", f"{path}?after={after}") as stream,
        ):
            if stream.is_client_error:
                stream.raise_for_status()
            for line in stream.iter_lines():
                if line.startswith("data:") and "seq" in (
                    frame := json.loads(line[5:])
                ):
                    after = frame["seq"]
                    # A later release may add types of event.
                    with suppress(KeyError, ValueError):
                        yield from models.LoggedPage.from_dict(
                            {"items": [frame], "next": None}
                        ).items
        time.sleep(1)


def main(request: str) -> None:
    workspace = (
        ok(workspace_list.sync(client=client, body=models.ListWorkspaces())).items[0].id
    )
    agent = ok(
        agent_list.sync(workspace, client=client, body=models.ListAgents())
    ).items[0]
    repos = ok(
        repo_list.sync(workspace, client=client, body=models.ListRepos(limit=1))
    ).items
    new = models.CreateSpace(
        agent.id, mode=models.Mode.PLAN, repo_ids=[it.id for it in repos]
    )
    space = ok(space_create.sync(workspace, client=client, body=new)).id
    ok(
        space_send.sync(
            workspace, client=client, body=models.SendMessage(space, request)
        )
    )

    for event in events(workspace, space):
        if isinstance(event, models.LoggedAgentMessage):
            print(event.text)
        elif isinstance(event, models.LoggedPlanChanged):
            print(f"{event.goal}: {event.status}")
            if event.status == models.PlanStatus.PROPOSED:
                decide(workspace, event.plan_id, event.revision)
            elif event.status == models.PlanStatus.COMPLETED:
                whole = models.GetPlanDiff(event.plan_id)
                for diff in ok(
                    plan_diff.sync(workspace, client=client, body=whole)
                ).items:
                    print(diff.patch)
                return
            elif event.status != models.PlanStatus.RUNNING:
                sys.exit(event.reason or 1)


def decide(workspace: str, plan_id: str, revision: int) -> None:
    """A person approves what they have read, so this shows the steps of that very revision."""
    plan = ok(
        plan_get.sync(workspace, client=client, body=models.GetPlan(plan_id, revision))
    )
    for node in plan.nodes:
        print(f"- {node.title}")
    if input("Approve? ") != "yes":
        sys.exit("It is not approved.")
    ok(
        plan_approve.sync(
            workspace, client=client, body=models.ApprovePlan(plan_id, revision)
        )
    )


if __name__ == "__main__":
    main(sys.argv[1])
