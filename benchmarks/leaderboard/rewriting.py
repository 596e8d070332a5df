"""Times a rewrite of the result files at 10,000 games, in a leaderboard and in a league."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from arena.analysis.luck import measure_luck
from arena.loader.loading import load_game
from arena.play.game import Game
from arena.tournament.outcomes import Outcome
from arena.tournament.results.exports import export
from arena.tournament.results.rewriting import REST_FACTOR
from arena.tournament.storage.folder import TournamentFolder
from arena.tournament.storage.header import FolderHeader
from benchmarks.leaderboard.made_up import SEATS, Field, World

ENTRANTS = 30


def made_up_folder(path: Path, format: str, games: int) -> TournamentFolder:
    """Return a folder whose games are in memory only. Their luck has terms to fit."""
    field, outcomes = Field(World(), ENTRANTS, seed=0), dict[str, Outcome]()
    if format == "league":
        plan = field.play(field.plan(format, ENTRANTS, -(-games // ENTRANTS)), outcomes)
    else:
        plan, outcomes, _ = field.grow(-(-games // (SEATS * (ENTRANTS - SEATS + 1))))
    terms = measure_luck(Game(load_game("mortgage"), list("ABCD"), 1), []).terms(0)
    for seat in (seat for game in outcomes.values() for seat in game.finishes):
        seat.luck_terms = replace(terms, styled=seat.luck or 0.0)
    header = FolderHeader(
        plan=plan, salt="", game_name="Made up", game_digest="", rules_version=1, files={}
    )
    folder = TournamentFolder(path, header)
    folder.outcomes = outcomes
    return folder


def main(scratch: Path, games: int = 10_000) -> None:
    for format in ("leaderboard", "league"):
        folder = made_up_folder(scratch / format, format, games)
        seconds = []
        for _ in range(2):  # The first also fits a leaderboard's whole history, which is then kept.
            began = time.process_time()
            export(folder)
            seconds.append(time.process_time() - began)
        sizes = {file.name: file.stat().st_size // 1000 for file in folder.path.iterdir()}
        print(
            f"{format}, {len(folder.outcomes):,} games: {seconds[0]:.1f} s from nothing, then "
            f"{seconds[1]:.1f} s, at most every {(REST_FACTOR + 1) * seconds[1]:.0f} s; kB: {sizes}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
