"""Checks the intervals and the gauntlet's test on real games, drawn again and again.

It takes the flags of `benchmarks.luck`, and can share its cache.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import fmean

from arena.analysis.intervals import mean_interval
from arena.analysis.sequential import SequentialTest
from benchmarks.matches import print_heading, print_row
from benchmarks.win_model.scored_deals import ScoredGame, deals_of, first_bots, read_arguments

TABLES = (
    # Exact copies of one bot would play every rotation of a deal alike, and these do not.
    ",".join(["landlord:sleeps10"] * 4),
    "banker,landlord,landlord,landlord",
    "landlord,hoarder,hoarder,hoarder",
    "banker:sleeps30,landlord,landlord,landlord",
)
DEALS = (5, 10, 25)
SAMPLES = 400
MOST_DEALS = 100
Deals = Sequence[Sequence[ScoredGame]]


def coverage(deals: Deals, count: int) -> list[float]:
    """Return how often a tournament's interval holds the truth: raw, and with its luck fitted.

    The truth is the mean of all the tournaments, which are drawn from the deals.
    """
    chance = Random(count)
    drawn = [first_bots(chance.choices(deals, k=count)) for _ in range(SAMPLES)]
    found = []
    for adjusted in (False, True):
        shares = [(wins - adjusted * luck).mean(axis=1).tolist() for wins, _, luck in drawn]
        truth = fmean(map(fmean, shares))
        intervals = (mean_interval(each, len(deals[0]), adjusted) for each in shares)
        found.append(fmean(low <= truth <= high for low, high in intervals))
    return found


def verdicts(deals: Deals, adjusted: bool) -> list[str]:
    """Return how often the first bot passes and fails a rung, and its mean number of games.

    Adjusted, each game comes from a deal of its own, as if it had fresh dice.
    """
    chance, size = Random(0), len(deals[0])
    counts: Counter[str | None] = Counter()
    games = 0
    for _ in range(SAMPLES):
        test = SequentialTest(adjusted=adjusted)
        for _ in range(MOST_DEALS):
            drawn = chance.choices(deals, k=size) if adjusted else [chance.choice(deals)] * size
            seats = [deal[turn].seats[turn] for turn, deal in enumerate(drawn)]
            games += size
            if adjusted:
                test.add(*[seat.win - seat.luck_terms.limited for seat in seats])
            else:
                test.add(fmean(seat.win for seat in seats))
            if test.verdict:
                break
        counts[test.verdict] += 1
    rates = [f"{counts[verdict] / SAMPLES:.1%}" for verdict in ("passed", "failed")]
    return [*rates, f"{games / SAMPLES:.0f}"]


def from_every_side(deals: Deals) -> Deals:
    """Return each deal once with each of its bots as the first, so equals win an even share."""
    return [
        [_renamed(game, turn) for turn, game in enumerate([*deal[-bot:], *deal[:-bot]])]
        for deal in deals
        for bot in range(len(deal))
    ]


def _renamed(game: ScoredGame, first: int) -> ScoredGame:
    size = len(game.seats)
    seats = [
        seat._replace(name=f"Bot {(n - first) % size + 1}") for n, seat in enumerate(game.seats)
    ]
    return game._replace(seats=seats)


def main() -> None:
    args = read_arguments(__doc__, TABLES)
    played: dict[str, Deals] = {table: deals_of(table, args) for table in args.tables}
    for table, deals in played.items():
        if len(set(table.split(","))) == 1:
            played[table] = from_every_side(deals)
    print_heading("Intervals that hold the truth: raw, adjusted", *[f"{n} deals" for n in DEALS])
    for table, deals in played.items():
        print_row(table, *["{:.1%}, {:.1%}".format(*coverage(deals, n)) for n in DEALS])
    print_heading("Table", "Test", "Passed", "Failed", "Mean games")
    for table, deals in played.items():
        if len(deals[0]) == 4:
            print_row(table, "raw, with duplicates", *verdicts(deals, adjusted=False))
            print_row(table, "adjusted", *verdicts(deals, adjusted=True))


if __name__ == "__main__":
    main()
