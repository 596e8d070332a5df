"""What an exchange of deeds is worth to each side, at any price."""

from typing import Final

from arena import View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import Holdings, holdings_of, time_left

SPITE: Final = 0.5  # how much of a rival's gain is one's own loss
DUEL_SPITE: Final = 0.8  # with one rival left. At 1 nobody would ever trade
PENNILESS: Final = 0.3  # of a group's prize, to an owner with nothing to build with
PRESSING: Final = 1.5  # buildings that repay this many times over come before a new group's
HAGGLING_STEPS: Final = 12
CLOSE_ENOUGH: Final = 4.0  # dollars


class Side:
    """One party's part in an exchange. `funds` is what it could build with."""

    def __init__(
        self, view: View, party: str, comes: list[DeedTerms], goes: list[DeedTerms], funds: float
    ) -> None:
        estate = holdings_of(view, party)
        survey = estate.survey
        self.book = 0.0
        self.rents = 0.0
        self.won = 0.0  # the prizes of groups, were it rich
        self.lost = 0.0
        self.outlay = survey.unit
        self.funds = funds
        self.fees = 0.0  # for taking over mortgages
        mortgaged = view.mortgaged
        changes: dict[Group, int] = {}
        for plot in comes:
            group = survey.group_at[plot.place]
            changes[group] = changes.get(group, 0) + 1
            self.book += view.book_value(plot.id)
            if mortgaged[plot.place]:
                self.fees += plot.redemption - plot.mortgage
                self.funds -= plot.redemption
        self.book -= 2 * self.fees  # they are paid again on redeeming
        for plot in goes:
            group = survey.group_at[plot.place]
            changes[group] = changes.get(group, 0) - 1
            self.book -= view.book_value(plot.id)
        left = time_left(view, survey)
        for group, change in changes.items():
            held = _held(view, estate, group)
            self.rents += left * (group.bare[held + change] - group.bare[held])
            prize = left * group.prize * (group.share[held + change] - group.share[held])
            if prize > 0:
                self.won += prize
                self.outlay = max(self.outlay, group.outlay)
            else:
                self.lost -= prize
        if self.won and estate.steps:
            for step in estate.to_build(view.levels):
                if step.payoff * survey.ahead > PRESSING:
                    self.funds -= step.cost
        self.lost *= self._means(0.0)

    def _means(self, cash: float) -> float:
        ready = (self.funds + cash) / self.outlay
        if ready >= 1:
            return 1.0
        return PENNILESS + (1 - PENNILESS) * ready if ready > 0 else PENNILESS

    def edge(self, cash: float) -> float:
        """What it gains beyond book value, if it receives this much too."""
        return self.rents + self.won * self._means(cash) - self.lost

    def gain(self, other: "Side", cash: float, spite: float) -> float:
        """All told, if `other` pays it this much; `cash` may be negative."""
        return self.book + cash + self.edge(cash) - spite * max(0.0, other.edge(-cash))

    def least_price(self, other: "Side", low: float, high: float, spite: float) -> float:
        """The payment to it, between two bounds, from which the exchange is worth its while."""
        above, below = self.gain(other, high, spite), self.gain(other, low, spite)
        if below >= 0:
            return low
        # The gain is straight but for a few bends, so each chord lands near its zero.
        for _ in range(HAGGLING_STEPS):
            if above < CLOSE_ENOUGH:
                break
            middle = low + (high - low) * (CLOSE_ENOUGH / 2 - below) / (above - below)
            gain = self.gain(other, middle, spite)
            if gain >= 0:
                high, above = middle, gain
            else:
                low, below = middle, gain
        return high


def spite_of(view: View) -> float:
    return SPITE if len(view.rival_seats) > 1 else DUEL_SPITE


def _held(view: View, estate: Holdings, group: Group) -> int:
    """A rival can bring their own deeds and their corporations' together, so those count as one."""
    chairman = view.chairman_of(estate.owner)
    if chairman == view.seat or not estate.survey.corporations:
        return estate.counts.get(group, 0)
    owners = [estate.owners[place] for place in group.places]
    return len([owner for owner in owners if owner and view.chairman_of(owner) == chairman])
