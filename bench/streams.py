"""The time from a model's token to each client, with many streams over many live runs.

The mock writes the time into each token. It is run twice: the second time beside readers that
ask for a log of many megabytes and then take none of it.
"""

import argparse
import asyncio
import os
import re
import select
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from gateway import percentile
from harness import command, plans
from harness.api import Workspace
from harness.report import check, table, verdict
from harness.sse import connect
from harness.stack import Stack, started
from harness.workloads import side_by_side

MOST_P99_MS = 100
STAMP = re.compile(rb"@(\d+) ")
END = b'"run_finished"'
SILENCE_SECONDS = 60
# More than the sockets and the gateway hold for one reader.
BACKLOG_STEPS, BACKLOG_KIB = 200, 48

# What a stream gave, piece by piece, each with the time at which it was read.
Arrivals = list[tuple[int, bytes]]


async def main(args: argparse.Namespace) -> None:
    async with started(args) as stack:
        workspace = await stack.api.workspace()
        people = [await workspace.viewer_token(f"Viewer {n}") for n in range(args.runs)]
        long_log = await space_with_long_log(workspace)
        rows = [[0, *await watch(args, stack, workspace, people)]]
        with ExitStack() as open_sockets:
            stalled = [
                open_sockets.enter_context(connect(workspace, long_log, receive_buffer=4096))
                for _ in range(args.stalled)
            ]
            rows.append([args.stalled, *await watch(args, stack, workspace, people)])
            dropped = sum(await asyncio.gather(*(asyncio.to_thread(ends, it) for it in stalled)))

    title = (
        f"Milliseconds from a token to a client: {args.runs * args.readers:,} streams over "
        f"{args.runs} runs, each of {args.rate} tokens a second for {args.seconds} s"
    )
    head = ["Stalled readers", "Tokens read", "p50", "p99", "Most", "Gateway MB"]
    table(title, [*head, "Gateway CPU %", "Client CPU %", f"p99 under {MOST_P99_MS}"], rows)
    print(f"\nThe gateway ended {dropped} of the {args.stalled} stalled streams.")


async def space_with_long_log(workspace: Workspace) -> str:
    space, nodes = await workspace.space(), plans.nodes_of(side_by_side(BACKLOG_STEPS))
    for node in nodes:
        node["description"] = f"flood={BACKLOG_KIB}"
    plan = await plans.Plan.submit(workspace, space, nodes)
    await plan.run()
    plan.reader.close()
    return space


async def watch(
    args: argparse.Namespace, stack: Stack, workspace: Workspace, people: list[str]
) -> list[object]:
    spaces, tokens = [await workspace.space() for _ in people], args.rate * args.seconds
    with ExitStack() as open_sockets:
        streams = [
            open_sockets.enter_context(connect(workspace, space, token))
            for space, token in zip(spaces, people, strict=True)
            for _ in range(args.readers)
        ]
        with stack.sampled() as sample:
            reading = asyncio.create_task(asyncio.to_thread(read, streams))
            for space in spaces:
                text = f"tokens={tokens} pace={1 / args.rate:f}"
                await workspace.call("space.send", space_id=space, text=text)
                # People do not all press Enter at once.
                await asyncio.sleep(1 / len(spaces))
            arrivals = await reading
        megabytes = stack.megabytes("VmRSS")["gateway"]

    times = []
    for stream in arrivals:
        its = list(delays_ms(stream))
        check(len(its) == tokens, f"a stream had {len(its)} of its run's {tokens} tokens")
        times += its
    times.sort()
    p50, p99 = percentile(times, 0.5), percentile(times, 0.99)
    cpu = [100 * sample.cpu_ms[name] / sample.ms for name in ("gateway", "client")]
    return [len(times), p50, p99, times[-1], megabytes, *cpu, verdict(p99 < MOST_P99_MS)]


def read(streams: list[socket.socket]) -> list[Arrivals]:
    """Until each run has finished. It shares the cores with the services, so it parses nothing."""
    arrivals: dict[int, Arrivals] = {stream.fileno(): [(0, b"")] for stream in streams}
    with select.epoll() as poll:
        for descriptor in arrivals:
            poll.register(descriptor, select.EPOLLIN)
        left = len(streams)
        while left:
            ready = poll.poll(SILENCE_SECONDS)
            check(ready, f"{left} streams never had the end of their run")
            for descriptor, _ in ready:
                data, pieces = os.read(descriptor, 32768), arrivals[descriptor]
                check(data, "the gateway closed the stream of a reader that kept up")
                if END in pieces[-1][1][-len(END) :] + data:
                    poll.unregister(descriptor)
                    left -= 1
                pieces.append((time.monotonic_ns(), data))
    return list(arrivals.values())


def delays_ms(arrivals: Arrivals) -> Iterator[float]:
    """For each token, until it first came: in a delta, or else in the stored message."""
    seen, rest = set(), b""
    for at, data in arrivals:
        lines, _, rest = (rest + data).rpartition(b"\n")
        for stamp in STAMP.findall(lines):
            if stamp not in seen:
                seen.add(stamp)
                yield (at - int(stamp)) / 1e6


def ends(stream: socket.socket) -> bool:
    """Reads what has piled up, to see whether the gateway has given up on this reader."""
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    stream.settimeout(3)
    tail = b""
    with suppress(TimeoutError):
        with suppress(ConnectionError):
            while not tail.endswith(b"\r\n0\r\n\r\n") and (data := stream.recv(1 << 20)):
                tail = tail[-8:] + data
        return True
    return False


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--runs", type=command.count, default=100, help="live at once")
    flags.add_argument("--readers", type=command.count, default=10, help="of each run")
    flags.add_argument("--rate", type=command.count, default=20, help="tokens a second in a run")
    flags.add_argument("--seconds", type=command.count, default=15, help="that each run takes")
    flags.add_argument("--stalled", type=command.count, default=5, help="readers that take nothing")
    command.run(main, flags)
