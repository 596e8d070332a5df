"""Checks the error rates of `arena compare`, on made-up results and on those of real games.

Each case is a set of leads, weighted so that the true gap lies just where a promise is tightest.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from arena.analysis.intervals import wilson
from arena.analysis.sequential import LUCK_LIMIT, GapTest, Lead
from benchmarks.matches import print_heading, print_row
from benchmarks.statistics.synthetic_deals import Floats
from benchmarks.win_model.scored_deals import Deal, ScoredGame

MAX_DEALS = 2000
# NEW, OLD and the rival, if any.
REAL = {
    "`banker` and `landlord`": ("banker", "landlord", None),
    "`landlord` and one that sleeps through 2%": ("landlord", "landlord:sleeps2", None),
    "`banker` and `landlord`, against `landlord`": ("banker", "landlord", "landlord"),
    "`landlord` and one that sleeps through 2%, against `landlord`": (
        "landlord:sleeps0",  # four plain landlords would get other dice than OLD's table
        "landlord:sleeps2",
        "landlord",
    ),
}


class Case(NamedTuple):
    """The leads that a deal can bring, before they are weighted to give a gap."""

    leads: Floats  # a row has the wins and the luck
    weights: Floats
    is_paired: bool = False  # then a deal is four leads in eight games; else one lead in two

    def with_gap(self, gap: float) -> Floats:
        """Return the nearest weights under which the wins average `gap`, and the luck zero."""
        offsets, logs = self.leads - (gap, 0), np.log(self.weights)

        def imbalance(tilt: Floats) -> tuple[float, Floats]:
            return logsumexp(logs + offsets @ tilt), softmax(logs + offsets @ tilt) @ offsets

        tilt = minimize(imbalance, np.zeros(2), jac=True, tol=1e-9).x
        assert np.abs(imbalance(tilt)[1]).max() < 1e-5, "No weights give this gap."
        return np.asarray(softmax(logs + offsets @ tilt))


class Runs(NamedTuple):
    verdicts: Counter[str | None]
    games: list[int]
    misses: int  # of the interval


def made_up() -> dict[str, Case]:
    """Return results of the kinds on which sequential tests tend to fail."""

    def case(*rows: tuple[float, float, float]) -> Case:
        return Case(np.array(rows)[:, :2], np.array(rows)[:, 2])

    most = 2 * LUCK_LIMIT
    return {
        "Mostly the same game": case((0, 0, 1), (1, 0, 0.002), (-1, 0, 0.002)),
        "Small gains, rare whole losses": case((0.25, 0, 1), (-1, 0, 0.25)),
        "Small losses, rare whole gains": case((-0.25, 0, 1), (1, 0, 0.25)),
        "Always a whole win or loss": case((1, 0, 1), (-1, 0, 1)),
        "Luck that is rarely at its limit": case(
            *[(wins, wins, 1) for wins in (-0.5, 0.5)], (-1, most, 0.01), (1, -most, 0.01)
        ),
    }


def real(name: str, games: int, seed: str, cache: Path | None) -> Case:
    """Return the leads in real games, each also with NEW and OLD swapped."""
    new, old, rival = REAL[name]
    tables = [[new, old]] if rival is None else [[bot, rival, rival, rival] for bot in (new, old)]
    seeds = [f"{seed}/{name}/{n}" for n in range(games // sum(map(len, tables)))]
    known = "none" if rival is None else "rivals"
    with ProcessPoolExecutor() as pool:
        results = [
            [_first_bots(deal) for deal in pool.map(Deal.scored, deals)]
            for deals in (
                [Deal("mortgage", bots, each, cache and cache / bots[0], known) for each in seeds]
                for bots in tables
            )
        ]
    if rival is None:
        leads = 2 * np.mean(results[0], axis=1) - (1, 0)
    else:
        leads = (np.array(results[0]) - results[1]).reshape(-1, 2)
    return Case(np.concatenate([leads, -leads]), np.ones(2 * len(leads)), rival is not None)


def _first_bots(deal: list[ScoredGame]) -> list[tuple[float, float]]:
    seats = [game.seats[turn] for turn, game in enumerate(deal)]
    return [(seat.win, seat.luck_terms.limited) for seat in seats]


def simulate(
    case: Case, gap: float, par: float, clear: float, count: int, seed: str, deals: int = MAX_DEALS
) -> Runs:
    """Run `count` comparisons of players whose true gap is `gap`."""
    chance = np.random.default_rng(crc32(f"{seed}/{gap}/{par}/{clear}".encode()))
    leads, weights = [Lead(*row) for row in case.leads.tolist()], case.with_gap(gap)
    size, games_a_deal = (4, 8) if case.is_paired else (1, 2)
    verdicts: Counter[str | None] = Counter()
    games, misses = [], 0

    def drawn() -> Iterator[list[int]]:
        while True:
            yield from chance.choice(len(leads), (1000, size), p=weights).tolist()

    draws = drawn()
    for _ in range(count):
        test = GapTest(par, clear)
        ends = (n for n in range(1, deals + 1) if test.add(*[leads[i] for i in next(draws)]))
        games.append(games_a_deal * next(ends, deals))
        verdicts[test.verdict] += 1
        misses += test.rules_out(gap)
    return Runs(verdicts, games, misses)


def _rate(hits: int, count: int) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(hits / count, *wilson(hits, count))


def _row(name: str, case: Case, margin: float, deals: int, count: int, seed: str) -> list[str]:
    """Return the error rates at both ends of the margin, in both modes, and what else they show."""
    cells, every = [name], []
    for par, clear in ((0, margin), (-margin, 0)):
        for gap, wrong in ((par, "passed"), (clear, "failed")):
            every.append(runs := simulate(case, gap, par, clear, count, f"{seed}/{name}", deals))
            cells.append(_rate(runs.verdicts[wrong], count))
    undecided = sum(runs.verdicts[None] for runs in every) / (4 * count)
    held = 1 - max(runs.misses for runs in every) / count
    games = np.mean([runs.games for runs in every])
    return [*cells, f"{undecided:.1%}", f"{games:,.0f}", f"{held:.1%}"]


def _rows(cases: dict[str, Case]) -> Iterator[tuple[str, Case, float, int]]:
    """Yield each row's name, case, margin and most deals."""
    for name, case in (cases | made_up()).items():
        yield name, case, 0.05, MAX_DEALS
    first, rare = next(iter(cases.values())), made_up()["Mostly the same game"]
    yield "The first row, with `--margin 20`", first, 0.2, MAX_DEALS
    yield "The first row, with `--margin 20 --max-deals 20`", first, 0.2, 20
    yield "Mostly the same game, with `--margin 1`", rare, 0.01, MAX_DEALS
    yield "Mostly the same game, with `--against`", rare._replace(is_paired=True), 0.05, MAX_DEALS


