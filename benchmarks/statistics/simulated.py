"""Checks the intervals and the gauntlet's test on made-up deals whose truth is known."""

from collections import Counter
from statistics import fmean

import numpy as np

from arena.analysis.intervals import gap, mean_interval
from arena.analysis.ratings import AVERAGE, rate
from arena.analysis.sequential import LUCK_LIMIT, SequentialTest
from benchmarks.statistics.synthetic_deals import EQUAL_ENTRANTS, SyntheticTable

DEALS = (5, 10, 25, 100)
MOST_DEALS = 100
LUCK_MODELS = ("good", "useless", "worst")
UNEQUAL = {
    "an outsider (0.2%), duplicates": SyntheticTable((-2, 0, 0.5, 1), dice=0.6),
    "an outsider (0.2%), duplicates and luck": SyntheticTable(
        (-2, 0, 0.5, 1), dice=0.6, luck_known=0.6
    ),
}


def tournaments(table: SyntheticTable, deals: int, count: int) -> list[list[list[float]]]:
    """Return win shares by tournament, entrant and deal."""
    shares = table.shares(np.random.default_rng(deals), deals * count)
    found: list[list[list[float]]] = shares.reshape(count, deals, -1).transpose(0, 2, 1).tolist()
    return found


def share_coverage(table: SyntheticTable, deals: int, count: int) -> float:
    """Return how often the interval of a win share holds the truth."""
    truth, seats = table.true_shares()[0], len(table.skills)
    intervals = (
        mean_interval(each[0], seats, table.adjusted) for each in tournaments(table, deals, count)
    )
    return fmean(low <= truth <= high for low, high in intervals)


def false_calls(table: SyntheticTable, deals: int, count: int) -> float:
    """Return how often two equal entrants are told apart, whichever of them is ahead."""
    gaps = (
        gap(dict(enumerate(each[0])), dict(enumerate(each[1])), len(table.skills), table.adjusted)
        for each in tournaments(table, deals, count)
    )
    return fmean(abs(found.size) > found.margin for found in gaps)


def rating_coverage(table: SyntheticTable, deals: int, count: int) -> float:
    """Return how often the interval of a rating among equals holds the truth."""
    chance, seats = np.random.default_rng(deals), len(table.skills)
    fits = (rate(seats, table.rankings(chance, deals)) for _ in range(count))
    intervals = (fit.interval(entrant) for fit in fits for entrant in range(seats))
    return fmean(low <= AVERAGE <= high for low, high in intervals)


def gauntlet_verdicts(share: float, related: float, count: int) -> tuple[Counter[str], float]:
    """Return the sequential test's verdicts on `count` runs, and their mean number of games.

    `related` is the chance that a deal's four games all end alike.
    """
    chance, shape = np.random.default_rng(0), (count, MOST_DEALS)
    alike, apart = chance.random(shape) < share, chance.binomial(4, share, shape) / 4
    verdicts: Counter[str] = Counter()
    games = []
    for deals in np.where(chance.random(shape) < related, alike, apart).tolist():
        test = SequentialTest()
        games.append(4 * next((n for n, won in enumerate(deals, 1) if test.add(won)), MOST_DEALS))
        verdicts[test.verdict or "undecided"] += 1
    return verdicts, fmean(games)


def adjusted_verdicts(share: float, luck: str, count: int) -> tuple[Counter[str], float]:
    """Return the same for the test of adjusted games, where the seat also moves the chance to win.

    `luck` is one of LUCK_MODELS.
    """
    chance, shape = np.random.default_rng(0), (count, MOST_DEALS, 4)
    by_seat = share + min(share, 1 - share) * np.array([0.3, 0.1, -0.1, -0.3])
    known = chance.beta(by_seat / 4, (1 - by_seat) / 4, shape)  # it holds 80% of the variance
    lucks = {
        "good": known - by_seat,
        "useless": chance.uniform(-0.5, 0.5, shape),
        "worst": chance.choice([-LUCK_LIMIT, LUCK_LIMIT], shape),
    }
    verdicts: Counter[str] = Counter()
    games = []
    for deals in ((chance.random(shape) < known) - lucks[luck]).tolist():
        test = SequentialTest(adjusted=True)
        games.append(4 * next((n for n, x in enumerate(deals, 1) if test.add(*x)), MOST_DEALS))
        verdicts[test.verdict or "undecided"] += 1
    return verdicts, fmean(games)


def main() -> None:
    plain = {name: table for name, table in EQUAL_ENTRANTS.items() if not table.adjusted}
    for title, measure, tables, count in (
        ("Win share intervals that hold the truth", share_coverage, EQUAL_ENTRANTS | UNEQUAL, 4000),
        ("Equal entrants told apart", false_calls, EQUAL_ENTRANTS, 4000),
        ("Rating intervals that hold the truth", rating_coverage, plain, 250),
    ):
        counts = DEALS[:-1] if measure is rating_coverage else DEALS
        print(f"\n| {title} | {' | '.join(f'{deals} deals' for deals in counts)} |")
        for name, table in tables.items():
            print(f"| {name} | {' | '.join(f'{measure(table, d, count):.1%}' for d in counts)} |")
    print("\n| True win share | A deal's games | Passed | Failed | Undecided | Mean games |")
    for share in (0.05, 0.25, 0.3, 0.35, 0.45, 0.6, 0.9):
        is_edge = share in (0.25, 0.35)
        runs = {"unrelated": gauntlet_verdicts(share, 0.0, 4000)}
        if is_edge:
            runs["all alike"] = gauntlet_verdicts(share, 1.0, 4000)
        for luck in LUCK_MODELS if is_edge else LUCK_MODELS[:1]:
            runs[f"adjusted, {luck} model"] = adjusted_verdicts(share, luck, 4000)
        for kind, (verdicts, games) in runs.items():
            rates = [f"{verdicts[v] / 4000:.1%}" for v in ("passed", "failed", "undecided")]
            print(f"| {share:.0%} | {kind} | {' | '.join(rates)} | {games:.0f} |")


if __name__ == "__main__":
    main()
