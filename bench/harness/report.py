"""Tables, verdicts and checks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from statistics import median

from gateway import Json
from harness.processes import Sample

STATEMENTS = 16
STATEMENT_WIDTH = 130


class Failed(Exception):
    """The work was not done as it should be, so its figures would mean nothing."""


def check(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def seconds_between(first: Json, last: Json) -> float:
    return (
        datetime.fromisoformat(last["at"]) - datetime.fromisoformat(first["at"])
    ).total_seconds()


def median_ms(samples: Iterable[Sample]) -> float:
    return median(sample.ms for sample in samples)


def median_cpu_ms(samples: Sequence[Sample]) -> dict[str, float]:
    return {name: median(it.cpu_ms[name] for it in samples) for name in samples[0].cpu_ms}


def product_cpu_ms(cpu_ms: Mapping[str, float]) -> float:
    """Of the services, Postgres and NATS together."""
    return sum(ms for name, ms in cpu_ms.items() if name not in ("mock", "client"))


def print_statements(title: str, samples: Sequence[Sample], units: int, unit: str) -> None:
    """The costliest ones, if the stack counted them. Each sample did `units` of work."""
    totals: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for sample in samples:
        for query, counts in sample.statements.items():
            for text in ("All", " ".join(query.split())[:STATEMENT_WIDTH].replace("|", "\\|")):
                for n, count in enumerate(counts):
                    totals[text][n] += count / units / len(samples)
    rows = [[calls, 1000 * ms, text] for text, (calls, ms) in totals.items()]
    if rows:
        rows.sort(key=itemgetter(1), reverse=True)
        table(f"SQL for each {unit}: {title}", ["Calls", "µs", "Statement"], rows[:STATEMENTS])


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, so that it can go into the docs as it is."""
    lines = [list(head), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        cells = (cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        print(f"| {' | '.join(cells)} |")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
