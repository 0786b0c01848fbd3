"""Loaded by schemathesis. It runs in the stack's folder, reads `ids` there and writes `calls`."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import schemathesis

ID = re.compile(r"([a-z]+)_[0-9a-f]{32}")
# The shares of ids that are swapped for real ones, and of other fields that get a likely value.
REAL_IDS, LIKELY_VALUES = 0.9, 0.5
LIKELY: dict[str, object] = {"revision": 1, "version": 1, "from": 1, "to": 1, "key": "s0_0_0"}
STREAM_SECONDS = 1

dice = random.Random(0)
known: dict[str, list[str]] = defaultdict(list)


def learn(text: str) -> None:
    for found in ID.finditer(text):
        ids = known[found[1]]
        # Every other id belongs to the first workspace.
        if found[0] not in ids and not (found[1] == "ws" and ids):
            ids.append(found[0])


def grounded(value: Any, field: str = "") -> Any:
    """Names things that exist. Made-up text is never fetched as an address, or run as a command."""
    if isinstance(value, dict):
        return {name: grounded(it, name) for name, it in value.items()}
    if isinstance(value, list):
        return [grounded(it, field) for it in value]
    if field in LIKELY and dice.random() < LIKELY_VALUES:
        return LIKELY[field]
    if not isinstance(value, str):
        return value
    if field == "url":
        return str(Path("repos").resolve()) + "/" + value
    if field in ("setup", "check"):
        return "# " + value.replace("\n", "\n# ")
    if (found := ID.fullmatch(value)) and known[found[1]] and dice.random() < REAL_IDS:
        # Half the time one of the first, which were made to be in a useful state.
        return dice.choice(known[found[1]][: dice.choice((16, None))])
    return value


def before_call(_context: Any, case: Any, kwargs: dict[str, Any]) -> None:
    case.path_parameters, case.body = grounded(case.path_parameters), grounded(case.body)
    if case.operation.method.upper() == "GET":
        kwargs["timeout"] = STREAM_SECONDS


def after_call(_context: Any, case: Any, response: Any) -> None:
    text = response.content.decode(errors="replace")
    call = {"operation": case.operation.definition.raw["operationId"]}
    if response.status_code == 200 and not call["operation"].endswith(("audit", "audit.list")):
        learn(text)
    if response.status_code >= 500:
        request = response.request
        call["detail"] = f"{request.method} {request.path_url} {request.body!r:.2000} gave {text}"
    with Path("calls").open("a") as calls:
        print(json.dumps(call | {"status": response.status_code}), file=calls)


learn(Path("ids").read_text())
schemathesis.hook(before_call)
schemathesis.hook(after_call)
