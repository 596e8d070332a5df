"""The price of a head start: a group that is stronger than any other player's."""

from math import sqrt
from typing import Final

from arena import View
from arena.play.view.values import Terms
from bots.reference.valuation.groups import BoardValues, Group, board_values_of
from bots.reference.valuation.holdings import time_left
from bots.reference.valuation.ownership import before_and_after, book_value_of, groups_touched

# Where buildings can be bought on credit, the first good group wins most games. By the win model
# its buyer gains until the price takes some nine tenths of their cash and credit.
PART_OF_MEANS: Final = 0.8
ONE_SHORT: Final = 0.65  # of that price, for all but one deed, while the bank still has deeds
STRONG_GROUP: Final = 4.0  # average deeds of building profit


def head_start_price(view: View, terms: Terms) -> float:
    """Return the least cash for which the addressee should give the sender the best group.

    Return 0 if the terms give them none. It is a part of all that the sender could raise.
    """
    board = board_values_of(view)
    before, after = before_and_after(view, terms)
    won = 0.0
    for group in groups_touched(view, before, after):
        held = len(after.controlled(after.rival, group))
        if len(before.controlled(before.rival, group)) < min(held, group.needs):
            if held >= group.needs:
                won = max(won, _strength(board, group))
            elif held + 1 == group.needs > 2 and not all(after.owners[p] for p in board.group_at):
                won = max(won, ONE_SHORT * _strength(board, group))
    if not won:
        return 0.0
    best = 0.0
    for group in board.groups:
        others = [after.controller(place) for place in group.places]
        counts = [others.count(seat) for seat in others if seat and seat != after.rival]
        if max([*counts, len(before.controlled(before.rival, group))]) >= group.needs:
            best = max(best, _strength(board, group))
    means = view.cash_of(before.rival) + view.can_borrow(before.rival)
    means += sum([view.cash_of(t) for t, c in before.corps.items() if c.chairman == before.rival])
    price = PART_OF_MEANS * means * (won - best) * time_left(view, board)
    return max(0.0, price - book_value_of(view, terms.give))


def _strength(board: BoardValues, group: Group) -> float:
    """Return from 0 to 1 how far a group goes towards winning a game."""
    return sqrt(min(1.0, group.building_profit / (STRONG_GROUP * board.average_price)))
