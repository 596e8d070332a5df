"""The luck model's inputs for each seat: the win model's, then habits, trades, credit and more."""

import numpy as np

from arena.analysis.luck_model.habits import COUNTS
from arena.analysis.win_model import positions as column
from arena.analysis.win_model.board_tables import BoardTables, Floats, affordable
from arena.analysis.win_model.features import HORIZON, FeatureDict, SeatFeatures, stacked
from arena.analysis.win_model.positions import PositionArrays

RUNGS = ("hoarder", "landlord", "banker", "planner")  # the bots that it has learnt to know
_PLAN = 3  # the building plan that a new group is taken to follow
_MARKUP = 2.5  # on the list price of a deed that finishes a group
_SELLERS_PART = 0.3  # of what the group's buildings would earn in a roll for each tile, less cost


class LuckPositions:
    """Positions of one game, and what else the luck model is told.

    `habits` is by position, seat and count. `drawing` is 1 where the mover has a card to draw.
    `rungs` is by position and seat: a reference bot's place in RUNGS from 1, or 0 for a stranger.
    """

    def __init__(
        self,
        board_tables: BoardTables,
        arrays: PositionArrays,
        habits: Floats,
        drawing: Floats,
        rungs: Floats,
    ) -> None:
        self.arrays, self.habits, self.drawing, self.rungs = arrays, habits, drawing, rungs
        self.seats = SeatFeatures(board_tables, arrays)


def rung_of(bot: str) -> int:
    """Return what the model is told of a player. A `champion` counts as a `planner`."""
    bot = "planner" if bot == "champion" else bot
    return RUNGS.index(bot) + 1 if bot in RUNGS else 0


def luck_features(positions: LuckPositions) -> tuple[list[str], Floats]:
    """Return the features' names, and their values by position, seat and feature."""
    seats, habits = positions.seats, positions.habits
    counts = dict(zip(COUNTS, np.ascontiguousarray(habits.transpose(2, 0, 1)), strict=True))
    rates = _rates(counts)
    named = seats.all()
    named |= {f"count_{name}": np.minimum(count, 30) for name, count in counts.items()}
    named |= {f"rate_{name}": rate * 2 for name, rate in rates.items()}
    named |= _Prospects(seats).features(rates["offers"]) | _finish(seats)
    named |= _card(seats, positions.drawing)
    named |= _credit_lines(seats, positions.arrays, rates["loans"])
    named |= {f"known_{bot}": np.clip(positions.rungs - n, 0, 1) for n, bot in enumerate(RUNGS)}
    return stacked(named, seats.solvent.shape, quick_arcsinh)


def quick_arcsinh(values: Floats) -> Floats:
    """Return `np.arcsinh` but for the last bits, which the planner's model must keep."""
    found = np.square(values)
    found += 1
    np.sqrt(found, out=found)
    found += np.abs(values)
    return np.copysign(np.log(found, out=found), values, out=found)


def _rates(counts: dict[str, Floats]) -> dict[str, Floats]:
    """Return how likely a seat is to do each thing, from 0 to 1. With no evidence it is a guess."""
    offers = np.minimum(counts["offers"] + counts["counters"], 6)
    loans = np.minimum(counts["loans"], 6)
    answers = counts["accepted"] + counts["declined"]
    return {
        "offers": (offers + 0.3) / (offers + 0.45 + np.minimum(counts["could_offer"], 30) / 20),
        "loans": (loans + 0.15) / (loans + 0.45 + np.minimum(counts["too_dear"], 4) / 2),
        "accepts": (counts["accepted"] + 0.5) / (answers + 1),
        "skips": counts["skipped"] / (counts["skipped"] + counts["bought"] + 1),
        "idles": counts["could_build"] / (counts["could_build"] + counts["builds"] + 2),
    }


