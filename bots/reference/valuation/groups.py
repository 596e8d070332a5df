"""What each group of the board is worth, from its rents and the odds of landing on it."""

from dataclasses import dataclass
from typing import Any, Final

from arena import View
from arena.analysis.landing import landing_odds
from arena.play.view.deed_terms import DeedTerms

# Values look this many rival rolls ahead for each tile of the board: a bigger one is slower.
ROLLS_AHEAD_PER_TILE: Final = 0.8
LEAST_RETURN: Final = 1.4  # where rents are low: until buildings earn this times their cost
BARE_WEIGHT: Final = 0.8
BUILDING_WEIGHT: Final = 0.8  # buildings keep some worth, so not all of their cost is lost
ONE_SHORT: Final = 0.2  # of a group's prize, for holding all but one of the deeds that it needs
FOOTHOLD: Final = 0.05
POCKET: Final = 0.25  # of an average deed: the least reserve


@dataclass(frozen=True, slots=True)
class Step:
    """One building."""

    place: int
    level: int  # before it
    cost: float
    payoff: float  # rent a rival roll, for each dollar


class Group:
    def __init__(
        self, plots: list[DeedTerms], odds: list[float], ahead: float, steps: list[Step]
    ) -> None:
        self.plots = plots
        self.name = plots[0].group.replace("_", " ")
        self.places = [plot.place for plot in plots]
        self.size = len(plots)
        self.needs = min([plot.needs for plot in plots if plot.needs], default=self.size + 1)
        self.steps = steps
        # By the number held: what their bare rents are worth, and how much of the prize is in hand.
        self.bare = [0.0]
        self.share = [0.0]
        for held in range(1, self.size + 1):
            income = sum([odds[plot.place] * plot.rents_by_count[held - 1] for plot in plots])
            self.bare.append(BARE_WEIGHT * ahead * income * held / self.size)
            near = ONE_SHORT if held + 1 == self.needs and held > 1 else FOOTHOLD
            self.share.append(held / self.size if held >= self.needs else near)
        paying = [step for step in self.steps if step.payoff * ahead > BUILDING_WEIGHT]
        self.outlay = sum([step.cost for step in paying], 0.0)  # on the buildings that pay
        self.prize = sum([s.cost * (s.payoff * ahead - BUILDING_WEIGHT) for s in paying], 0.0)


class BoardValues:
    def __init__(self, view: View) -> None:
        odds = landing_odds(view.rules)
        options = view.options
        tiles = len(view.definition.tiles)
        self.odds = odds.visits
        self.after_roll = odds.after_roll
        self.deeds = list(view.plots.values())
        self.sites = [plot for plot in self.deeds if plot.building_costs]
        groups = [[view.plots[id] for id in ids] for ids in view.groups.values()]
        orders = [_building_order(plots, self.odds, options["even_building"]) for plots in groups]
        payoffs = [steps[0].payoff for steps in orders if steps and steps[0].payoff > 0]
        self.ahead = ROLLS_AHEAD_PER_TILE * tiles
        if payoffs:
            self.ahead = max(self.ahead, LEAST_RETURN * len(payoffs) / sum(payoffs))
        self.groups = [
            Group(plots, self.odds, self.ahead, steps)
            for plots, steps in zip(groups, orders, strict=True)
        ]
        self.group_at = {place: group for group in self.groups for place in group.places}
        # The price of an average deed. Sums of money are measured in it, to suit any economy.
        self.unit = sum([plot.price for plot in self.deeds]) / max(1, len(self.deeds))
        self.pocket = POCKET * self.unit
        self.latest: dict[str, Any] = {}  # each seat's last Estate, to save working it out again
        self.mortgages: bool = options["mortgages"]
        self.loans: bool = options["loans"]
        self.selling: bool = options["sell_buildings"]
        self.corporations: bool = options["corporations"]
        self.auctions: str = options["auctions"]
        self.round_limit: int = options["round_limit"]
        self.offers_per_turn: int = options["offers_per_turn"]


def survey_of(view: View) -> BoardValues:
    survey: BoardValues | None = view.rules.memo.get("survey")
    if survey is None:
        survey = view.rules.memo["survey"] = BoardValues(view)
    return survey


def best_first(steps: list[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: -step.payoff)


def _building_order(plots: list[DeedTerms], odds: list[float], evenly: bool) -> list[Step]:
    towers = [_tower(plot, odds[plot.place]) for plot in plots]
    if not evenly:
        return best_first([step for tower in towers for step in _pooled(tower)])
    steps = best_first([step for tower in towers for step in tower])
    return _pooled(sorted(steps, key=lambda step: step.level))


def _tower(plot: DeedTerms, odds: float) -> list[Step]:
    rents = plot.rents_by_level
    return [
        Step(plot.place, level, cost, odds * (rents[level + 1] - rents[level]) / max(cost, 0.01))
        for level, cost in enumerate(plot.building_costs)
    ]


def _pooled(steps: list[Step]) -> list[Step]:
    """A poor building that leads to a better one shares its payoff, so that payoffs only fall."""
    runs: list[list[Step]] = []
    for step in steps:
        runs.append([step])
        while len(runs) > 1 and _payoff(runs[-1]) >= _payoff(runs[-2]):
            later = runs.pop()
            runs[-1] += later
    return [Step(s.place, s.level, s.cost, _payoff(run)) for run in runs for s in run]


def _payoff(run: list[Step]) -> float:
    cost = sum([max(step.cost, 0.01) for step in run])
    return sum([step.payoff * max(step.cost, 0.01) for step in run]) / cost
