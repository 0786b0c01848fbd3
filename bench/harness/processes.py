"""The CPU time and memory of processes, from Linux's /proc."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

MS_PER_TICK = 1000 / os.sysconf("SC_CLK_TCK")


@dataclass
class Sample:
    """One timed stretch: how long it took, and the CPU that each process used meanwhile."""

    ms: float = 0
    cpu_ms: dict[str, float] = field(default_factory=dict)
    # By the text of each SQL statement: its calls, and their milliseconds.
    statements: dict[str, tuple[int, float]] = field(default_factory=dict)


@contextmanager
def sampled(pids: Mapping[str, int]) -> Iterator[Sample]:
    """Each process counts with its descendants, and this one alone as `client`."""
    sample, before = Sample(), cpu_ms(pids)
    own, start = time.process_time(), time.perf_counter()
    yield sample
    sample.ms, own = 1000 * (time.perf_counter() - start), time.process_time() - own
    sample.cpu_ms = {name: ms - before[name] for name, ms in cpu_ms(pids).items()}
    sample.cpu_ms["client"] = 1000 * own


def cpu_ms(pids: Mapping[str, int]) -> dict[str, float]:
    totals = dict.fromkeys(pids, 0.0)
    for name, members in families(pids).items():
        for pid in members:
            with suppress(OSError):  # It has just ended.
                # The id that clock_getcpuclockid(3) gives. /proc counts only whole ticks.
                totals[name] += 1000 * time.clock_gettime((~pid << 3) | 2)
                ended_children = _stat(pid)[13:15]
                totals[name] += MS_PER_TICK * sum(map(int, ended_children))
    return totals


def families(pids: Mapping[str, int]) -> dict[str, list[int]]:
    """Each process with its living descendants."""
    children = defaultdict(list)
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            children[int(_stat(pid)[1])].append(pid)

    def family(pid: int) -> list[int]:
        return [pid, *(member for child in children[pid] for member in family(child))]

    return {name: family(pid) for name, pid in pids.items()}


def descendant(ancestor: int, program: str) -> int:
    """The topmost process under `ancestor` that runs this program."""
    for pid in families({program: ancestor})[program]:
        with suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text().strip() == program:
                return pid
    raise LookupError(f"process {ancestor} has not started {program}")


def megabytes(pid: int, kind: str) -> float:
    """`kind` is a line of /proc/PID/status, such as VmRSS, RssAnon or VmHWM."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{kind}:")[1].split()[0]) / 1024


def reset_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def _stat(pid: int) -> list[str]:
    """The fields after the program's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
