"""Grows a leaderboard of quick reference bots with the real command, beside one league of them."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from arena.engine.model.definition import Json
from arena.tournament.storage.header import HEADER_FILE, read_header
from benchmarks.leaderboard.made_up import FOUNDERS

FIELD = ("banker", "hoarder", "random", "lowballer", "landlord", "banker", "landlord")
DEALS, LEAGUE_DEALS = 8, 20


def play(out: Path, size: int, *flags: str) -> Json:
    command = [sys.executable, "-c", "import arena_command; arena_command.main()", "tournament"]
    command += [
        "--entrants",
        ",".join(FIELD[:size]),
        "--out",
        str(out),
        "--jobs",
        "1",
        "--json",
        *flags,
    ]
    results: Json = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return results


def main(folder: Path) -> None:
    """Play into the folder, or go on from what it holds."""
    is_begun = (folder / "grown" / HEADER_FILE).exists()
    first = len(read_header(folder / "grown").plan.entrants) if is_begun else FOUNDERS
    for size in range(first, len(FIELD) + 1):
        grown = play(folder / "grown", size, "--format", "leaderboard", "--deals", str(DEALS))
    league = play(folder / "league", len(FIELD), "--deals", str(LEAGUE_DEALS))
    print("Games after each run:", *(run["games"] for run in grown["history"]))
    in_league = {row["name"]: row for row in league["entrants"]}
    for row in grown["entrants"]:
        other = in_league[row["name"]]
        print(
            f"{row['rank']} {row['name']}: {row['strength']} {row['strength_interval']}; "
            f"in the league {other['rank']}, {other['win_share']} {other['win_share_interval']}"
        )
    rank = {row["name"]: row["rank"] for row in grown["entrants"]}
    clear = [each for each in league["verdicts"] if each["clear"]]
    alike = sum(rank[each["ahead"]] < rank[each["behind"]] for each in clear)
    print(f"The league tells {len(clear)} pairs apart. The leaderboard has {alike} in that order.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
