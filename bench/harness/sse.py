"""Readers of a space's stream. They share the cores with the services, so they do very little."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

from gateway import Json
from harness.api import Workspace
from harness.report import Failed, check

PATIENCE_SECONDS = 300


def address(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    assert parts.hostname and parts.port
    return parts.hostname, parts.port


def request(workspace: Workspace, space_id: str, token: str = "") -> bytes:
    """With no space, it is for the workspace's stream from now on."""
    path = f"spaces/{space_id}/events?after=0" if space_id else "events?after=now"
    return (
        f"GET /api/v1/{workspace.path(path)} HTTP/1.1\r\n"
        f"Host: {urlsplit(workspace.api.url).netloc}\r\n"
        f"Authorization: Bearer {token or workspace.api.token}\r\n\r\n"
    ).encode()


def connect(
    workspace: Workspace, space_id: str, token: str = "", receive_buffer: int = 0
) -> socket.socket:
    """An open stream as a bare socket, of which only the status has been read."""
    stream, accepted = socket.socket(), b"HTTP/1.1 200"
    if receive_buffer:
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    stream.settimeout(PATIENCE_SECONDS)
    stream.connect(address(workspace.api.url))
    stream.sendall(request(workspace, space_id, token))
    status = stream.recv(len(accepted))
    check(status == accepted, f"a stream was refused: {status!r}")
    return stream


class Reader(asyncio.Protocol):
    """Parses only the frames of one type, and gives them one by one.

    The gateway never splits a frame over chunks, so their sizes can pass as lines of no interest.
    """

    transport: asyncio.Transport

    def __init__(self, frame_type: str) -> None:
        self.mark = f'"type":"{frame_type}"'.encode()
        self.frames: asyncio.Queue[Json | None] = asyncio.Queue()
        self.head: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self.rest = b""

    async def open(self, workspace: Workspace, space: str) -> None:
        loop = asyncio.get_running_loop()
        self.transport, _ = await loop.create_connection(lambda: self, *address(workspace.api.url))
        self.transport.write(request(workspace, space))
        head = await asyncio.wait_for(self.head, PATIENCE_SECONDS)
        check(head.startswith(b"HTTP/1.1 200"), f"a stream was refused: {head!r}")

    async def next(self) -> Json:
        try:
            frame = await asyncio.wait_for(self.frames.get(), PATIENCE_SECONDS)
        except TimeoutError:
            raise Failed(f"no frame with {self.mark!r} came in {PATIENCE_SECONDS} s") from None
        if frame is None:
            raise Failed("the gateway closed a stream")
        return frame

    def close(self) -> None:
        self.transport.close()

    def data_received(self, data: bytes) -> None:
        if not self.head.done():
            self.head.set_result(data)
        lines, _, self.rest = (self.rest + data).rpartition(b"\n")
        if self.mark in lines:
            for line in lines.split(b"\n"):
                if self.mark in line:
                    self.frames.put_nowait(json.loads(line.removeprefix(b"data:")))
        if lines.endswith(b"\n0\r\n\r") or lines == b"0\r\n\r":
            self.close()

    def connection_lost(self, error: Exception | None) -> None:
        if not self.head.done():
            self.head.set_result(b"")
        self.frames.put_nowait(None)


async def converse(workspace: Workspace, space_id: str, texts: list[str]) -> None:
    """Has each message answered before the next, in a space that has had no run yet."""
    reader = Reader("run_finished")
    await reader.open(workspace, space_id)
    for text in texts:
        await workspace.call("space.send", space_id=space_id, text=text)
        ended = await reader.next()
        check(ended["outcome"] == "done", f"a turn did not finish: {ended}")
    reader.close()
