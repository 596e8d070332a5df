"""What a deal that involves a corporation is worth to each side, by the position that it leads to.

A chairman can issue himself shares at their NAV, and keep the rent in the treasury. So all that a
group will earn belongs to whoever controls it, and a minority stake is worth its NAV at most.
"""

from collections.abc import Callable
from typing import Final

from arena import View
from arena.play.view.values import Terms
from bots.reference.valuation.exchanges import TradeSide, building_profit
from bots.reference.valuation.groups import Group, board_values_of
from bots.reference.valuation.holdings import ROLLS_PER_TURN, holdings_of, rounds_left, time_left
from bots.reference.valuation.ownership import (
    Ownership,
    Stakes,
    before_and_after,
    book_value_of,
    groups_touched,
    net_cash,
)

# Turns of rent: it asks more for buildings that it has than it would pay for a rival's.
TURNS_LOST: Final = 30.0
TURNS_WON: Final = 8.0
MINORITY_TURNS: Final = 3.0  # that it hopes for from a minority stake which it already holds


def rent_a_round(view: View, ticker: str) -> float:
    """Return the rent that a corporation can expect in a round from every player but one."""
    holdings = holdings_of(view, ticker)
    a_roll = sum([holdings.board.odds[deed.place] * view.rent(deed.id) for deed in holdings.deeds])
    return a_roll * ROLLS_PER_TURN * len(view.rival_seats)


def corporate_sides(
    view: View,
    terms: Terms,
    funds: tuple[float, float],
    trust: Callable[[Stakes], float],
) -> tuple[TradeSide, TradeSide]:
    """Return what the addressee and the sender gain. The sender's side has only rents to come.

    `funds` is what each could build with. `trust` gives the part of its NAV that a stake is
    worth to gain.
    """
    before, after = before_and_after(view, terms)
    seat = before.seat
    mine = TradeSide(view, seat, [], [], funds[0])
    theirs = TradeSide(view, before.rival, [], [], funds[1])
    if terms.to == seat:
        mine.book -= book_value_of(view, terms.get)
        if terms.into is None:
            mine.take_deeds(view, [view.plots[tile] for tile in terms.give.get("properties", [])])
    else:
        mine.cash_part = after.corps[terms.to].part(seat)
        mine.book -= mine.cash_part * net_cash(terms)  # the NAV has it already
    if terms.sender == before.rival:
        theirs.take_deeds(view, [view.plots[tile] for tile in terms.get.get("properties", [])])
    for ticker, corp in after.corps.items():
        mine.book += _change_in_stake(view, seat, before.corps[ticker], corp, trust)
    for group in groups_touched(view, before, after):
        _add_change(view, mine, group, _own(before, group), _own(after, group))
        _add_change(view, theirs, group, _rivals(before, group), _rivals(after, group))
    return mine, theirs


def _change_in_stake(
    view: View, seat: str, before: Stakes, after: Stakes, trust: Callable[[Stakes], float]
) -> float:
    """Return what the seat gains or loses in one corporation, apart from controlling its deeds."""
    change = after.worth(seat) - before.worth(seat)
    if change > 0:
        change *= 0.0 if after.failing else trust(after)
    if after.chairman == seat:
        if before.chairman != seat:
            change += after.part(seat) * min(0.0, after.nav)  # it must be paid, to keep the deeds
    elif before.chairman == seat:
        change -= (1 - trust(after)) * min(after.worth(seat), before.worth(seat))
    elif after.part(seat) < before.part(seat):
        turns = min(MINORITY_TURNS, rounds_left(view))
        change -= (before.part(seat) - after.part(seat)) * turns * rent_a_round(view, after.ticker)
    return change


class _Hold:
    """How many deeds of a group a seat controls, its part of them, and their places."""

    def __init__(self, count: int, part: float, places: list[int]) -> None:
        self.count, self.part, self.places = count, part, places


def _own(ownership: Ownership, group: Group) -> _Hold:
    count, part = ownership.own_count(group)
    return _Hold(count, part, ownership.controlled(ownership.seat, group))


def _rivals(ownership: Ownership, group: Group) -> _Hold:
    places = ownership.controlled(ownership.rival, group)
    return _Hold(len(places), 1.0, places)


def _add_change(view: View, side: TradeSide, group: Group, before: _Hold, after: _Hold) -> None:
    """Add the change in a group's bare rents, in its buildings' rents, and in those yet to come."""
    board, levels = board_values_of(view), view.levels
    left = time_left(view, board)
    bare = after.part * group.bare_rents[after.count] - before.part * group.bare_rents[before.count]
    built = _buildings_rent(view, group, after) - _buildings_rent(view, group, before)
    turns = min(TURNS_WON if built > 0 else TURNS_LOST, rounds_left(view))
    side.rents += left * bare + built * turns * ROLLS_PER_TURN * len(view.rival_seats)
    share = after.part * group.profit_share[after.count]
    share -= before.part * group.profit_share[before.count]
    to_come = sum([s.cost * s.payoff for s in group.steps if levels[s.place] <= s.level])
    if to_come:
        unbuilt = to_come / sum([step.cost * step.payoff for step in group.steps])
        side.add_profit(group, share * unbuilt * building_profit(group, left))


def _buildings_rent(view: View, group: Group, hold: _Hold) -> float:
    """Return the seat's part of what the buildings add to the rent of a rival's roll."""
    odds, levels = board_values_of(view).odds, view.levels
    return hold.part * sum(
        [
            odds[deed.place] * (deed.rents_by_level[levels[deed.place]] - deed.rents_by_level[0])
            for deed in group.deeds
            if levels[deed.place] and deed.place in hold.places
        ],
        0.0,
    )