class _Prospects:
    """What each seat would earn from the groups that it could get, on the money that it has."""

    def __init__(self, seats: SeatFeatures) -> None:
        self.seats = seats
        tables, deeds = seats.board_tables, seats.deeds
        self.gain = tables.members @ tables.plan_gain[:, 0, _PLAN]
        self.cost = tables.members @ tables.plan_cost[:, 0, _PLAN]
        self.slope = self.gain / (self.cost + 1e-6)
        self.held, self.sizes = deeds.in_group, tables.sizes
        self.free = deeds.free_in_group
        each = tables.members @ tables.book[:, 0] / tables.sizes
        self.price = (self.sizes - self.held) * each  # by layout, seat and group

    def features(self, offers: Floats) -> FeatureDict:
        return self._by_group(offers) | self._by_price(offers) | self._by_pair(offers)

    def _by_price(self, offers: Floats) -> FeatureDict:
        """Return how near each seat is to paying what a seller would ask, and what it would get."""
        seats, layout, held = self.seats, self.seats.layout, self.held
        one_seller = (held > 0) & (self.free == 0) & ((held > 0).sum(axis=1, keepdims=True) == 2)
        profit = np.maximum(0, self.gain * seats.board_tables.jailed - self.cost)
        asked = np.where(one_seller & (self.gain > 0), self.price + _SELLERS_PART * profit, 99)
        cheapest, least = asked.argmin(axis=2), asked.min(axis=2)[layout]
        by_group = asked.transpose(2, 0, 1)[:, layout]
        named: FeatureDict = {
            "least_asked": np.where(least < 99, least, 0),
            "cheapest_gain": self.gain[cheapest][layout] * (least < 99) * 10,
        }
        for means, money in (("budget", seats.budget), ("cash", seats.cash)):
            reach = np.clip(money / least, 0, 2) * (least < 99)
            likely = np.clip(2 * money / by_group - 1.3, 0, 1) * (by_group < 99)
            gain = (likely * self.gain[:, None, None]).max(axis=0)
            named[f"reach_on_{means}"] = reach * 2
            named[f"keen_reach_on_{means}"] = np.minimum(reach, 1) ** 2 * offers * 2
            named[f"keen_gain_on_{means}"] = gain * offers * 10
        return named

    def _by_group(self, offers: Floats) -> FeatureDict:
        seats, layout, held = self.seats, self.seats.layout, self.held
        holders = (held > 0).sum(axis=1, keepdims=True)
        is_split, most = (held > 0) & (self.free == 0), 2 * held >= self.sizes
        kinds = {
            "major": is_split & most & (holders > 1),
            "minor": is_split & ~most & (holders == 2),
            "split": is_split & ~most & (holders > 2),
            "open": (self.free > 0) & most,
        }
        price = self.price[layout] * _MARKUP
        named: FeatureDict = {}
        best = {}
        for means, money in (("budget", seats.budget), ("funds", seats.funds)):
            earns = np.clip((money[:, :, None] - price) * self.slope, 0, self.gain)
            earns = np.ascontiguousarray(earns.transpose(2, 0, 1))
            for kind, mask in kinds.items():
                found = (earns * mask.transpose(2, 0, 1)[:, layout]).max(axis=0, initial=0)
                best[kind, means] = found
                named[f"{kind}_on_{means}"] = found * 10
            likely = np.maximum(best["major", means], best["minor", means] / 2) * offers
            hopes = seats.income + seats.gain_soon + likely
            named[f"hopes_share_on_{means}"] = seats.share(hopes, 0.03)
            named[f"hopes_lead_on_{means}"] = seats.lead(hopes) * 10
        for kind, mask in kinds.items():
            outlay = np.where(mask & (self.gain > 0), self.price * _MARKUP + self.cost, 30)
            least = outlay.min(axis=2, initial=30)[layout]
            named[f"{kind}_means"] = np.clip(seats.budget / least, 0, 2) * (least < 30) * 2
            named[f"{kind}_slope"] = (mask * self.slope).max(axis=2, initial=0)[layout] * 20
        return named

    def _by_pair(self, offers: Floats) -> FeatureDict:
        """Return the features of deals between two seats. Arrays end with buyer and seller."""
        seats, layout = self.seats, self.seats.layout
        mine, theirs = self.held[:, :, None, :], self.held[:, None, :, :]
        others = 1 - np.eye(self.held.shape[1], dtype=np.float32)
        shared = (mine + theirs == self.sizes) & (mine > 0) & (theirs > 0) & (self.gain > 0)
        can_swap = ((shared.sum(axis=3) > 1) * others)[layout]
        merit = shared * (mine + 0.5) * self.slope * np.sqrt(self.gain)
        group = merit.argmax(axis=3)
        gain = (self.gain[group] * shared.any(axis=3) * others)[layout]
        slope, price = self.slope[group][layout], np.take_along_axis(self.price, group, 2)[layout]
        budget = seats.budget[:, :, None]
        bought = np.clip((budget - price * _MARKUP) * slope, 0, gain)
        swapped = np.clip(budget * slope, 0, gain) * can_swap
        edge = swapped - swapped.transpose(0, 2, 1)
        keen = np.maximum(offers[:, :, None], offers[:, None, :])
        sells = bought * offers[:, :, None]
        return {
            "would_buy": sells.max(axis=2) * 10,
            "would_sell": sells.max(axis=1) * 10,
            "would_sell_in_all": sells.sum(axis=1) * 10,
            "would_swap": (swapped * keen).max(axis=2) * 10,
            "swap_edge": (edge * keen).sum(axis=2) * 10,
            "swaps": (can_swap * keen).sum(axis=2),
            "keenest_rival": (others * (offers * seats.solvent)[:, None, :]).max(axis=2) * 2,
        }


