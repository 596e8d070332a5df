"""Putting spare money into buildings, and into freeing mortgaged deeds."""

from typing import Final

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import common_moves
from bots.reference.valuation.groups import BuildingStep
from bots.reference.valuation.holdings import Holdings

WORTH_MORTGAGING: Final = 0.9  # times its cost, that a building must earn in the rolls ahead
CUSHION: Final = 1.0  # average deeds, kept in cash before freeing one that it cannot build on


def build_or_unmortgage(view: View, holdings: Holdings) -> Action | None:
    """Return the next move that puts spare money to work, or None.

    It frees and builds on its groups, mortgaging other deeds if need be; then it frees those too.
    """
    board = holdings.board
    step = holdings.next_step(view.deed_record.level) if holdings.steps else None
    if step is not None:
        funds = view.cash
        if step.payoff * board.rolls_ahead > WORTH_MORTGAGING:
            funds += holdings.mortgage_funds(view)
        if funds < step.cost + board.least_reserve:
            return None
        budget = funds - holdings.reserve(view)
        if budget < step.cost:
            return None
        move = _build(view, holdings, step, budget)
        if move is not None or _mortgaged_among(view, board.group_at[step.place].deeds, holdings):
            return move
    move = _unmortgage(view, holdings) if board.mortgages else None
    return None if move is None or (step is not None and view.buildable()) else move


def _mortgaged_among(view: View, deeds: list[DeedTerms], holdings: Holdings) -> list[DeedTerms]:
    record = view.deed_record
    found = []
    if record.mortgage_count:
        for deed in deeds:
            if record.mortgaged[deed.place] and record.owner[deed.place] == holdings.owner:
                found.append(deed)
    return found


def _build(view: View, holdings: Holdings, step: BuildingStep, budget: float) -> Action | None:
    """Return the next move towards a building: mortgaging for cash, unmortgaging or building."""
    in_the_way = _mortgaged_among(view, holdings.board.group_at[step.place].deeds, holdings)
    if in_the_way:
        cost = sum([deed.redemption for deed in in_the_way])
        if cost + step.cost > budget:
            return None
        move = Action("unmortgage", {"properties": [deed.id for deed in in_the_way]})
    else:
        levels = view.deed_record.level
        # The budget mostly ends after the first few, so the rest are never looked at.
        places = (each.place for each in holdings.steps if levels[each.place] <= each.level)
        built, cost = view.fit_buildings(places, budget)
        if not built:
            return None
        move = Action("build", {"properties": built})
    return (
        move
        if cost <= view.cash
        else common_moves.mortgage(holdings.deeds_to_mortgage(view), cost - view.cash)
    )


def _unmortgage(view: View, holdings: Holdings) -> Action | None:
    """Return a move that frees the deeds which earn most, from cash that it can well spare."""
    if not view.deed_record.mortgage_count:
        return None
    spare = view.cash - CUSHION * holdings.board.average_price
    if spare <= holdings.board.least_reserve:
        return None
    mortgaged = _mortgaged_among(view, holdings.deeds, holdings)
    if not mortgaged:
        return None
    budget = spare - holdings.reserve(view)
    if budget <= 0:
        return None
    mortgaged.sort(key=holdings.rent_per_dollar, reverse=True)
    return common_moves.unmortgage(mortgaged, budget)
