"""Finds which of many deals a rival accepts at a price that suits the proposer."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena import Game, View
from arena.analysis.winning import chances_in
from benchmarks.tricks.pricing import Ask, Bargain, Deal, best_bargain, offered, price_range
from bots.reference import Champion
from bots.reference.learned import judge as learned
from bots.reference.learned.positions import joined
from bots.reference.learned.reading import read_position

PRICES = 4  # judged for each deal, from the lowest to the highest

Judge = Callable[[str, Sequence[Game]], list[float]]  # how good each position is for a seat


class Find(NamedTuple):
    bargain: Bargain
    gain: float  # to the proposer, by the judge


def win_chances(seat: str, games: Sequence[Game]) -> list[float]:
    place = games[0].seats.index(seat)
    chances: list[float] = chances_in([game.table for game in games])[:, place].tolist()
    return chances


def champions_chances(seat: str, games: Sequence[Game]) -> list[float]:
    """Return the seat's chances as the champion would judge them."""
    judge = learned.Judge(games[0].view(seat), Champion.weights, True)
    positions = joined([read_position(game.view(seat), True, wary=True) for game in games])
    chances: list[float] = learned.chance_of(judge.log_odds(*positions)[judge.me]).tolist()
    return chances


def leads(seat: str, games: Sequence[Game]) -> list[float]:
    """Return the seat's lead in net worth over the richest rival, in each position."""
    views = [game.view(seat) for game in games]
    return [view.net_worth() - max(map(view.net_worth, view.rival_seats)) for view in views]


def accepted(view: View, deals: Sequence[Deal], ask: Ask, judge: Judge, least: float) -> list[Find]:
    """Return the deals that gain at least `least` at the rival's own price, the best first."""
    (now,) = judge(view.seat, [view.playable()])
    limits = _price_limits(view, deals, judge, now + least / 2)
    found = [best_bargain(view, deal, ask, most) for deal, most in limits]
    bargains = [bargain for bargain in found if bargain]
    if not bargains:
        return []
    then = judge(view.seat, [bargain.outcome for bargain in bargains])
    finds = [Find(bargain, score - now) for bargain, score in zip(bargains, then, strict=True)]
    return sorted([find for find in finds if find.gain >= least], key=lambda find: -find.gain)


def _price_limits(
    view: View, deals: Sequence[Deal], judge: Judge, goal: float
) -> Iterator[tuple[Deal, float]]:
    """Yield each deal that can reach the goal, with about the most that it may then cost."""
    samples = []
    for deal in deals:
        low, high = price_range(view, deal)
        prices = sorted({int(price) for price in np.linspace(low, high, PRICES)})
        samples.append([each for price in prices if (each := offered(view, deal, price))])
    outcomes = [bargain.outcome for sample in samples for bargain in sample]
    scores = iter(judge(view.seat, outcomes) if outcomes else ())  # far cheaper in one batch
    for deal, sample in zip(deals, samples, strict=True):
        falling = np.minimum.accumulate([next(scores) for _ in sample])
        if sample and falling[0] >= goal:
            yield deal, float(np.interp(-goal, -falling, [bargain.price for bargain in sample]))
