"""Sends what schemathesis makes of the OpenAPI document to a stack of its own. Any 5xx fails it.

So does a reply that breaks the document, a request that gets no reply, or a panic in a log.
"""

import argparse
import asyncio
import json
import sys
from collections import Counter
from pathlib import Path

from fuzzing import seed
from gateway import Json
from harness import command
from harness.report import check, table
from harness.stack import BENCH, SERVICES, Stack, started, stop

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
CONFIG = """
max-stream-events = 1

# A stream with nothing to say is only left when its time is up.
[[operations]]
include-method = "GET"
generation.max-examples = 5
"""


async def main(args: argparse.Namespace) -> None:
    async with started(args, slots=64) as stack:
        (stack.folder / "ids").write_text(await seed.fill(stack, await stack.api.workspace()))
        status = await run_schemathesis(stack, args)
        calls = [json.loads(line) for line in (stack.folder / "calls").read_text().splitlines()]
        print_calls(calls, args.seed)

        faults = {it["operation"]: it["detail"] for it in reversed(calls) if "detail" in it}
        for detail in faults.values():
            print(f"\n{detail}")
        check(not faults, f"there was a 5xx from {', '.join(faults)}")
        for service in SERVICES:
            log = stack.folder / f"{service}.log"
            check("panicked" not in log.read_text(), f"there is a panic in {log}")
        check(status == 0, f"schemathesis has more to say in {stack.folder}/schemathesis.log")


async def run_schemathesis(stack: Stack, args: argparse.Namespace) -> int:
    (stack.folder / "schemathesis.toml").write_text(CONFIG)
    options = [
        f"--header=Authorization: Bearer {stack.api.token}",
        f"--checks={CHECKS}",
        f"--phases={','.join(args.phases)}",
        f"--max-examples={args.examples}",
        f"--seed={args.seed}",
        f"--include-path-regex={args.only}",
        "--mode=all",
        "--continue-on-failure",
        "--no-shrink",
        "--max-redirects=0",
        "--request-timeout=20",
        "--suppress-health-check=all",
        "--generation-database=none",
        "--generation-with-security-parameters=false",
    ]
    with (stack.folder / "schemathesis.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("st"),
            "run",
            *options,
            f"{stack.api.url}/api/v1/openapi.json",
            cwd=stack.folder,
            env=stack.bare_env | {"PYTHONPATH": str(BENCH), "SCHEMATHESIS_HOOKS": "fuzzing.hooks"},
            stdout=log,
            stderr=log,
        )
    stack.cleanup.push_async_callback(stop, process)
    return await process.wait()


def print_calls(calls: list[Json], seed: int) -> None:
    check(calls, "schemathesis sent nothing")
    operations = {it["operation"] for it in calls}
    accepted = {it["operation"] for it in calls if it["status"] < 300}
    statuses = Counter(str(it["status"]) if it["status"] < 500 else "5xx" for it in calls)
    columns = sorted({*statuses, "5xx"})
    row = [len(operations), len(accepted), len(calls), *(statuses[it] for it in columns)]
    head = ["Operations", "With a success", "Requests", *columns]
    table(f"Replies to schemathesis, with seed {seed}", head, [row])
    if refused := sorted(operations - accepted):
        print(f"\nOnly ever refused: {', '.join(refused)}.")


if __name__ == "__main__":
    flags, phases = command.parser(__doc__), ("coverage", "fuzzing")
    flags.add_argument("--examples", type=command.count, default=20, help="for each operation")
    flags.add_argument("--phases", nargs="+", choices=phases, default=phases)
    flags.add_argument("--only", default=".", metavar="REGEX", help="of the paths to try")
    flags.add_argument("--seed", type=int, default=1, help="of the requests")
    command.run(main, flags)
