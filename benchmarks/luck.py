"""How many times fewer games give the same interval, with duplicate deals and luck adjustment."""

import argparse
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from arena import Game
from arena.analysis.adjustment import LuckTerms, fitted_luck
from arena.analysis.intervals import mean_interval, quantile
from arena.analysis.luck import measure_luck
from arena.analysis.winning import win_probabilities
from arena.play.options import unattended_options
from benchmarks.matches import print_heading, print_row
from benchmarks.win_model.players import player_named
from benchmarks.win_model.self_play import definition_of, kept, play

TABLES = (
    "banker,landlord",
    "planner,banker",
    "banker,landlord,landlord,landlord",
    "planner,banker,banker,banker",
    "landlord,hoarder,hoarder,hoarder",
    "landlord,landlord:sleeps30,landlord:sleeps30,landlord:sleeps30",
    "banker:sleeps30,landlord,landlord,landlord",
    "landlord,banker,hoarder,banker:sleeps30",
)
TOURNAMENT_DEALS = 25  # luck is fitted within each run of this many, as in a default tournament
RESAMPLES = 2_000
DealResults = NDArray[np.float64]  # deal, rotation


class Seat(NamedTuple):
    name: str
    win: float
    luck: float
    luck_terms: LuckTerms


class ScoredGame(NamedTuple):
    seats: list[Seat]
    seconds: float  # of CPU, to score it


def play_deal(game: str, bots: Sequence[str], seed: str) -> Iterator[ScoredGame]:
    """Play a game in each rotation of the seats. The first bot sits first, then second."""
    definition = definition_of(game)
    options = unattended_options(definition)
    for turn in range(len(bots)):
        order = [(seat - turn) % len(bots) for seat in range(len(bots))]
        names = [f"Bot {number + 1}" for number in order]
        played = Game(definition, names, seed, options)
        moves = list(play(played, [bots[number] for number in order]))
        started = time.process_time()
        found = measure_luck(Game(definition, names, seed, options), moves)
        seconds, wins = time.process_time() - started, win_probabilities(played).values()
        seats = zip(names, wins, found.luck.tolist(), strict=True)
        yield ScoredGame([Seat(*seat, found.terms(n)) for n, seat in enumerate(seats)], seconds)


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


def savings(wins: DealResults, luck: DealResults) -> list[float]:
    """Return how many times fewer games it takes with duplicates, luck adjustment and both.

    The baseline is games that rotate seats on fresh seeds.
    """

    def fresh(values: DealResults) -> float:
        return float(values.var(axis=0, ddof=1).mean())

    def duplicated(values: DealResults) -> float:
        return float(values.mean(axis=1).var(ddof=1) * values.shape[1])

    variances = (duplicated(wins), fresh(wins - luck), duplicated(wins - luck))
    return [(fresh(wins) + 1e-9) / (variance + 1e-9) for variance in variances]


def saving_cells(wins: DealResults, alone: DealResults, fitted: DealResults) -> list[str]:
    def figures(picked: NDArray[np.int64]) -> list[float]:
        duplicates, adjusted, both = savings(wins[picked], fitted[picked])
        return [savings(wins[picked], alone[picked])[1], adjusted, duplicates, both]

    draws = np.random.default_rng(0).integers(len(wins), size=(RESAMPLES, len(wins)))
    lows, highs = np.quantile([figures(draw) for draw in draws], (0.025, 0.975), axis=0)
    found = zip(figures(np.arange(len(wins))), lows, highs, strict=True)
    return [f"{saved:.1f} ({low:.1f} to {high:.1f})" for saved, low, high in found]


def share_cells(wins: DealResults, luck: DealResults) -> list[str]:
    deals, rotations = wins.shape
    cells = []
    for values in (wins, wins - luck):
        low, high = mean_interval(values.mean(axis=1).tolist(), rotations, values is not wins)
        cells.append(f"{values.mean():.1%} ({low:.1%} to {high:.1%})")
    margin = quantile(deals - 1) * luck.mean(axis=1).std(ddof=1) / deals**0.5
    return [*cells, f"{luck.mean():+.1%} ± {margin:.1%}"]


def deals_of(table: str, args: argparse.Namespace) -> list[list[ScoredGame]]:
    """Play and score a table's deals on all cores, or read them from the cache."""
    bots = table.split(",")
    for bot in bots:
        player_named(bot)
    seeds = [f"{args.seed}/{table}/{n}" for n in range(max(2, args.games // len(bots)))]
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(_kept_deal, args.game, bots, cache=args.cache), seeds)
        return list(track(played, table, len(seeds), console=Console(stderr=True)))


def _kept_deal(game: str, bots: list[str], seed: str, cache: Path | None) -> list[ScoredGame]:
    name = f"{game}-{seed}".replace("/", "-").replace(":", "-")
    return kept(cache and cache / f"{name}.pickle", play_deal(game, bots, seed))


def read_arguments(description: str | None, tables: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tables", nargs="*", default=tables, help="bots' names, joined by commas")
    parser.add_argument("--games", type=int, default=600, help="at each table")
    parser.add_argument("--game", default="mortgage")
    parser.add_argument("--seed", default="luck")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps scored games")
    return parser.parse_args()


def main() -> None:
    args = read_arguments(__doc__, TABLES)
    shares = []
    print_heading("Table", "Games", "`luck_of`", "In a tournament", "Duplicates", "Both", "CPU-s")
    for table in args.tables:
        deals = deals_of(table, args)
        wins, alone, fitted = first_bots(deals)
        seconds = fmean(game.seconds for deal in deals for game in deal)
        print_row(table, f"{wins.size:,}", *saving_cells(wins, alone, fitted), f"{seconds:.2f}")
        shares.append([table, *share_cells(wins, fitted)])
    print_heading("Table", "Raw win share", "Adjusted", "Raw less adjusted")
    for row in shares:
        print_row(*row)


if __name__ == "__main__":
    main()
