"""What an exchange of deeds is worth to each side, at any price."""

from typing import Final

from arena import View
from arena.engine.registry.rules import Rules
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import BUILDING_WEIGHT, BoardValues, Group
from bots.reference.valuation.holdings import Holdings, holdings_of, time_left

RIVAL_WEIGHT: Final = 0.5  # how much of a rival's gain is one's own loss
DUEL_RIVAL_WEIGHT: Final = 0.8  # with one rival left. At 1 nobody would ever trade
PART_WITHOUT_FUNDS: Final = 0.3  # of a group's building profit, to an owner with no money
URGENT_RETURN: Final = 1.5  # buildings that repay this many times over come before a new group's
MAX_SEARCH_STEPS: Final = 12
CLOSE_ENOUGH: Final = 4.0  # dollars


class TradeSide:
    """What one party gains by an exchange of deeds, for any cash that goes with it.

    `funds` is what the party could build with.
    """

    def __init__(
        self,
        view: View,
        party: str,
        incoming: list[DeedTerms],
        outgoing: list[DeedTerms],
        funds: float,
    ) -> None:
        holdings = holdings_of(view, party)
        board = holdings.board
        self.book = 0.0  # the change in book value
        self.rents = 0.0  # the change in rents to come, without any new buildings
        self.profit_won = 0.0  # building profit, if it could afford all the buildings
        self.profit_lost = 0.0
        self.building_cost = board.average_price
        self.funds = funds
        self.fees = 0.0  # for taking over mortgages
        self.cash_part = 1.0  # of the price: less where that goes to or from a treasury
        self.take_deeds(view, incoming)
        changes: dict[Group, int] = {}
        for deed in incoming:
            group = board.group_at[deed.place]
            changes[group] = changes.get(group, 0) + 1
        for deed in outgoing:
            group = board.group_at[deed.place]
            changes[group] = changes.get(group, 0) - 1
            self.book -= view.book_value(deed.id)
        left = time_left(view, board)
        for group, change in changes.items():
            held = _count_held(view, holdings, group)
            self.rents += left * (group.bare_rents[held + change] - group.bare_rents[held])
            share = group.profit_share[held + change] - group.profit_share[held]
            self.add_profit(group, share * building_profit(group, left))
        if holdings.steps and (self.profit_won or not changes):
            self.funds -= _urgent_building(view, holdings)

    def take_deeds(self, view: View, deeds: list[DeedTerms]) -> None:
        """Add the book value of deeds that it gets, less the fees on their mortgages."""
        for deed in deeds:
            self.book += view.book_value(deed.id)
            if view.deed_record.mortgaged[deed.place]:
                fee = deed.redemption - deed.mortgage
                self.fees += fee
                self.book -= 2 * fee  # it is paid again on redeeming
                self.funds -= deed.redemption

    def add_profit(self, group: Group, profit: float) -> None:
        """Add building profit that it wins on a group, or loses if it is negative."""
        if profit > 0:
            self.profit_won += profit
            self.building_cost = max(self.building_cost, group.building_cost)
        else:
            self.profit_lost -= profit

    def _usable_part(self, cash: float) -> float:
        """Return the part of a group's building profit that it can count on, given more cash."""
        affordable = (self.funds + cash) / self.building_cost
        if affordable >= 1:
            return 1.0
        if affordable <= 0:
            return PART_WITHOUT_FUNDS
        return PART_WITHOUT_FUNDS + (1 - PART_WITHOUT_FUNDS) * affordable

    def gain_beyond_book(self, cash: float) -> float:
        """Return what it gains in future rents, if it also receives `cash`."""
        won = self.profit_won * self._usable_part(cash) if self.profit_won else 0.0
        lost = self.profit_lost * self._usable_part(0.0) if self.profit_lost else 0.0
        return self.rents + won - lost

    def gain(self, other: "TradeSide", cash: float, rival_weight: float) -> float:
        """Return its whole gain, less a part of the rival's, if `other` pays it `cash`.

        `cash` may be negative.
        """
        own = self.book + cash * self.cash_part + self.gain_beyond_book(cash)
        theirs = other.gain_beyond_book(-cash)
        return own - rival_weight * theirs if theirs > 0 else own

    def least_price(
        self, other: "TradeSide", low: float, high: float, rival_weight: float
    ) -> float:
        """Return about the least payment, from `low` to `high`, at which it does not lose."""
        above, below = self.gain(other, high, rival_weight), self.gain(other, low, rival_weight)
        if below >= 0:
            return low
        # The gain is straight but for a few bends, so each chord lands near its zero.
        for _ in range(MAX_SEARCH_STEPS):
            if above < CLOSE_ENOUGH:
                break
            middle = low + (high - low) * (CLOSE_ENOUGH / 2 - below) / (above - below)
            gain = self.gain(other, middle, rival_weight)
            if gain >= 0:
                high, above = middle, gain
            else:
                low, below = middle, gain
        return high


def _urgent_building(view: View, holdings: Holdings) -> float:
    """Return the cost of the buildings that an owner should put up before any in a new group."""
    costs, record = view.rules.once(_urgent_costs), view.deed_record
    owners, levels = record.owner, record.level
    total = 0.0
    for group in holdings.groups:
        for place in group.places:
            if owners[place] == holdings.owner:
                total += costs[place][levels[place]]
    return total


def _urgent_costs(rules: Rules) -> list[list[float]]:
    """Return that cost for one deed, by place and level. The table saves 3% of Ultimate."""
    board = rules.once(BoardValues)
    costs = [[0.0] * len(rents) for rents in board.rents_at]
    for group in board.groups:
        for step in group.steps:
            if step.payoff * board.rolls_ahead > URGENT_RETURN:
                for level in range(step.level + 1):
                    costs[step.place][level] += step.cost
    return costs


def building_profit(group: Group, left: float) -> float:
    """Return what building on a group would earn beyond its cost, with this much `time_left`.

    Buildings count in full at the round limit, so the nearer it is, the less of their cost is lost.
    """
    return left * (group.building_profit + (1 - left) * BUILDING_WEIGHT * group.building_cost)


def rival_weight_of(view: View) -> float:
    """Return how much of a rival's gain a bot counts as its own loss."""
    return RIVAL_WEIGHT if len(view.rival_seats) > 1 else DUEL_RIVAL_WEIGHT


def _count_held(view: View, holdings: Holdings, group: Group) -> int:
    """Return how many deeds of a group an owner holds.

    A chairman can bring their own deeds and their corporation's together, so those count as one.
    """
    if not holdings.board.corporations:
        return holdings.counts.get(group, 0)
    chairman = view.chairman_of(holdings.owner)
    held = 0
    for place in group.places:
        owner = view.deed_record.owner[place]
        if owner and view.chairman_of(owner) == chairman:
            held += 1
    return held
