"""The limits that a model or a tool can meet. Each case says what came of it, or fails."""

import random
import struct
import zlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from gateway import Json
from harness.api import Workspace
from harness.report import check
from harness.sse import Reader
from harness.stack import Stack
from overflow.requests import compact, upload
from overflow.stated import LIMITS

Trial = Callable[[], Awaitable[str]]


@dataclass(frozen=True)
class Runs:
    stack: Stack
    workspace: Workspace
    repo_id: str

    def cases(self) -> list[tuple[str, str, Trial]]:
        """Each with the names of its limits, and what it is."""
        todos, questions = LIMITS["TODOS"] + 1, LIMITS["QUESTIONS"] + 1
        return [
            ("MESSAGE SUMMARY", "A reply of 512 KiB", self.long_reply),
            ("REPLY", "A reply that goes on for 1 GiB", lambda: self.fails("flood=1048576")),
            ("REPLY", "A tool call of 4 MiB", lambda: self.fails("script=large_call name=4096")),
            ("TOOL_OUTPUT PREVIEW", "A command that prints 1 GB", self.loud_command),
            ("TOOL_OUTPUT", "Editing a file of 40 MB", lambda: self.refused("large_file")),
            ("DIFF", "A change of 39 MB", self.large_diff),
            ("TODOS", f"{todos} todos", lambda: self.refused(f"todos name={todos}")),
            (
                "QUESTIONS",
                f"{questions} questions",
                lambda: self.refused(f"questions name={questions}"),
            ),
            ("TRANSCRIPT", "Tool calls of 25 MiB in all", self.long_transcript),
            ("ATTACHMENT", "A log of 32 MiB", self.largest_attachment),
            ("SPACE_ATTACHMENTS", "501 attachments in a conversation", self.many_attachments),
            ("IMAGE", "A photograph of 27 MB", self.large_image),
            ("IMAGE", "A small file that decodes to 1.2 GB", self.image_bomb),
            ("POLICY_CHECKS", "80 KiB of policies' checks", self.many_checks),
            ("PAGE", "Listing 2 MiB of facts", self.long_list),
        ]

    async def turn(
        self, text: str, outcome: str = "done", files: Sequence[str] = ()
    ) -> tuple[Json, dict[str, Json]]:
        """Gives the run, and its last event of each type."""
        space, reader = await self.workspace.space(self.repo_id), Reader("run_finished")
        await reader.open(self.workspace, space)
        await self.workspace.call("space.send", space_id=space, text=text, attachment_ids=files)
        ended = await reader.next()
        reader.close()
        check(ended["outcome"] == outcome, f"the run ended as {ended['outcome']}: {ended['error']}")
        run = await self.workspace.call("run.get", run_id=ended["run_id"])
        return run, {it["type"]: it for it in await self.workspace.events(space)}

    async def fails(self, text: str) -> str:
        run, _ = await self.turn(text, "model_error")
        check("limit" in run["error"], f"the run failed for another reason: {run['error']}")
        return "The run fails"

    async def refused(self, script: str) -> str:
        _, last = await self.turn(f"script={script}")
        check(last["tool_result"]["is_error"], f"the call was run: {last['tool_result']}")
        return "The call fails"

    async def long_reply(self) -> str:
        run, last = await self.turn("flood=512")
        check_cut(len(last["agent_message"]["text"].encode()), "MESSAGE")
        return check_cut(len(run["summary"].encode()), "SUMMARY")

    async def loud_command(self) -> str:
        _, last = await self.turn("script=loud_command")
        check_cut((await self.stack.model_counts())["tool_output"], "TOOL_OUTPUT")
        return check_cut(len(last["tool_result"]["output"].encode()), "PREVIEW")

    async def large_diff(self) -> str:
        run, _ = await self.turn("script=large_diff")
        [diff] = (await self.workspace.call("run.diff", run_id=run["id"]))["items"]
        check(diff["is_cut"], "the diff does not say that it was cut")
        return check_cut(len(compact(diff["patch"])), "DIFF")

    async def long_transcript(self) -> str:
        await self.turn("script=large_calls name=30", "transcript_limit")
        return "The run fails"

    async def largest_attachment(self) -> str:
        log = b"A line.\n" * (LIMITS["ATTACHMENT"] // 8)
        await self.turn("Read it", files=[await upload(self.workspace, "a.log", log)])
        return "Accepted"

    async def many_attachments(self) -> str:
        message, most = {"space_id": await self.workspace.space(), "text": "Read"}, 20
        for _ in range(LIMITS["SPACE_ATTACHMENTS"] // most):
            files = [await upload(self.workspace, "a.log", b"A line") for _ in range(most)]
            await self.workspace.call("space.send", **message, attachment_ids=files)
        last = [await upload(self.workspace, "a.log", b"A line")]
        return await self.is_refused("space.send", message | {"attachment_ids": last})

    async def large_image(self) -> str:
        noise = random.Random(1)
        photograph = png(3000, lambda: noise.randbytes(9000))
        await self.turn("Look", files=[await upload(self.workspace, "a.png", photograph)])
        sent = (await self.stack.model_counts())["image"]
        check(0 < sent <= LIMITS["IMAGE"], f"the model was sent an image of {sent} bytes")
        return "Made smaller"

    async def image_bomb(self) -> str:
        bomb = png(20_000, lambda: bytes(60_000))
        await self.turn("Look", files=[await upload(self.workspace, "a.png", bomb)])
        check((await self.stack.model_counts())["image"] == 0, "the model was sent it")
        return "Not shown"

    async def many_checks(self) -> str:
        policy = {"type": "policy", "domain": "code", "check": "x" * 2048, "check_active": True}
        lines = [{"number": n, "record": policy | {"rule": f"Rule {n}"}} for n in range(1, 41)]
        staged = await self.workspace.call("memory_import.stage", lines=lines)
        return await self.is_refused("memory_import.commit", staged)

    async def is_refused(self, operation: str, body: Json) -> str:
        status, reply = await self.workspace.api.post(self.workspace.path(operation), compact(body))
        check(status == 422, f"it answered {status}: {reply[:300]!r}")
        return "422"

    async def long_list(self) -> str:
        size = LIMITS["FACT"]
        for domain in "abcd":
            new = [f"{domain}{n} ".ljust(size, "x") for n in range(32)]
            facts = [{"domain": domain, "topic": "size", "content": it} for it in new]
            await self.workspace.call("memory_fact.import", facts=facts)
        page = await self.workspace.call("memory_fact.list", limit=1000)
        check(page["next"], "it all came in one page")
        return check_cut(len(compact(page["items"][:-1])), "PAGE")


def png(side: int, row: Callable[[], bytes]) -> bytes:
    """A square image in RGB."""

    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(b"\0" + row()) for _ in range(side)) + packer.flush()
    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def check_cut(size: int, limit: str) -> str:
    check(LIMITS[limit] / 2 < size <= LIMITS[limit], f"{size} bytes were kept of {limit}")
    return "Cut"
