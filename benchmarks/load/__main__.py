"""python -m benchmarks.load crowd|cost|length|archive|stalls ..."""

import argparse
import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from arena.engine.model.definition import Json
from benchmarks.load.archive import many_against_few
from benchmarks.load.cost import against_nothing, late_against_early
from benchmarks.load.crowd import hold_a_crowd
from benchmarks.load.stalls import CASES
from spectator.runtime.process import run

MAX_SECONDS = 400  # for each, however slow the machine


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
    names = ("crowd", "cost", "length", "archive", "stalls", *CASES)
    parser.add_argument("names", nargs="+", choices=names, help="stalls is all that follow it")
    parser.add_argument("--db", metavar="URL", help="an empty PostgreSQL, for crowd and cost")
    asked = parser.parse_args()
    benchmarks: dict[str, Callable[[Path], Awaitable[Json]]] = {
        "crowd": partial(hold_a_crowd, url=asked.db),
        "cost": partial(against_nothing, url=asked.db),
        "length": late_against_early,
        "archive": many_against_few,
        **CASES,
    }
    for name in [one for given in asked.names for one in (CASES if given == "stalls" else [given])]:
        with tempfile.TemporaryDirectory() as folder:
            async with asyncio.timeout(MAX_SECONDS):
                figures = await benchmarks[name](Path(folder))
        print(name)
        width = 2 + max(map(len, figures))
        for label, figure in figures.items():
            print(f"  {label:<{width}}{figure:>10,.{0 if figure >= 100 else 2}f}")


run(main)
