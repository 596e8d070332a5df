"""Checks the intervals and the gauntlet's test on made-up deals whose truth is known."""

from collections import Counter
from statistics import fmean

import numpy as np

from arena.analysis.intervals import gap, mean_interval
from arena.analysis.ratings import AVERAGE, rate
from arena.analysis.sequential import SequentialTest
from benchmarks.made_up_deals import EQUAL_ENTRANTS, World

DEALS = (5, 10, 25, 100)
MOST_DEALS = 100
UNEQUAL = {
    "an outsider (0.2%), duplicates": World((-2, 0, 0.5, 1), dice=0.6),
    "an outsider (0.2%), duplicates and luck": World((-2, 0, 0.5, 1), dice=0.6, luck_known=0.6),
}


def tournaments(world: World, deals: int, count: int) -> list[list[list[float]]]:
    """Win shares by tournament, entrant and deal."""
    shares = world.shares(np.random.default_rng(deals), deals * count)
    found: list[list[list[float]]] = shares.reshape(count, deals, -1).transpose(0, 2, 1).tolist()
    return found


def share_coverage(world: World, deals: int, count: int) -> float:
    truth, seats = world.true_shares()[0], len(world.skills)
    intervals = (
        mean_interval(each[0], seats, world.adjusted) for each in tournaments(world, deals, count)
    )
    return fmean(low <= truth <= high for low, high in intervals)


def false_calls(world: World, deals: int, count: int) -> float:
    """How often two equal entrants are told apart, whichever of them is ahead."""
    gaps = (
        gap(dict(enumerate(each[0])), dict(enumerate(each[1])), len(world.skills), world.adjusted)
        for each in tournaments(world, deals, count)
    )
    return fmean(abs(found.size) > found.margin for found in gaps)


def rating_coverage(world: World, deals: int, count: int) -> float:
    chance, seats = np.random.default_rng(deals), len(world.skills)
    fits = (rate(seats, world.rankings(chance, deals)) for _ in range(count))
    intervals = (fit.interval(entrant) for fit in fits for entrant in range(seats))
    return fmean(low <= AVERAGE <= high for low, high in intervals)


def rungs(share: float, related: float, count: int) -> tuple[Counter[str], float]:
    """Verdicts, and mean games. `related` is the chance that a deal's four games all end alike."""
    chance, shape = np.random.default_rng(0), (count, MOST_DEALS)
    alike, apart = chance.random(shape) < share, chance.binomial(4, share, shape) / 4
    verdicts: Counter[str] = Counter()
    games = []
    for deals in np.where(chance.random(shape) < related, alike, apart).tolist():
        test = SequentialTest()
        games.append(4 * next((n for n, won in enumerate(deals, 1) if test.add(won)), MOST_DEALS))
        verdicts[test.verdict or "undecided"] += 1
    return verdicts, fmean(games)


def main() -> None:
    plain = {name: world for name, world in EQUAL_ENTRANTS.items() if not world.adjusted}
    for title, measure, worlds, count in (
        ("Win share intervals that hold the truth", share_coverage, EQUAL_ENTRANTS | UNEQUAL, 4000),
        ("Equal entrants told apart", false_calls, EQUAL_ENTRANTS, 4000),
        ("Rating intervals that hold the truth", rating_coverage, plain, 250),
    ):
        counts = DEALS[:-1] if measure is rating_coverage else DEALS
        print(f"\n| {title} | {' | '.join(f'{deals} deals' for deals in counts)} |")
        for name, world in worlds.items():
            print(f"| {name} | {' | '.join(f'{measure(world, d, count):.1%}' for d in counts)} |")
    print("\n| True win share | A deal's games | Passed | Failed | Undecided | Mean games |")
    for share in (0.05, 0.25, 0.3, 0.35, 0.45, 0.6, 0.9):
        for related in (0.0, 1.0) if share in (0.25, 0.35) else (0.0,):
            verdicts, games = rungs(share, related, 4000)
            rates = [f"{verdicts[v] / 4000:.1%}" for v in ("passed", "failed", "undecided")]
            kind = "all alike" if related else "unrelated"
            print(f"| {share:.0%} | {kind} | {' | '.join(rates)} | {games:.0f} |")


if __name__ == "__main__":
    main()
