"""The network's inputs for each seat. No feature names a tile, a group or a game."""

from collections.abc import Callable

import numpy as np

from arena.analysis.win_model import positions as column
from arena.analysis.win_model.board_tables import BoardTables, Floats, affordable
from arena.analysis.win_model.deed_features import DeedFeatures
from arena.analysis.win_model.positions import PositionArrays

HORIZON = 150  # rounds; a later limit, or none, makes no more difference
_ROLLS_PER_TURN = 1.17
_TRADE_AND_BUILD = 8  # about what it takes to buy a group's last deed and build on it
FeatureDict = dict[str, Floats | float]


def features(board_tables: BoardTables, arrays: PositionArrays) -> tuple[list[str], Floats]:
    """Return the features' names, and their values by position, seat and feature.

    The first is being solvent.
    """
    seats = SeatFeatures(board_tables, arrays)
    return stacked(seats.all(), seats.solvent.shape)


def stacked(
    named: FeatureDict, shape: tuple[int, ...], arcsinh: Callable[[Floats], Floats] = np.arcsinh
) -> tuple[list[str], Floats]:
    """Return features' names, and their values as a network takes them: features last."""
    values = np.empty((len(named), *shape), dtype=np.float32)
    for row, value in zip(values, named.values(), strict=True):
        row[:] = value
    # Near zero an amount counts in full, and far from it by its logarithm.
    return list(named), np.ascontiguousarray(np.moveaxis(arcsinh(values), 0, -1))


