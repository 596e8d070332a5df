"""Plays deals on all cores and measures their luck, for the benchmarks that study it."""

import argparse
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from arena import Game
from arena.analysis.adjustment import LuckTerms, fitted_luck
from arena.analysis.luck import Move, measure_luck
from arena.analysis.luck_model.model import WEIGHTS
from arena.analysis.winning import win_probabilities
from arena.play.options import unattended_options
from benchmarks.win_model.players import player_named
from benchmarks.win_model.self_play import definition_of, kept, play

TOURNAMENT_DEALS = 25  # luck is fitted within each run of this many, as in a default tournament
KNOWN = ("all", "rivals", "none")
DealResults = NDArray[np.float64]  # deal, rotation


class Seat(NamedTuple):
    name: str
    win: float
    luck: float
    luck_terms: LuckTerms


class ScoredGame(NamedTuple):
    seats: list[Seat]
    seconds: float  # of CPU, to score it


class Deal(NamedTuple):
    """One seed, played in each rotation of the seats. The first bot sits first, then second."""

    game: str
    bots: list[str]
    seed: str
    cache: Path | None
    known: str = "rivals"  # which bots are named to the luck model: one of KNOWN

    def played(self) -> list[list[Move]]:
        """Return the moves of each game."""
        return kept(self._path("moves"), (list(play(*seated)) for seated in self._new_games()))

    def scored(self) -> list[ScoredGame]:
        """Return each game's results and luck. Other weights score the cached moves again."""
        kind = f"{sha256(WEIGHTS.read_bytes()).hexdigest()[:8]}-{self.known}"
        return kept(self._path(kind), self._score())

    def _score(self) -> Iterator[ScoredGame]:
        for turn, ((game, bots), moves) in enumerate(
            zip(self._new_games(), self.played(), strict=True)
        ):
            if self.known == "rivals":
                bots[turn] = ""  # it stands for a user's agent, of which nothing is known
            started = time.process_time()
            found = measure_luck(game, moves, bots=() if self.known == "none" else bots)
            seconds, wins = time.process_time() - started, win_probabilities(game).values()
            names = [player.name for player in game.table.state.players]
            seats = zip(names, wins, found.luck.tolist(), strict=True)
            yield ScoredGame([Seat(*seat, found.terms(n)) for n, seat in enumerate(seats)], seconds)

    def _new_games(self) -> Iterator[tuple[Game, list[str]]]:
        definition, size = definition_of(self.game), len(self.bots)
        for turn in range(size):
            order = [(seat - turn) % size for seat in range(size)]
            names = [f"Bot {number + 1}" for number in order]
            seed = f"{self.seed}/{turn}" if plays_alike(self.bots) else self.seed
            game = Game(definition, names, seed, unattended_options(definition))
            yield game, [self.bots[number] for number in order]

    def _path(self, kind: str) -> Path | None:
        name = re.sub(r"[^\w,]", "-", f"{self.game}-{self.seed}-{kind}")
        return self.cache and self.cache / f"{name}.pickle"


def plays_alike(bots: Sequence[str]) -> bool:
    """Return whether a seed would give one game in every rotation. Each then has its own seed."""
    return len(set(bots)) == 1 and ":sleeps" not in bots[0]


def first_bots(deals: Sequence[Sequence[ScoredGame]]) -> tuple[DealResults, ...]:
    """Return the first bot's wins, its luck in each game alone, and its luck in a tournament."""
    fitted: list[list[float]] = []
    for start in range(0, len(deals), TOURNAMENT_DEALS):
        some = enumerate(deals[start : start + TOURNAMENT_DEALS])
        fitted += fitted_luck([(number, game.seats) for number, deal in some for game in deal])
    seats = [game.seats[turn] for deal in deals for turn, game in enumerate(deal)]
    own = [luck[n % len(luck)] for n, luck in enumerate(fitted)]
    columns = [seat.win for seat in seats], [seat.luck for seat in seats], own
    return tuple(np.reshape(column, (len(deals), -1)) for column in columns)


def deals_of(table: str, args: argparse.Namespace) -> list[list[ScoredGame]]:
    """Play and score a table's deals on all cores, or read them from the cache."""
    bots = table.split(",")
    for bot in bots:
        player_named(bot)
    seeds = [f"{args.seed}/{table}/{n}" for n in range(max(2, args.games // len(bots)))]
    with ProcessPoolExecutor() as pool:
        deals = [Deal(args.game, bots, seed, args.cache, args.known) for seed in seeds]
        played = pool.map(Deal.scored, deals)
        return list(track(played, table, len(seeds), console=Console(stderr=True)))


def read_arguments(description: str | None, tables: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tables", nargs="*", default=tables, help="bots' names, joined by commas")
    parser.add_argument("--games", type=int, default=600, help="at each table")
    parser.add_argument("--game", default="mortgage")
    parser.add_argument("--seed", default="luck")
    parser.add_argument("--known", choices=KNOWN, default="rivals", help="named to the luck model")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    return parser.parse_args()
