"""Whether a late turn of a long conversation costs the planner more than an early one.

Both are measured over a few turns, in two spaces that take turns, so that noise meets both alike.
"""

import argparse

from harness import command
from harness.api import Workspace
from harness.processes import Sample
from harness.report import check, median_cpu_ms, print_statements, table, verdict
from harness.sources import prose
from harness.sse import Reader
from harness.stack import Stack, started

MOST = 1.5
EARLY_TURN = 10
TURNS_IN_A_SAMPLE = 10
MESSAGE_BYTES = 300
PROCESSES = ("planner", "postgres", "runner")


class Conversation:
    def __init__(self, workspace: Workspace, space_id: str) -> None:
        self.workspace, self.space_id, self.reader = workspace, space_id, Reader("run_finished")

    @staticmethod
    async def after(workspace: Workspace, turns: int) -> "Conversation":
        conversation = Conversation(workspace, await workspace.space())
        await conversation.reader.open(workspace, conversation.space_id)
        await conversation.talk(turns)
        return conversation

    async def talk(self, turns: int) -> None:
        for number in range(turns):
            text = prose(number, MESSAGE_BYTES)
            await self.workspace.call("space.send", space_id=self.space_id, text=text)
            ended = await self.reader.next()
            check(ended["outcome"] == "done", f"a turn did not finish: {ended}")

    async def sample(self, stack: Stack) -> Sample:
        with stack.sampled() as sample:
            await self.talk(TURNS_IN_A_SAMPLE)
        return sample


async def main(args: argparse.Namespace) -> None:
    early, late = [], []
    async with started(args) as stack:
        workspace = await stack.api.workspace()
        long = await Conversation.after(workspace, args.turns)
        for _ in range(args.rounds):
            short = await Conversation.after(workspace, EARLY_TURN - TURNS_IN_A_SAMPLE // 2)
            early.append(await short.sample(stack))
            late.append(await long.sample(stack))
            short.reader.close()

    before, after = median_cpu_ms(early), median_cpu_ms(late)
    rows = []
    for name in PROCESSES:
        ratio = after[name] / before[name]
        target = [f"at most {MOST}", verdict(ratio <= MOST)] if name == "planner" else ["", ""]
        each = [cpu[name] / TURNS_IN_A_SAMPLE for cpu in (before, after)]
        rows.append([name, *each, ratio, *target])
    head = ["Process", f"Turn {EARLY_TURN}", f"Turn {args.turns:,}", "Ratio", "Target", "Result"]
    table(f"CPU ms for a turn: the median of {args.rounds} rounds", head, rows)
    print_statements("a late turn", late, TURNS_IN_A_SAMPLE, "turn")


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--turns", type=command.count, default=2000, help="of the long conversation")
    flags.add_argument("--rounds", type=command.count, default=10, help="timed rounds")
    command.run(main, flags)
