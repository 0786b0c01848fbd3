"""A running Naqsha, through its gateway at NAQSHA_URL with the server admin's NAQSHA_TOKEN."""

import http.client
import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
FACTS_AT_ONCE = 250


class Gateway:
    def __init__(self) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(os.environ["NAQSHA_URL"]).netloc)
        self.headers = {"Authorization": f"Bearer {os.environ['NAQSHA_TOKEN']}"}

    def call(self, path: str, **body: object) -> Json:
        self.connection.request("POST", f"/api/v1/{path}", json.dumps(body).encode(), self.headers)
        response = self.connection.getresponse()
        reply: Json = json.load(response)
        if response.status != 200:
            sys.exit(f"{path}: {reply['detail']}")
        return reply


class Workspace:
    """Found by its name if an earlier run has made it, so that nothing is embedded twice."""

    def __init__(self, gateway: Gateway, name: str) -> None:
        known = [it for it in gateway.call("workspace.list")["items"] if it["name"] == name]
        self.gateway = gateway
        self.id = (known[0] if known else gateway.call("workspace.create", name=name))["id"]

    def call(self, operation: str, **body: object) -> Json:
        return self.gateway.call(f"workspaces/{self.id}/{operation}", **body)

    def write(self, facts: Sequence[Json]) -> list[str]:
        parts = (facts[n : n + FACTS_AT_ONCE] for n in range(0, len(facts), FACTS_AT_ONCE))
        return [id for part in parts for id in self.call("memory_fact.import", facts=part)["ids"]]

    def wait_for_index(self) -> None:
        while (status := self.call("memory.status"))["state"] != "ready" or status["pending"]:
            if status["state"] in ("off", "failed"):
                sys.exit(f"search by meaning is {status['state']}: {status['error']}")
            time.sleep(1)

    def recall(self, query: str, mode: str = "hybrid", limit: int = 10) -> list[Json]:
        reply = self.call("memory.recall", query=query, mode=mode, limit=limit)
        if reply["notice"]:
            sys.exit(reply["notice"])
        hits: list[Json] = reply["items"]
        return hits


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[int(share * (len(ordered) - 1))]
