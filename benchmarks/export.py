"""python -m benchmarks.export [memory|speed]: what `arena export` and `arena publish` cost.

`memory [csv|parquet]` exports 100 and 10,000 short games.
`speed` exports and publishes whole games.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

ARENA = [sys.executable, "-c", "from arena.cli.main import main; main()"]
SEATS = 4
PLAYED, LARGE = 100, 10_000
WHOLE_GAMES = 40


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def arena(*arguments: object) -> Cost:
    """Run a command, and return its time, and the peak memory of its largest process."""
    began = time.monotonic()
    command = [*ARENA, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: arena {' '.join(command[len(ARENA) :])}")
    return Cost(time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def play(folder: Path, games: int, *flags: str) -> None:
    league = ["--entrants", "banker,landlord,hoarder,lowballer", "--deals", games // SEATS]
    arena("tournament", *league, "--seed", "export", "--out", folder, *flags)


def repeat(folder: Path, games: int) -> None:
    """Make a league larger by listing its games again and again, as further deals."""
    played = [json.loads(line) for line in (folder / "played.jsonl").read_bytes().splitlines()]
    with (folder / "played.jsonl").open("w") as file:
        for number in range(games):
            rounds, place = divmod(number, len(played))
            match = played[place]["match"]
            match = match | {"deal": match["deal"] + rounds * len(played) // SEATS}
            print(json.dumps(played[place] | {"match": match}), file=file)
    header = json.loads((folder / "tournament.json").read_bytes())
    header["plan"]["deals"] = games // SEATS
    (folder / "tournament.json").write_text(json.dumps(header))


def memory(home: Path, formats: list[str]) -> None:
    folder = home / "league"
    play(folder, PLAYED, "--records", "--luck", "--set", "round_limit=1")
    for games in (PLAYED, LARGE):
        repeat(folder, games)
        for format in formats or ["csv", "parquet"]:
            cost = arena("export", folder, "--out", home / "out", "--format", format, "--jobs", 1)
            each = f"{1000 * cost.cpu_seconds / games:.1f} ms a game"
            print(f"{games:>6,} games, {format}: peak {cost.peak_mb:.0f} MB, {each}", flush=True)


def speed(home: Path) -> None:
    folder, site = home / "league", home / "site"
    play(folder, WHOLE_GAMES, "--records")
    for label, arguments in [
        ("export, csv", ["export", "--out", home / "csv", "--jobs", 1]),
        (
            "export, parquet",
            ["export", "--out", home / "parquet", "--format", "parquet", "--jobs", 1],
        ),
        ("export, csv, all cores", ["export", "--out", home / "csv"]),
        ("publish", ["publish", "--out", site, "--jobs", 1]),
        ("publish again", ["publish", "--out", site, "--jobs", 1]),
    ]:
        cost = arena(arguments[0], folder, *arguments[1:])
        print(f"{label}: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU")
    moves = (home / "csv/moves.csv").read_bytes().count(b"\r\n") - 1
    print(f"{WHOLE_GAMES} games of {moves / WHOLE_GAMES:.0f} moves")
    for format in ("csv", "parquet"):
        print(f"{format}: {sum(_kb(home / format, f'*.{format}')) / WHOLE_GAMES:.0f} kB a game")
    replays = _kb(site, "replay.json.gz")
    print(f"replays: {fmean(replays):.0f} kB, from {min(replays):.0f} to {max(replays):.0f}")
    print(f"the rest of the site: {sum(_kb(site, '*.*')) - sum(replays):.0f} kB")


def _kb(folder: Path, pattern: str) -> list[float]:
    return [file.stat().st_size / 1000 for file in folder.rglob(pattern)]


if __name__ == "__main__":
    what, *rest = sys.argv[1:] or ["both"]
    if what not in ("memory", "speed", "both"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        if what != "speed":
            memory(Path(scratch) / "short", rest)
        if what != "memory":
            speed(Path(scratch) / "whole")