def print_errors(cases: dict[str, Case], count: int, seed: str) -> None:
    verdicts = "`better`", "`not_better`", "`no_worse`", "`worse`"
    print_heading("Wrong verdicts", *verdicts, "Undecided", "Mean games", "Interval holds")
    with ProcessPoolExecutor() as pool:
        for row in [pool.submit(_row, *each, count, seed) for each in _rows(cases)]:
            print_row(*row.result())


def print_lengths(cases: dict[str, Case], count: int, seed: str) -> None:
    gaps = -0.2, -0.05, 0.025, 0.1, 0.2, 0.5
    print_heading("Median games (and undecided)", *[f"{100 * gap:+g}" for gap in gaps])
    for name, case in cases.items():
        every = [simulate(case, gap, 0, 0.05, count, f"{seed}/{name}") for gap in gaps]
        cells = [f"{np.median(r.games):,.0f} ({r.verdicts[None] / count:.0%})" for r in every]
        print_row(name, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["errors", "lengths"])
    parser.add_argument("--runs", type=int, default=1000, help="for each error rate")
    parser.add_argument("--games", type=int, default=400, help="played for each real case")
    parser.add_argument("--seed", default="compare")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    args = parser.parse_args()
    cases = {name: real(name, args.games, args.seed, args.cache) for name in REAL}
    if "errors" in args.parts:
        print_errors(cases, args.runs, args.seed)
    if "lengths" in args.parts:
        print_lengths(cases, args.runs // 5, args.seed)


if __name__ == "__main__":
    main()