class SeatFeatures:
    """Works out the features, a family at a time.

    Arrays are by position and seat, and money is in units of the average deed.
    """

    def __init__(self, board_tables: BoardTables, arrays: PositionArrays) -> None:
        self.board_tables, self.deeds = board_tables, DeedFeatures(board_tables, arrays)
        options, deeds = board_tables.options, self.deeds
        self.counts = np.ascontiguousarray(arrays.seats.transpose(2, 0, 1))
        self.amounts = amounts = self.counts / board_tables.unit
        self.turns = turns = arrays.turns.T[:, :, None]
        self.round, self.mover, self.roll_due = turns[[column.ROUND, column.MOVER, column.ROLL_DUE]]
        self.layout = layout = arrays.turns[:, column.LAYOUT]
        self.solvent = self.counts[column.SOLVENT]
        self.rivals = np.maximum(1, self.solvent.sum(axis=1, keepdims=True) - 1)

        self.book = book = deeds.book[layout]
        self.cash = amounts[column.CASH] - amounts[column.OWES] - amounts[column.PURCHASE]
        self.debt = amounts[column.LOANS] + amounts[column.CORP_LOANS]
        funds = self.cash + amounts[column.CORP_CASH]
        self.worth = funds + book + amounts[column.ITEM_WORTH] - self.debt
        self.credit = np.zeros_like(book)
        if options["loans"]:
            self.credit = np.maximum(0, book * options["loan_limit"] / 100 - self.debt)
        buildings = deeds.buildings[layout]
        mortgageable = (book - buildings - deeds.mortgage_debt[layout]) / 2 * options["mortgages"]
        self.budget = funds + self.credit + mortgageable
        self.liquid = self.budget + buildings / 2 * options["sell_buildings"]
        self.funds = funds

        self.income, self.outgo = deeds.income[layout], deeds.outgo[layout]
        gain, cost = deeds.plan_gain[layout], deeds.plan_cost[layout]
        self.gain_soon = affordable(gain, cost, self.budget)
        self.gain_now = affordable(gain, cost, funds)
        self.gain_ever, self.cost_ever = gain[..., -1] + deeds.idle_income[layout], cost[..., -1]
        self.spread = np.sqrt(
            deeds.outgo_square[layout] + self.rivals * deeds.income_square[layout]
        )

    def all(self) -> FeatureDict:
        named: FeatureDict = {"solvent": self.solvent}
        for part in (self.money, self.flows, self.ahead, self.groups, self.time):
            named |= part()
        return named | self.habits() | self.rules()

    def of_rivals(self, values: Floats) -> Floats:
        """Return the sum over each seat's solvent rivals."""
        own = values * self.solvent
        total: Floats = own.sum(axis=1, keepdims=True) - own
        return total

    def share(self, values: Floats, floor: float) -> Floats:
        """Return the logarithm of each seat's share, over an equal share."""
        own = np.maximum(values, 0) + floor
        share: Floats = np.log(own * (self.rivals + 1) / (own + self.of_rivals(own)))
        return share

    def lead(self, values: Floats) -> Floats:
        """Return each seat's lead over its best rival."""
        ranked = np.sort(np.where(self.solvent > 0, values, -1e6), axis=1)
        best, second = ranked[:, -1:], ranked[:, -2:-1]
        return values - np.where(values >= best, second, best)

    def net_flow(self, gain: Floats | float) -> Floats:
        """Return a round's change in worth, if every seat added this much income."""
        added = gain + np.zeros_like(self.income)
        rents = (self.income + added) * self.rivals - self.outgo - self.of_rivals(added)
        interest = self.amounts[column.INTEREST] + self.amounts[column.CORP_LOANS] / 20
        flow: Floats = _ROLLS_PER_TURN * (rents + self.board_tables.wage) - interest
        return flow

    def money(self) -> FeatureDict:
        amounts = self.amounts
        in_debt = amounts[column.OWES] > 0
        doomed = in_debt & (self.liquid < 0)
        place = np.arange(self.solvent.shape[1])
        # creditor[p, i, j]: seat j owes rent to seat i.
        creditor = self.counts[column.RENT_OWED_TO][:, None, :] == place[:, None] + 1
        power = self.deeds.groups["whole"][self.layout, :, 1]
        return {
            "cash": self.cash,
            "funds": self.funds,
            "credit": self.credit,
            "liquid": self.liquid,
            "liquid_share": self.share(self.liquid, 0.5),
            "worth": self.worth / 4,
            "worth_share": self.share(self.worth, 0.5),
            "book": self.book / 4,
            "pledged": self.deeds.mortgage_debt[self.layout],
            "debt": self.debt,
            "corporate_debt": amounts[column.CORP_LOANS],
            "payment": amounts[column.PAYMENT] + amounts[column.INTEREST],
            "due_soon": amounts[column.DUE_SOON],
            "items": self.counts[column.ITEMS],
            "short_of_price": np.clip(amounts[column.PURCHASE] - amounts[column.CASH], 0, None),
            "owes": amounts[column.OWES],
            "doomed": doomed,
            "is_owed": (creditor * amounts[column.OWES][:, None, :]).sum(axis=2),
            "inherits": (creditor * (doomed * self.book)[:, None, :]).sum(axis=2) / 4,
            "inherits_power": (creditor * (doomed * power)[:, None, :]).sum(axis=2) * 5,
        }

    def flows(self) -> FeatureDict:
        soon = self.net_flow(self.gain_soon)
        return {
            "income": self.income * 10,
            "income_share": self.share(self.income, 0.02),
            "outgo": self.outgo * 10,
            "net_flow": self.net_flow(0) * 4,
            "gain_now": self.gain_now * 10,
            "gain_soon": self.gain_soon * 10,
            "share_soon": self.share(self.income + self.gain_soon, 0.02),
            "net_flow_soon": soon * 4,
            "lead_soon": self.lead(self.income + self.gain_soon) * 10,
            "share_ever": self.share(self.income + self.gain_ever, 0.02),
            "net_flow_ever": self.net_flow(self.gain_ever) * 4,
            "cost_ever": self.cost_ever / 4,
            "spread": self.spread,
            "cushion": self.liquid / (self.deeds.worst_rent[self.layout] + 0.5),
            "drift": soon * np.maximum(self.liquid, 0) / (self.spread**2 + 0.5),
        }

    def ahead(self) -> FeatureDict:
        """Return the features of the tiles within the next few rolls."""
        board_tables, deeds, layout = self.board_tables, self.deeds, self.layout
        place = self.counts[column.PLACE].astype(int)
        solvent = self.solvent[:, :, None]
        lands, later = (
            board_tables.next_roll[place] * solvent,
            board_tables.later_rolls[place] * solvent,
        )
        pays, earns = deeds.pays[layout], deeds.earns[layout]
        strain = np.minimum(pays / (np.maximum(self.liquid, 0)[:, :, None] + 0.25), 1) ** 2
        threat = lands * strain

        def from_rivals(landings: Floats, values: Floats) -> Floats:
            return _dot(np.einsum("psd->pd", landings)[:, None, :] - landings, values)

        return {
            "jailed": place == board_tables.jailed,
            "jail_rolls": self.counts[column.JAIL_ROLLS],
            "wages_ahead": board_tables.wages_ahead[place],
            "pays_next": _dot(lands, pays) * 2,
            "pays_later": _dot(later, pays) * 4,
            "earns_next": from_rivals(lands, earns) * 2,
            "earns_later": from_rivals(later, earns) * 4,
            "danger_next": _dot(lands, strain) * 5,
            "danger_later": _dot(later, strain) * 10,
            "danger": strain @ board_tables.odds * 10,
            "threat_next": from_rivals(threat, deeds.parts[layout]) * 5,
            "buys_ahead": _dot(lands + later, deeds.for_sale[layout][:, None, :]) * 2,
            "prizes_ahead": _dot(lands + later, deeds.prizes[layout]) * 20,
        }

    def groups(self) -> FeatureDict:
        deeds, layout = self.deeds, self.layout
        named: FeatureDict = {
            f"{kind}_{budget}": power[layout, :, which] * 5
            for kind, power in deeds.groups.items()
            for which, budget in enumerate(("built", "modest"))
        }
        wants = deeds.wants[layout]
        means = np.clip((self.budget - self.cost_ever / 2) / _TRADE_AND_BUILD, 0, 1)
        can_use = wants * means[:, :, None]
        return named | {
            "best_group": deeds.best_group[layout] * 5,
            "best_trade": deeds.best_trade[layout] * 5,
            "swap": deeds.swap[layout] * 5,
            "could_buy": can_use.max(axis=2) * 5,
            "could_sell": can_use.max(axis=1) * 5,
            "could_swap_for": (can_use * (wants.transpose(0, 2, 1) > 0)).max(axis=2) * 5,
            "group_left_to_build": (self.gain_ever - self.gain_soon) * 10,
            "unsold": deeds.unsold[layout, None] * 2,
        }

    def time(self) -> FeatureDict:
        limit = self.board_tables.options["round_limit"]
        rounds = np.minimum(limit - self.round, HORIZON) if limit else HORIZON + 0 * self.round
        place = np.arange(self.solvent.shape[1])
        to_move = (place > self.mover) | ((place == self.mover) & (self.roll_due > 0))
        to_move = to_move * self.solvent
        turns = rounds + to_move
        before = np.cumsum(to_move, axis=1) - to_move
        moved = self.solvent - to_move
        waits = np.where(
            to_move, before, to_move.sum(axis=1, keepdims=True) + np.cumsum(moved, axis=1) - 1
        )
        left = rounds + to_move.sum(axis=1, keepdims=True) / (self.rivals + 1)
        swing = (self.spread.max(axis=1, keepdims=True) + 0.4) * np.sqrt(left) + 0.05
        built_by_then = self.gain_soon * np.minimum(1, left / 3)
        final = self.worth + self.net_flow(built_by_then) * np.minimum(left, 40)
        return {
            "rivals": np.log(self.rivals),
            "waits": waits / (self.rivals + 1),
            "rounds_left": left / 50,
            "end_is_near": 4 / (2 + turns),
            "end_in_sight": 15 / (15 + left),
            "lead_now": self.lead(self.worth) / swing,
            "lead_at_end": self.lead(final) / swing,
        }

    def habits(self) -> FeatureDict:
        """Return how this table has played so far, which says whether groups will change hands."""
        turns = self.round * self.solvent.shape[1]
        return {
            "rounds_played": self.round / 15,
            "offers_a_turn": np.minimum(self.turns[column.OFFERS_MADE] / turns, 1) * 10,
            "loans_a_turn": np.minimum(self.turns[column.LOANS_MADE] / turns, 1) * 10,
        }

    def rules(self) -> FeatureDict:
        options = self.board_tables.options
        return {
            "wage": self.board_tables.wage * 5,
            "loans": options["loans"],
            "mortgages": options["mortgages"],
            "auctions": options["auctions"] == "required",
            "limited_stock": self.board_tables.limited_stock,
        }


def _dot(one: Floats, other: Floats) -> Floats:
    product: Floats = np.einsum("...d,...d->...", one, other)
    return product
