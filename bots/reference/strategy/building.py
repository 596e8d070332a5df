"""Putting spare money into buildings, and into freeing mortgaged deeds."""

from typing import Final

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import common_moves
from bots.reference.valuation.groups import Step
from bots.reference.valuation.holdings import Holdings

WORTH_MORTGAGING: Final = 0.9  # times its cost, that a building must earn in the rolls ahead
CUSHION: Final = 1.0  # average deeds, kept in cash before freeing one that it cannot build on


def develop(view: View, estate: Holdings) -> Action | None:
    """Free and build on its groups, mortgaging other deeds if need be; then free those too."""
    survey = estate.survey
    step = estate.next_step(view.levels) if estate.steps else None
    if step is not None:
        funds = view.cash
        if step.payoff * survey.ahead > WORTH_MORTGAGING:
            funds += estate.to_raise(view)
        if funds < step.cost + survey.pocket:
            return None
        budget = funds - estate.reserve(view)
        if budget < step.cost:
            return None
        move = _build(view, estate, step, budget)
        if move is not None or view.buildable():
            return move
        if _pledged(view, survey.group_at[step.place].plots, estate):
            return None
    return _redeem(view, estate) if survey.mortgages else None


def _pledged(view: View, plots: list[DeedTerms], estate: Holdings) -> list[DeedTerms]:
    mortgaged, owners = view.mortgaged, estate.owners
    return [plot for plot in plots if mortgaged[plot.place] and owners[plot.place] == estate.owner]


def _build(view: View, estate: Holdings, step: Step, budget: float) -> Action | None:
    in_the_way = _pledged(view, estate.survey.group_at[step.place].plots, estate)
    if in_the_way:
        cost = sum([plot.redemption for plot in in_the_way])
        if cost + step.cost > budget:
            return None
        move = Action("unmortgage", {"properties": [plot.id for plot in in_the_way]})
    else:
        wishes = [step.place for step in estate.to_build(view.levels)]
        built, cost = view.fit_buildings(wishes, budget)
        if not built:
            return None
        move = Action("build", {"properties": built})
    return (
        move if cost <= view.cash else common_moves.mortgage(estate.spare(view), cost - view.cash)
    )


def _redeem(view: View, estate: Holdings) -> Action | None:
    spare = view.cash - CUSHION * estate.survey.unit
    pledged = _pledged(view, estate.plots, estate) if spare > estate.survey.pocket else []
    if not pledged:
        return None
    budget = spare - estate.reserve(view)
    if budget <= 0:
        return None
    pledged.sort(key=estate.yield_of, reverse=True)
    return common_moves.redeem(pledged, budget)
