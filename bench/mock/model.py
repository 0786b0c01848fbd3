"""An OpenAI-compatible streaming chat endpoint on loopback. It prints its URL, and ends with stdin.

It streams 20 chunks with no delay, unless the last user message holds orders:

    script=S name=N   first makes the tool calls of a script, one in each reply
    sleep=SECONDS     waits that long before the last reply
    tokens=N pace=S   sends N tokens S seconds apart, each holding the time at which it was sent
    flood=KIB         sends that much text

GET /v1/counts gives the calls so far, how many of them are asleep now, and the bytes of the last
tool output that it was sent.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import AsyncIterator
from functools import lru_cache

from gateway import Json
from mock.scripts import REMARK, SCRIPTS, TOKENS

ORDER = re.compile(r"(script|name|sleep|tokens|pace|flood)=([\w.]+)")
LENGTH = re.compile(rb"(?im)^content-length: *(\d+)")
ARGUMENT_FRAGMENT = 16
MOST_FRAGMENTS = 256

counts = {"calls": 0, "asleep": 0, "tool_output": 0}


def head(content_type: str) -> bytes:
    lines = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nTransfer-Encoding: chunked\r\n\r\n"
    return lines.encode()


def chunk(text: str) -> bytes:
    data = text.encode()
    return b"%x\r\n%s\r\n" % (len(data), data)


def event(delta: Json, finish_reason: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    about = {"id": "mock", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    return chunk(f"data: {json.dumps(about | {'choices': [choice]})}\n\n")


def words(tokens: list[str]) -> bytes:
    return b"".join(event({"content": token}) for token in tokens)


def ending(finish_reason: str) -> bytes:
    return event({}, finish_reason) + chunk("data: [DONE]\n\n") + chunk("")


STREAM = head("text/event-stream")
COMPLETION = STREAM + words(TOKENS) + ending("stop")


@lru_cache(maxsize=4096)
def tool_calls(script: str, name: str) -> list[bytes]:
    replies = []
    for n, (tool, arguments) in enumerate(SCRIPTS[script](name)):
        text = json.dumps(arguments)
        fragments: list[Json] = [{"id": f"call{n}", "function": {"name": tool}}]
        size = max(ARGUMENT_FRAGMENT, len(text) // MOST_FRAGMENTS)
        for at in range(0, len(text), size):
            fragments.append({"function": {"arguments": text[at : at + size]}})
        call = b"".join(event({"tool_calls": [{"index": 0, **it}]}) for it in fragments)
        replies.append(STREAM + words(REMARK) + call + ending("tool_calls"))
    return replies


async def complete(request: Json) -> AsyncIterator[bytes]:
    messages = request["messages"]
    counts["calls"] += 1
    if messages[-1]["role"] == "tool":
        counts["tool_output"] = len(messages[-1]["content"].encode())
    asked = max(n for n, message in enumerate(messages) if message["role"] == "user")
    orders = dict(ORDER.findall(str(messages[asked]["content"])))
    made = sum(message["role"] == "assistant" for message in messages[asked:])
    # A compaction has no tools, and quotes the orders of the turn that it sums up.
    is_scripted = "script" in orders and request.get("tools")
    calls = tool_calls(orders["script"], orders.get("name", "")) if is_scripted else []
    if made < len(calls):
        yield calls[made]
    elif "tokens" in orders:
        yield STREAM
        start = time.monotonic()
        for n in range(1, int(orders["tokens"]) + 1):
            await asyncio.sleep(start + n * float(orders["pace"]) - time.monotonic())
            yield words([f"@{time.monotonic_ns()} "])
        yield ending("stop")
    elif "flood" in orders:
        yield STREAM
        kibibyte = words(["and so, " * 128])
        for _ in range(int(orders["flood"])):
            yield kibibyte
        yield ending("stop")
    else:
        if seconds := float(orders.get("sleep", 0)):
            counts["asleep"] += 1
            await asyncio.sleep(seconds)
            counts["asleep"] -= 1
        yield COMPLETION


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            request = await reader.readuntil(b"\r\n\r\n")
            length = LENGTH.search(request)
            body = await reader.readexactly(int(length[1]) if length else 0)
            if request.startswith(b"POST /v1/chat/completions "):
                async for part in complete(json.loads(body)):
                    writer.write(part)
                    await writer.drain()
            elif request.startswith(b"GET /v1/counts "):
                writer.write(head("application/json") + chunk(json.dumps(counts)) + chunk(""))
            else:
                writer.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
    except (asyncio.IncompleteReadError, ConnectionError):
        pass  # The client went away.
    finally:
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=4096)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
