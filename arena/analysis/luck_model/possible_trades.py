"""The trades that could bring a group together, and the positions that they would lead to."""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.luck_model.features import LuckPositions, quick_arcsinh, rung_of
from arena.analysis.luck_model.habits import COUNTS
from arena.analysis.win_model import positions as column
from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.features import FeatureDict, stacked
from arena.analysis.win_model.positions import PositionArrays

Ints = NDArray[np.intp]

_SELLERS_PART = 0.3  # of a group's building profit: about what is asked beyond the list price
_INTEREST = 0.05  # a turn, on what a buyer borrows
_OFFERS, _ACCEPTED, _TAKEN = map(COUNTS.index, ("offers", "accepted", "offers_taken"))
_SINCE_OFFER, _SINCE_TRADE = map(COUNTS.index, ("could_offer_since", "turns_since_trade"))


class PossibleTrades:
    """Every purchase of a rival's part of a group, and every swap that finishes two groups.

    In a swap, the buyer is the seat that gets the better group. A trade is listed once for each
    layout. An option is a trade in one position: `row` and `trade` say which.
    """

    def __init__(self, positions: LuckPositions) -> None:
        self.positions, seats = positions, positions.seats
        tables, held = seats.board_tables, seats.deeds.in_group
        holds = (held > 0) & (seats.deeds.free_in_group == 0)
        holds &= tables.members @ tables.plan_gain[:, 0, -1] > 0
        # By layout, buyer, seller and group.
        shares = holds[:, :, None] & holds[:, None] & ~np.eye(held.shape[1], dtype=bool)[:, :, None]
        self._finishes = shares & (held[:, :, None] + held[:, None] == tables.sizes)
        rank = tables.power[0].argsort(kind="stable").argsort()
        swaps = self._finishes[..., None] & self._finishes[..., None, :] & (rank[:, None] > rank)
        # The group `given` in a purchase is one past the last.
        found = np.nonzero(np.concatenate([swaps, shares[..., None]], axis=4))
        self.layout, self.buyer, self.seller, self.got, self.given = found

        by_layout = np.bincount(self.layout, minlength=len(held))
        counts, firsts = by_layout[seats.layout], (by_layout.cumsum() - by_layout)[seats.layout]
        self.row = np.arange(len(counts)).repeat(counts)
        self.trade = np.arange(len(self.row)) + (firsts - counts.cumsum() + counts).repeat(counts)

    def features(self) -> tuple[list[str], Floats]:
        """Return the names of the options' features, and their values by option."""
        named, seats = self._of_trades(), self.positions.seats
        names, of_trades = stacked(named, self.layout.shape, quick_arcsinh)
        asked = np.asarray(named["got_price"] + _SELLERS_PART * named["got_profit"])[self.trade]
        got, given = (np.asarray(named[f"{s}_cost"])[self.trade] + 1 for s in ("got", "given"))
        buyer, seller = ((self.row, seat[self.trade]) for seat in (self.buyer, self.seller))
        cash, budget, theirs = seats.cash[buyer], seats.budget[buyer], seats.budget[seller]
        means: FeatureDict = {
            "cash_over_price": np.clip(cash / asked, 0, 3),
            "budget_over_price": np.clip(budget / asked, 0, 3),
            "cash_left": cash - asked,
            "could_build": np.clip((budget - asked) / got, -1, 2),
            "seller_could_build": np.clip(theirs / got, 0, 2),
            "seller_could_build_given": np.clip(theirs / given, 0, 2),
        }
        more, of_options = stacked(means, self.row.shape, quick_arcsinh)
        return names + more, np.concatenate([of_trades[self.trade], of_options], axis=1)

    def _of_trades(self) -> FeatureDict:
        seats, layout, buyer, seller = self.positions.seats, self.layout, self.buyer, self.seller
        _, chair, _, mortgaged = self.positions.arrays.deeds.swapaxes(0, 1)
        tables, members = seats.board_tables, self._members()
        gains, costs = members @ tables.plan_gain[:, 0], members @ tables.plan_cost[:, 0]
        profits = gains * tables.jailed - costs  # over a roll for each tile
        profit, cost = profits.max(axis=1), costs[np.arange(len(costs)), profits.argmax(axis=1)]
        power, sizes = np.pad(tables.power, ((0, 0), (0, 1))), np.maximum(members.sum(axis=1), 1)
        controls = chair[:, None] == np.arange(seats.solvent.shape[1])[:, None]
        held = controls.astype(np.float32) @ members.T / sizes
        prices = controls * tables.book[:, 0]
        price, pledged = prices @ members.T, (prices * mortgaged[:, None]) @ members.T
        best = (self._finishes * profit[:-1]).max(axis=3, initial=0)
        shared = self._finishes.sum(axis=3)
        named: FeatureDict = {"shared_groups": shared[layout, buyer, seller]}
        sides = {"got": (self.got, buyer, seller), "given": (self.given, seller, buyer)}
        for side, (group, taker, giver) in sides.items():
            named |= {
                f"{side}_built": power[0, group] * 5,
                f"{side}_modest": power[1, group] * 5,
                f"{side}_profit": profit[group],
                f"{side}_cost": cost[group],
                f"{side}_price": price[layout, giver, group],
                f"{side}_pledged": pledged[layout, giver, group],
                f"{side}_held": held[layout, taker, group] * 2,
                f"{side}_finishes": held[layout, taker, group] + held[layout, giver, group] > 0.99,
                f"{side}_best_other": best.max(axis=2)[layout, taker],
                f"{side}_others": shared.sum(axis=2)[layout, taker],
                f"{side}_swaps": (shared > 1).sum(axis=2)[layout, taker],
            }
        return named

    def after(self, options: Ints, prices: Floats) -> LuckPositions:
        """Return the position after each of these options, at a price in average deeds."""
        before, rows, trades = self.positions, self.row[options], self.trade[options]
        tables, each = before.seats.board_tables, np.arange(len(options))
        buyer, seller = self.buyer[trades], self.seller[trades]
        different, layouts = np.unique(trades, return_inverse=True)
        seats, turns = before.arrays.seats[rows], before.arrays.turns[rows]
        turns[:, column.LAYOUT] = layouts
        turns[:, column.OFFERS_MADE] += 1
        budget = np.maximum(before.seats.budget, 0)
        prices = np.clip(prices, -budget[rows, seller], budget[rows, buyer])
        for seat, paid in ((buyer, prices), (seller, -prices)):
            cash = np.maximum(before.seats.cash[rows, seat], 0)
            borrowed = np.maximum(paid - cash, 0) * tables.options["loans"]
            seats[each, seat, column.CASH] += (borrowed - paid) * tables.unit
            seats[each, seat, column.LOANS] += borrowed * tables.unit
            seats[each, seat, column.INTEREST] += borrowed * tables.unit * _INTEREST
        arrays = PositionArrays(seats, turns, *self._layouts_after(different))
        habits = self._habits_after(rows, trades)
        return LuckPositions(tables, arrays, habits, before.drawing[rows], before.rungs[rows])

    def _layouts_after(self, trades: Ints) -> tuple[NDArray[np.int16], Floats]:
        arrays, layout = self.positions.arrays, self.layout[trades]
        deeds, parts, members = arrays.deeds[layout], arrays.parts[layout], self._members() > 0
        buyer, seller = self.buyer[trades], self.seller[trades]
        for group, taker, giver in ((self.got, buyer, seller), (self.given, seller, buyer)):
            which, deed = np.nonzero(members[group[trades]] & (deeds[:, 1] == giver[:, None]))
            deeds[which, 0, deed] = deeds[which, 1, deed] = taker[which]
            parts[which, deed] = np.eye(parts.shape[2])[taker[which]]
        return deeds, parts

    def _habits_after(self, rows: Ints, trades: Ints) -> Floats:
        """Return the habits that a trade would show. A swap is asked for by the keener side."""
        habits, each = self.positions.habits[rows], np.arange(len(rows))
        buyer, seller = self.buyer[trades], self.seller[trades]
        is_hoarder = self.positions.rungs[rows] == rung_of("hoarder")
        keen = habits[:, :, _OFFERS] + np.where(is_hoarder, 0.01, 1)
        asks = keen[each, buyer] / (keen[each, buyer] + keen[each, seller])
        asks[self.given[trades] == len(self.positions.seats.board_tables.sizes)] = 1
        for seat, part in ((buyer, asks), (seller, 1 - asks)):
            habits[each, seat, _OFFERS] += part
            habits[each, seat, _TAKEN] += part
            habits[each, seat, _ACCEPTED] += 1 - part
            habits[each, seat, _SINCE_OFFER] *= 1 - part
            habits[each, seat, _SINCE_TRADE] = 0
        return habits

    def _members(self) -> Floats:
        """Return each group's deeds, and then an empty group's."""
        return np.pad(self.positions.seats.board_tables.members, ((0, 1), (0, 0)))
