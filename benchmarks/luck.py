"""How many times fewer games give the same interval, with duplicate deals and luck adjustment."""

import argparse
import time

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from arena import load_game
from arena.analysis.intervals import mean_interval, quantile
from arena.analysis.luck import luck_of
from arena.analysis.winning import win_probabilities
from arena.engine.model.definition import Definition
from arena.play.options import unattended_options
from benchmarks.win_model.self_play import new_game, play

PAIRS = ("banker,landlord", "planner,banker")
RESAMPLES = 2_000
DealResults = NDArray[np.float64]  # deal, rotation


def play_deal(definition: Definition, bots: list[str], seed: str) -> list[tuple[float, float]]:
    """Return the first bot's result and luck in each rotation of the seats."""
    options = unattended_options(definition)
    found = []
    for place in range(len(bots)):
        seated = bots[-place:] + bots[:-place]
        game = new_game(definition, seated, seed, options)
        moves = list(play(game, seated))
        luck = luck_of(definition, seated, seed, options, moves)
        seat = game.seats[place]
        found.append((win_probabilities(game)[seat], luck[seat]))
    return found


def savings(wins: DealResults, luck: DealResults) -> list[float]:
    """Return how many times fewer games it takes with duplicates, luck adjustment and both.

    The baseline is games that rotate seats on fresh seeds.
    """

    def fresh(values: DealResults) -> float:
        return float(values.var(axis=0, ddof=1).mean())

    def duplicated(values: DealResults) -> float:
        return float(values.mean(axis=1).var(ddof=1) * values.shape[1])

    variances = (duplicated(wins), fresh(wins - luck), duplicated(wins - luck))
    return [fresh(wins) / max(variance, 1e-9) for variance in variances]


def report(wins: DealResults, luck: DealResults) -> list[str]:
    deals, rotations = wins.shape
    lines = []
    for name, values in (("Raw", wins), ("Adjusted", wins - luck)):
        low, high = mean_interval(values.mean(axis=1).tolist(), rotations, name == "Adjusted")
        lines.append(f"{name} win share: {values.mean():.1%} ({low:.1%} to {high:.1%})")
    margin = quantile(deals - 1) * luck.mean(axis=1).std(ddof=1) / deals**0.5
    lines.append(f"Raw less adjusted: {luck.mean():+.1%} ± {margin:.1%}")
    draws = np.random.default_rng(0).integers(deals, size=(RESAMPLES, deals))
    lows, highs = np.quantile([savings(wins[d], luck[d]) for d in draws], (0.025, 0.975), axis=0)
    names = ("Duplicates", "Luck adjustment", "Both")
    for name, saved, low, high in zip(names, savings(wins, luck), lows, highs, strict=True):
        lines.append(f"{name}: {saved:.1f} times fewer games ({low:.1f} to {high:.1f})")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", default=PAIRS, help="ONE,OTHERS; two bots' names")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--game", default="mortgage")
    parser.add_argument("--seed", default="luck")
    args = parser.parse_args()
    definition = load_game(args.game)
    for pair in args.pairs:
        one, others = pair.split(",")
        bots = [one] + [others] * (args.seats - 1)
        started = time.process_time()
        deals = track(range(args.deals), pair, console=Console(stderr=True))
        played = np.array([play_deal(definition, bots, f"{args.seed}/{pair}/{n}") for n in deals])
        games = args.deals * args.seats
        seconds = (time.process_time() - started) / games
        print(f"One {one} against {args.seats - 1} {others}: {games} games, {seconds:.2f} s each")
        print(*report(played[..., 0], played[..., 1]), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
