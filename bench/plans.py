"""The same plans on Naqsha, LangGraph and DBOS, with one Postgres and one mock model.

Each round runs every workload on every engine, and the engines take turns to go first.
"""

import argparse
import asyncio
import sys
from importlib.metadata import version

from harness import command, plans
from harness.processes import Sample
from harness.report import median_cpu_ms, median_ms, print_statements, table, verdict
from harness.stack import started
from harness.workloads import WORKLOADS
from peers.process import Peer

RIVALS = ("langgraph", "dbos")
# The baseline is no engine: only the model's calls.
ENGINES = ("naqsha", *RIVALS, "baseline")
# How many times as fast as the best rival Naqsha has to be.
SPEEDUPS = {"chain": 1.0, "fan": 2.0, "many": 2.0}
SKEW_OVERHEAD = 0.03

# By engine.
Samples = dict[str, list[Sample]]


async def main(args: argparse.Namespace) -> None:
    results: dict[str, Samples] = {it: {name: [] for name in args.engines} for it in args.workloads}
    async with started(args, args.slots) as stack:
        workspace = await stack.api.workspace()
        peers = {it: await Peer.start(stack, it) for it in args.engines if it != "naqsha"}
        for number in range(-args.warmups, args.rounds):
            first = number % len(args.engines)
            for workload, samples in results.items():
                for engine in args.engines[first:] + args.engines[:first]:
                    if engine in peers:
                        await asyncio.sleep(plans.SETTLING_SECONDS)
                        sample = await peers[engine].run(workload)
                    else:
                        sample = await plans.run(stack, workspace, WORKLOADS[workload])
                    if number >= 0:
                        samples[engine].append(sample)
            print(f"round {number + 1} of {args.rounds} is done", file=sys.stderr)

    print(f"\n{', '.join(f'{it} {version(it)}' for it in RIVALS if it in peers) or 'No peer'}.")
    head = ["Workload", "Steps", *args.engines, "Best peer ÷ Naqsha", "Target", "Result"]
    rows = [row(workload, samples) for workload, samples in results.items()]
    table(f"Milliseconds: the median of {args.rounds} rounds (least to most)", head, rows)
    if args.cpu:
        print_cpu(results)
    for workload, samples in results.items():
        print_statements(workload, samples.get("naqsha", []), WORKLOADS[workload].steps, "step")


def row(workload: str, engines: Samples) -> list[object]:
    medians = {engine: median_ms(samples) for engine, samples in engines.items()}
    times = [
        f"{medians[name]:,.0f} ({min(it.ms for it in runs):,.0f}–{max(it.ms for it in runs):,.0f})"
        for name, runs in engines.items()
    ]
    ours = medians.get("naqsha")
    best = min((medians[name] for name in RIVALS if name in medians), default=None)
    speedup = best / ours if best and ours else None
    if workload in SPEEDUPS:
        target = f"at least {SPEEDUPS[workload]:g}"
        result = verdict(speedup >= SPEEDUPS[workload]) if speedup else ""
    else:
        path = WORKLOADS[workload].critical_path_ms
        target = f"within {SKEW_OVERHEAD:.0%} of {path:,.0f} ms"
        over = ours / path - 1 if ours else None
        result = "" if over is None else f"{verdict(over <= SKEW_OVERHEAD)}: {over:.1%}"
    return [workload, WORKLOADS[workload].steps, *times, speedup or "", target, result]


def print_cpu(results: dict[str, Samples]) -> None:
    rows, names = [], []
    for workload, engines in results.items():
        for engine, samples in engines.items():
            cpu, steps = median_cpu_ms(samples), WORKLOADS[workload].steps
            names = list(cpu)
            each = [ms / steps for ms in (*cpu.values(), sum(cpu.values()))]
            rows.append([workload, engine, *each])
    title = "CPU ms for each step. A peer's engine runs in its client"
    table(title, ["Workload", "Engine", *names, "All"], rows)


if __name__ == "__main__":
    flags = command.parser(__doc__)
    flags.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    flags.add_argument("--engines", nargs="+", choices=ENGINES, default=["naqsha", *RIVALS])
    flags.add_argument("--warmups", type=int, default=1, help="untimed rounds")
    flags.add_argument("--rounds", type=command.count, default=4, help="timed rounds")
    flags.add_argument("--slots", type=command.count, default=1000, help="of the one runner")
    flags.add_argument("--cpu", action="store_true", help="print each process's CPU for a step")
    command.run(main, flags)
