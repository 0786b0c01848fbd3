"""The command line that every benchmark shares."""

import argparse
import asyncio
import os
import resource
import shutil
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path

from harness.report import Failed

Benchmark = Callable[[argparse.Namespace], Coroutine[None, None, None]]


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    flags.add_argument(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="a variable for every service, such as NAQSHA_DATABASE_CONNECTIONS=8",
    )
    flags.add_argument("--keep", action="store_true", help="keep the stack's data and logs")
    flags.add_argument(
        "--statements", action="store_true", help="load pg_stat_statements, which costs some speed"
    )
    return flags


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def run(benchmark: Benchmark, flags: argparse.ArgumentParser) -> None:
    """Exits with 1 if a check fails. A target that is missed is only reported."""
    args, name = flags.parse_args(), Path(sys.argv[0]).stem
    if not (program := shutil.which(os.environ.get("NAQSHA_BIN", ""))):
        sys.exit(f"NAQSHA_BIN must name an executable; `scripts/bench {name}` builds one")
    args.program = Path(program).resolve()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print(f"\n# {name}: {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.2f}")
    try:
        asyncio.run(benchmark(args))
    except Failed as failure:
        sys.exit(f"{name} failed: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


def _setting(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value
