"""How many times fewer games give the same interval, with duplicate deals and luck adjustment."""

from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from arena.analysis.intervals import mean_interval, quantile
from benchmarks.matches import print_heading, print_row
from benchmarks.win_model.scored_deals import (
    DealResults,
    deals_of,
    first_bots,
    plays_alike,
    read_arguments,
)

TABLES = (
    "banker,landlord",
    "planner,banker",
    "banker,landlord,landlord,landlord",
    "planner,banker,banker,banker",
    "landlord,hoarder,hoarder,hoarder",
    "landlord,landlord:sleeps30,landlord:sleeps30,landlord:sleeps30",
    "banker:sleeps30,landlord,landlord,landlord",
    ",".join(["landlord:sleeps10"] * 4),
    "landlord,banker,hoarder,banker:sleeps30",
    "landlord,landlord,landlord,landlord",
    "champion,banker,banker,banker",
)
RESAMPLES = 2_000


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


def main() -> None:
    args = read_arguments(__doc__, TABLES)
    shares = []
    print_heading("Table", "Games", "Alone", "In a tournament", "Duplicates", "Both", "CPU-s")
    for table in args.tables:
        deals = deals_of(table, args)
        wins, alone, fitted = first_bots(deals)
        seconds = fmean(game.seconds for deal in deals for game in deal)
        cells = saving_cells(wins, alone, fitted)
        if plays_alike(table.split(",")):
            cells[2:] = "", ""  # these games are no duplicates
        print_row(table, f"{wins.size:,}", *cells, f"{seconds:.2f}")
        shares.append([table, *share_cells(wins, fitted)])
    print_heading("Table", "Raw win share", "Adjusted", "Raw less adjusted")
    for row in shares:
        print_row(*row)


if __name__ == "__main__":
    main()
