"""Which buildings to put up: each group's are tried in their best order, up to every length."""

from typing import Final, NamedTuple

import numpy as np

from arena import View
from bots.reference.learned.judge import Judge, gain_of
from bots.reference.learned.positions import BANK, Change
from bots.reference.valuation.holdings import holdings_of

LEAST_GAIN: Final = 0.002  # in log-odds


class BuildingPlan(NamedTuple):
    """Buildings on one group, and what they add to its chance of winning."""

    owner: str
    group: str
    places: tuple[int, ...]  # one for each level to add, in order
    gain: float = 0.0


def best_building(judge: Judge, budget: float) -> BuildingPlan | None:
    """Return the buildings within the budget that raise its chances most, or None."""
    options = tuple(_options(judge.view, budget))
    if not options:
        return None
    credit = _own_credit(judge)
    return judge.recall(lambda: _best_of(judge, options, credit), "building", options, credit)


def _options(view: View, budget: float) -> list[BuildingPlan]:
    """Return all that could be built now on each group, within the budget."""
    options = []
    levels = view.levels
    for owner in (view.seat, *view.chaired):
        holdings = holdings_of(view, owner)
        steps = holdings.remaining_steps(levels)
        for group in holdings.groups if steps else ():
            wishes = [step.place for step in steps if step.place in group.places]
            built = view.fit_buildings(wishes, budget)[0] if wishes else {}
            left = {view.plots[tile].place: count for tile, count in built.items()}
            places = []
            for place in wishes:
                if left.get(place):
                    left[place] -= 1
                    places.append(place)
            if places:
                options.append(BuildingPlan(owner, group.name, tuple(places)))
    return options


def _own_credit(judge: Judge) -> float:
    """Return its cash and first line of credit in average deeds; 0 if that line is used up."""
    view = judge.view
    credit, cash = view.can_borrow(), sum(map(view.cash_of, [view.seat, *view.chaired]))
    return round(credit + cash) / judge.board.unit if credit else 0


def _best_of(judge: Judge, options: tuple[BuildingPlan, ...], credit: float) -> BuildingPlan | None:
    """Compare the options as the next player will find them: what is put off then earns nothing."""
    view, indexes = judge.view, judge.board.deed_at
    terms = {deed.place: deed for deed in view.plots.values()}
    plans, changes, credits = [], [Change()], [credit]
    for option in options:
        levels, cost = view.levels, 0.0
        first_cost = terms[option.places[0]].building_costs[levels[option.places[0]]]
        for count, place in enumerate(option.places, 1):
            cost += terms[place].building_costs[levels[place]]
            levels[place] += 1
            built = [(indexes[site], levels[site]) for site in set(option.places)]
            plans.append(option._replace(places=option.places[:count]))
            credits.append(credit if credit * judge.board.unit >= first_cost else 0)
            changes.append(Change(judge.me, BANK, [cost], levels=built))
    positions, parts = judge.after(changes)
    balance, own_credit = positions.balance[judge.me], np.array(credits)
    costs, lines = balance[0] - balance, positions.lines[judge.me]
    positions.leeway[judge.me] -= judge.board.credit_forgone(own_credit, lines, costs)
    balance += judge.board.rate * np.minimum(balance, 0)
    positions = positions.after_turn()
    if positions.rounds_left[0] < 0:
        return None
    before, *after = judge.log_odds(positions, parts)[judge.me].tolist()
    best = max(after)
    if best < before + LEAST_GAIN:
        return None
    return plans[int(np.argmax(after))]._replace(gain=gain_of(before, best))
