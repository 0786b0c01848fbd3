"""Directs `naqsha scripted-model`, whose path is its argument. It prints the model's URL.

A reply is 20 chunks with no delay, unless the last user message holds orders:

    script=S name=N   first makes the tool calls of a script, one in each reply
    sleep=SECONDS     waits that long before the last reply
    tokens=N pace=S   sends N tokens S seconds apart, each holding the time at which it was sent
    flood=KIB         sends that much text

For each line of its input it prints the calls so far, how many of them are asleep now, and the
bytes of the last tool output and of the last request's largest image. It ends with its input.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import AsyncIterator
from functools import lru_cache

from gateway import Json
from mock.scripts import REMARK, SCRIPTS, TOKENS, Call

ORDER = re.compile(r"(script|name|sleep|tokens|pace|flood)=([\w.]+)")
LONGEST_ASK = 1 << 28

counts = {"calls": 0, "asleep": 0, "tool_output": 0, "image": 0}


@lru_cache(maxsize=4096)
def tool_calls(script: str, name: str) -> list[Call]:
    return SCRIPTS[script](name)


async def lines_for(ask: Json) -> AsyncIterator[Json]:
    counts["calls"] += 1
    counts["image"] = max((len(base64) * 3 // 4 for base64 in ask["images"]), default=0)
    if results := ask["results"]:
        counts["tool_output"] = len(results[-1].encode())
    orders = dict(ORDER.findall(ask["prompt"]))
    # A compaction has no tools, and quotes the orders of the turn that it sums up.
    is_scripted = "script" in orders and ask["tools"]
    calls = tool_calls(orders["script"], orders.get("name", "")) if is_scripted else []
    if len(results) < len(calls):
        tool, arguments = calls[len(results)]
        yield {"parts": [*REMARK, {"tool": tool, "input": arguments}]}
    elif "tokens" in orders:
        start = time.monotonic()
        for n in range(1, int(orders["tokens"]) + 1):
            await asyncio.sleep(start + n * float(orders["pace"]) - time.monotonic())
            yield {"parts": [f"@{time.monotonic_ns()} "], "more": True}
        yield {}
    elif "flood" in orders:
        for _ in range(int(orders["flood"]) // 64):
            yield {"parts": ["and so, " * 128] * 64, "more": True}
        yield {}
    else:
        if seconds := float(orders.get("sleep", 0)):
            counts["asleep"] += 1
            await asyncio.sleep(seconds)
            counts["asleep"] -= 1
        yield {"parts": TOKENS}


async def answer(ask: Json, model: asyncio.StreamWriter) -> None:
    async for line in lines_for(ask):
        model.write(json.dumps(line | {"id": ask["id"]}).encode() + b"\n")
        await model.drain()


async def direct(asks: asyncio.StreamReader, model: asyncio.StreamWriter) -> None:
    print(json.loads(await asks.readline()), flush=True)
    async with asyncio.TaskGroup() as replies:
        async for ask in asks:
            replies.create_task(answer(json.loads(ask), model))


async def main(program: str) -> None:
    pipe = asyncio.subprocess.PIPE
    model = await asyncio.create_subprocess_exec(
        program, "scripted-model", stdin=pipe, stdout=pipe, limit=LONGEST_ASK
    )
    assert model.stdin
    assert model.stdout
    directing = asyncio.create_task(direct(model.stdout, model.stdin))
    while await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps(counts), flush=True)
    directing.cancel()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