def _finish(seats: SeatFeatures) -> FeatureDict:
    """Return how the game would end if no deed changed hands again."""
    limit = seats.board_tables.options["round_limit"]
    left = np.minimum(limit - seats.round, HORIZON) + 0.5 if limit else np.float32(HORIZON)
    left = np.asarray(left, dtype=np.float32)
    variance = seats.spread**2 + 0.1
    swing = np.sqrt((variance + seats.of_rivals(variance) / seats.rivals) * left)
    named: FeatureDict = {}
    for name, gain in (("as_built", 0.0), ("fully_built", seats.gain_ever)):
        flow = seats.net_flow(gain)
        lead = seats.lead(seats.worth + flow * left)
        named[f"lead_{name}"] = np.clip(lead / swing, -8, 8)
        named[f"flow_lead_{name}"] = seats.lead(flow) * 4
        lasts = (np.maximum(seats.liquid, 0) + 0.2) / np.maximum(-flow, 0.02)
        named[f"lasts_{name}"] = np.log(np.minimum(lasts, 200)) - 3
    return named


def _card(seats: SeatFeatures, drawing: Floats) -> FeatureDict:
    """Return what the card that is about to be drawn may do."""
    tables, deeds = seats.board_tables, seats.deeds
    rows = np.flatnonzero(drawing)
    mover, layout = seats.mover[rows, 0], seats.layout[rows]
    place = seats.counts[column.PLACE, rows, mover].astype(int)
    lands, pays = tables.next_card[place], deeds.pays[layout, mover]
    strain = np.minimum(pays / (np.maximum(seats.liquid[rows, mover], 0)[:, None] + 0.25), 1) ** 2
    of_mover = {
        "card_due": 1.0,
        "card_moves": tables.card_moves[place] * 2,
        "card_jails": tables.card_jails[place] * 10,
        "card_pays": (lands * pays).sum(axis=1) * 2,
        "card_danger": (lands * strain).sum(axis=1) * 5,
        "card_buys": (lands * deeds.for_sale[layout]).sum(axis=1) * 2,
    }
    named = {name: np.zeros_like(seats.solvent) for name in (*of_mover, "card_earns")}
    for name, values in of_mover.items():
        named[name][rows, mover] = values
    named["card_earns"][rows] = np.einsum("rd,rsd->rs", lands, deeds.earns[layout]) * 2
    named["card_earns"][rows, mover] = 0
    return dict(named)


def _credit_lines(seats: SeatFeatures, arrays: PositionArrays, borrows: Floats) -> FeatureDict:
    """Return what a seat could raise if its corporations borrow too, or if it floated one."""
    tables, deeds, layout, amounts = seats.board_tables, seats.deeds, seats.layout, seats.amounts
    limit = tables.options["loans"] and tables.options["loan_limit"] / 100
    owner, _, level, _ = arrays.deeds.transpose(1, 0, 2)
    values = tables.book[np.arange(level.shape[1]), level] * (owner >= seats.solvent.shape[1])
    floated = (deeds.parts @ values[:, :, None])[layout, :, 0]
    shares = np.maximum(0, floated + amounts[column.CORP_CASH] - amounts[column.CORP_LOANS])
    lines = np.maximum(0, limit * (seats.book - floated + shares) - amounts[column.LOANS])
    lines += np.maximum(0, limit * floated - amounts[column.CORP_LOANS])
    means = seats.liquid - seats.credit + lines
    second_line = limit * (seats.book - floated) * tables.options["corporations"] * borrows
    strain = np.minimum(deeds.pays[layout] / (np.maximum(means, 0)[:, :, None] + 0.25), 1) ** 2
    place = seats.counts[column.PLACE].astype(int)
    # Each building bought on credit backs another loan.
    leveraged = seats.funds + (seats.budget - seats.funds) * (1 + borrows)
    gain = affordable(deeds.plan_gain[layout], deeds.plan_cost[layout], leveraged)
    return {
        "floated": floated / 4,
        "shares_worth": shares / 4,
        "means": means,
        "means_share": seats.share(means + second_line, 0.5),
        "second_line": second_line,
        "beyond_means": (amounts[column.OWES] > 0) & (means < 0),
        "within_second_line": (seats.liquid < 0) & (means >= 0),
        "danger_to_means": strain @ tables.odds * 10,
        "danger_next_to_means": (strain * tables.next_roll[place]).sum(axis=2) * 5,
        "gain_on_credit": gain * 10,
        "share_on_credit": seats.share(seats.income + gain, 0.02),
    }
