"""The limits that a model or a tool can meet. Each case says what came of it, or fails."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from gateway import Json
from harness.api import Workspace
from harness.report import check
from harness.sse import Reader
from harness.stack import Stack
from overflow.requests import compact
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
            ("PAGE", "Listing 2 MiB of facts", self.long_list),
        ]

    async def turn(self, text: str, outcome: str = "done") -> tuple[Json, dict[str, Json]]:
        """Gives the run, and its last event of each type."""
        space, reader = await self.workspace.space(self.repo_id), Reader("run_finished")
        await reader.open(self.workspace, space)
        await self.workspace.call("space.send", space_id=space, text=text)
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

    async def long_list(self) -> str:
        size = LIMITS["FACT"]
        for domain in "abcd":
            new = [f"{domain}{n} ".ljust(size, "x") for n in range(32)]
            facts = [{"domain": domain, "topic": "size", "content": it} for it in new]
            await self.workspace.call("memory_fact.import", facts=facts)
        page = await self.workspace.call("memory_fact.list", limit=1000)
        check(page["next"], "it all came in one page")
        return check_cut(len(compact(page["items"][:-1])), "PAGE")


def check_cut(size: int, limit: str) -> str:
    check(LIMITS[limit] / 2 < size <= LIMITS[limit], f"{size} bytes were kept of {limit}")
    return "Cut"
