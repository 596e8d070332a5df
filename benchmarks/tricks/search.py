"""Finds which of many deals a rival accepts at a price that suits the proposer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena import Game, View
from arena.analysis.winning import chances_in
from benchmarks.tricks.pricing import Ask, Bargain, Deal, best_bargain, offered, price_range

HALVINGS = 5  # of the range of prices, to find the most that the proposer would pay

Judge = Callable[[str, Sequence[Game]], list[float]]  # how good each position is for a seat


class Find(NamedTuple):
    bargain: Bargain
    gain: float  # to the proposer, by the judge


def win_chances(seat: str, games: Sequence[Game]) -> list[float]:
    place = games[0].seats.index(seat)
    chances: list[float] = chances_in([game.table for game in games])[:, place].tolist()
    return chances


def leads(seat: str, games: Sequence[Game]) -> list[float]:
    """Return the seat's lead in net worth over the richest rival, in each position."""
    views = [game.view(seat) for game in games]
    return [view.net_worth() - max(map(view.net_worth, view.rival_seats)) for view in views]


def accepted(view: View, deals: Sequence[Deal], ask: Ask, judge: Judge, least: float) -> list[Find]:
    """Return the deals that gain at least `least` at the rival's own price, the best first."""
    (now,) = judge(view.seat, [view.playable()])
    limits = _price_limits(view, deals, judge, now + least)
    found = [best_bargain(view, deals[number], ask, most) for number, most in limits.items()]
    bargains = [bargain for bargain in found if bargain]
    if not bargains:
        return []
    then = judge(view.seat, [bargain.outcome for bargain in bargains])
    finds = [Find(bargain, score - now) for bargain, score in zip(bargains, then, strict=True)]
    return sorted([find for find in finds if find.gain >= least], key=lambda find: -find.gain)


def _price_limits(view: View, deals: Sequence[Deal], judge: Judge, goal: float) -> dict[int, int]:
    """Return, by its number, about the most at which each deal still reaches the goal.

    The judge is much cheaper by the batch, and than a rival, so all are halved in step.
    """
    ranges = {number: price_range(view, deal) for number, deal in enumerate(deals)}
    limits: dict[int, int] = {}
    for _ in range(HALVINGS):
        tried = {n: offered(view, deals[n], (low + high) // 2) for n, (low, high) in ranges.items()}
        legal = {number: bargain for number, bargain in tried.items() if bargain}
        if not legal:
            break
        scores = judge(view.seat, [bargain.outcome for bargain in legal.values()])
        ranges = {number: ranges[number] for number in legal}
        for (number, bargain), score in zip(legal.items(), scores, strict=True):
            low, high = ranges[number]
            ranges[number] = (bargain.price, high) if score >= goal else (low, bargain.price)
            if score >= goal:
                limits[number] = bargain.price
    return limits
