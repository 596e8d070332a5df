"""What each group of the board is worth, from its rents and the odds of landing on it."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Final

from arena import View
from arena.analysis.landing import landing_odds
from arena.engine.registry.rules import Rules
from arena.play.view.deed_terms import DeedTerms, deed_terms_of

# Values look this many rival rolls ahead for each tile of the board: a bigger one is slower.
ROLLS_AHEAD_PER_TILE: Final = 0.8
LEAST_RETURN: Final = 1.4  # where rents are low: until buildings earn this times their cost
BARE_WEIGHT: Final = 0.8  # of the rent of deeds with no buildings
BUILDING_WEIGHT: Final = 0.8  # buildings keep some worth, so not all of their cost is lost
ONE_SHORT: Final = 0.2  # of a group's building profit, for holding all but one deed that it needs
FOOTHOLD: Final = 0.05  # the same, for holding fewer
LEAST_RESERVE: Final = 0.25  # of an average deed
# The reserve is this many times the rent expected on the next roll, and on any later one.
NEXT_ROLL_WEIGHT: Final = 1.5
LATER_ROLLS_WEIGHT: Final = 1.5


@dataclass(frozen=True, slots=True)
class BuildingStep:
    """One building on one deed, with its cost and what it earns."""

    place: int
    level: int  # before it
    cost: float
    payoff: float  # rent a rival roll, for each dollar


class Group:
    """A group of deeds, with what its bare rents and its buildings are worth.

    `steps` are its buildings in the best order. `building_cost` is the cost of those that pay, and
    `building_profit` what they would earn beyond that. `needs` is the number of deeds that building
    takes.
    """

    def __init__(
        self,
        deeds: list[DeedTerms],
        odds: list[float],
        rolls_ahead: float,
        steps: list[BuildingStep],
    ) -> None:
        self.deeds = deeds
        self.name = deeds[0].group.replace("_", " ")
        self.places = [deed.place for deed in deeds]
        self.size = len(deeds)
        self.needs = min([deed.needs for deed in deeds if deed.needs], default=self.size + 1)
        self.steps = steps
        # By the number held: what their bare rents are worth, and what part of the building
        # profit counts as won.
        self.bare_rents = [0.0]
        self.profit_share = [0.0]
        for held in range(1, self.size + 1):
            income = sum([odds[deed.place] * deed.rents_by_count[held - 1] for deed in deeds])
            self.bare_rents.append(BARE_WEIGHT * rolls_ahead * income * held / self.size)
            partial_share = ONE_SHORT if held + 1 == self.needs and held > 1 else FOOTHOLD
            self.profit_share.append(held / self.size if held >= self.needs else partial_share)
        profitable = [step for step in self.steps if step.payoff * rolls_ahead > BUILDING_WEIGHT]
        self.building_cost = sum([step.cost for step in profitable], 0.0)
        self.building_profit = sum(
            [s.cost * (s.payoff * rolls_ahead - BUILDING_WEIGHT) for s in profitable], 0.0
        )


class BoardValues:
    """All that the bots work out from a board and its options, whatever the position."""

    def __init__(self, rules: Rules) -> None:
        odds = landing_odds(rules)
        options = rules.settings
        terms = deed_terms_of(rules)
        tiles = len(rules.definition.tiles)
        self.odds = odds.visits
        self.after_roll = odds.after_roll
        self.deeds = list(terms.values())
        self.deed_at = {deed.place: deed for deed in self.deeds}
        self.rents_at: list[list[float]] = [[] for _ in range(tiles)]  # by place and level
        for deed in self.deeds:
            self.rents_at[deed.place] += [float(rent) for rent in deed.rents_by_level]
        # By a token's place, then by another: the part of its rent to keep in reserve.
        self.risk_from = [
            [
                NEXT_ROLL_WEIGHT * near[place] + LATER_ROLLS_WEIGHT * self.odds[place]
                for place in range(tiles)
            ]
            for near in self.after_roll
        ]
        self.buildable_deeds = [deed for deed in self.deeds if deed.building_costs]
        groups = [[terms[tile.id] for tile in group] for group in rules.board.groups.values()]
        orders = [_building_order(deeds, self.odds, options["even_building"]) for deeds in groups]
        payoffs = [steps[0].payoff for steps in orders if steps and steps[0].payoff > 0]
        self.rolls_ahead = ROLLS_AHEAD_PER_TILE * tiles
        if payoffs:
            self.rolls_ahead = max(self.rolls_ahead, LEAST_RETURN * len(payoffs) / sum(payoffs))
        self.groups = [
            Group(deeds, self.odds, self.rolls_ahead, steps)
            for deeds, steps in zip(groups, orders, strict=True)
        ]
        self.group_at = {place: group for group in self.groups for place in group.places}
        # Sums of money are measured in average deeds, to suit any economy.
        self.average_price = sum([deed.price for deed in self.deeds]) / max(1, len(self.deeds))
        self.least_reserve = LEAST_RESERVE * self.average_price
        self.mortgages: bool = options["mortgages"]
        self.loans: bool = options["loans"]
        self.selling: bool = options["sell_buildings"]
        self.corporations: bool = options["corporations"]
        self.auctions: str = options["auctions"]
        self.round_limit: int = options["round_limit"]
        self.offers_per_turn: int = options["offers_per_turn"]


def board_values_of(view: View) -> BoardValues:
    """Return the BoardValues of a view's game, which are worked out once."""
    # They take 1 to 2 ms, as long as some 15 turns of a simulated game.
    return view.rules.once(BoardValues)


def by_payoff(steps: list[BuildingStep]) -> list[BuildingStep]:
    """Return the steps sorted with the best payoff first."""
    return sorted(steps, key=attrgetter("payoff"), reverse=True)


def _building_order(deeds: list[DeedTerms], odds: list[float], evenly: bool) -> list[BuildingStep]:
    """Return a group's buildings in the best order that the rules allow."""
    by_deed = [_steps_on(deed, odds[deed.place]) for deed in deeds]
    if not evenly:
        return by_payoff([step for deed_steps in by_deed for step in _pool_payoffs(deed_steps)])
    steps = by_payoff([step for deed_steps in by_deed for step in deed_steps])
    return _pool_payoffs(sorted(steps, key=lambda step: step.level))


def _steps_on(deed: DeedTerms, odds: float) -> list[BuildingStep]:
    """Return one deed's buildings, from the first to the last."""
    rents = deed.rents_by_level
    return [
        BuildingStep(
            deed.place, level, cost, odds * (rents[level + 1] - rents[level]) / max(cost, 0.01)
        )
        for level, cost in enumerate(deed.building_costs)
    ]


def _pool_payoffs(steps: list[BuildingStep]) -> list[BuildingStep]:
    """Return the steps with payoffs that only fall.

    A poor building that leads to a better one shares its payoff.
    """
    runs: list[list[BuildingStep]] = []
    for step in steps:
        runs.append([step])
        while len(runs) > 1 and _mean_payoff(runs[-1]) >= _mean_payoff(runs[-2]):
            later = runs.pop()
            runs[-1] += later
    return [BuildingStep(s.place, s.level, s.cost, _mean_payoff(run)) for run in runs for s in run]


def _mean_payoff(run: list[BuildingStep]) -> float:
    cost = sum([max(step.cost, 0.01) for step in run])
    return sum([step.payoff * max(step.cost, 0.01) for step in run]) / cost
