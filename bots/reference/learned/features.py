"""The value network's inputs for each seat. None names a tile, a group or a game.

They are the win model's in spirit, cut down and laid out for speed, since self-play judges
hundreds of millions of positions. Arrays are by seat and position, after any deed or group.
"""

from typing import Final

import numpy as np

from arena.analysis.win_model.board_tables import Floats
from bots.reference.learned.board import Board
from bots.reference.learned.positions import HORIZON, Positions

ROLLS_PER_TURN: Final = 1.17
_MOST_LEVERAGE: Final = 4.0  # times its funds, that a seat can spend on buildings in a turn
_TRADE_AND_BUILD: Final = 8.0  # about what it takes to buy a group's last deed and build on it

Named = dict[str, Floats | float]


def features(
    board: Board, positions: Positions, parts: Floats | None = None
) -> tuple[list[str], Floats]:
    """Return the features' names, and their values by seat, feature and position.

    `parts` gives each seat's part of each deed, where that is not all or nothing.
    """
    seats = _Seats(board, positions, parts)
    named = seats.money() | seats.flows() | seats.ahead() | seats.groups() | seats.time()
    named |= {"wage": board.wage * 5, "rate": board.rate * 20, "selling": board.selling}
    named |= {"deed_credit": board.deed_credit, "building_credit": board.building_credit}
    size, count = positions.solvent.shape
    values = np.empty((size, len(named), count), dtype=np.float32)
    for row, value in enumerate(named.values()):
        values[:, row] = value
    # Near zero an amount counts in full, and far from it by its logarithm.
    return list(named), np.arcsinh(values, out=values)


def _over(weights: Floats, values: Floats) -> Floats:
    """Return weighted sums over the first axis of `values`."""
    sums = weights @ values.reshape(len(values), values.shape[1] * values.shape[2])
    return sums.reshape(*weights.shape[:-1], *values.shape[1:])


def _dot(one: Floats, other: Floats) -> Floats:
    """Return the sum over deeds of a product. `other` may be the same for all seats."""
    total: Floats = np.einsum("dsn,dsn->sn" if other.ndim == 3 else "dsn,dn->sn", one, other)
    return total


class _Seats:
    """Works out the features, a family at a time.

    Income is what one roll of a rival pays. "Soon" is after building all that a seat can afford.
    """

    def __init__(self, board: Board, positions: Positions, parts: Floats | None) -> None:
        self.board, self.positions, self.solvent = board, positions, positions.solvent
        self.seats = np.arange(len(self.solvent), dtype=np.int16)[:, None]
        self.rivals = np.maximum(self.solvent.sum(axis=0) - 1, 1)
        holds = (positions.holder[:, None] == self.seats).astype(np.float32)
        self.parts = parts = holds if parts is None else parts
        self.held = _over(board.members, holds)

        deeds, (_, counts, levels) = np.arange(len(holds))[:, None], board.rent.shape
        together = np.einsum("dsn,dsn->dn", self.held[board.group_of], holds).astype(np.intp)
        row = (deeds * counts + together) * levels
        rent = board.rent.take(row + positions.level)
        value = board.book.take(deeds * levels + positions.level)
        can_build = together >= board.needed
        more_rent = (board.rent.take(row + levels - 1) - rent) * can_build
        odds = board.odds[:, None]
        self.income, self.more_income = _dot(parts, rent * odds), _dot(parts, more_rent * odds)
        self.cost = _dot(parts, (board.book[:, -1:] - value) * can_build)
        self.book, bare = _dot(parts, value), _over(board.price, parts)
        self.built = self.book - bare

        backing = positions.lines * board.building_credit
        credit = positions.lines * board.deed_credit * bare + backing * self.built
        self.funds = np.maximum(positions.balance + positions.leeway + credit, 0)
        self.liquid = self.funds + self.built / 2 if board.selling else self.funds
        self.own_credit = positions.balance + credit / positions.lines
        self.worth = positions.balance + self.book
        budget = self.funds / np.maximum(1 - backing, 1 / _MOST_LEVERAGE)
        self.afforded = np.minimum(budget / (self.cost + 0.01), 1)
        self.spent = self.afforded * self.cost
        forgone = board.credit_forgone(self.own_credit, positions.lines, self.spent)
        self.liquid_soon = np.maximum(self.liquid - self.spent * (1 - backing) - forgone, 0)
        self.income_soon = self.income + self.afforded * self.more_income

        self.in_business = (positions.mover == self.seats) & positions.rolled
        self.rent_soon = rent + more_rent * np.einsum("dsn,sn->dn", holds, self.afforded)
        self.rent_next = rent + more_rent * np.einsum(
            "dsn,sn->dn", holds, self.afforded * self.in_business
        )
        self.others = 1 - parts
        squares = self.rent_soon**2 * odds
        own_squares = _dot(parts, squares)
        self.spread = np.sqrt(squares.sum(axis=0) + (self.rivals - 1) * own_squares)
        self.flow_soon = self.flow(self.income_soon, self.spent)

    def flow(self, income: Floats, spent: Floats | float) -> Floats:
        """Return a round's change in worth, if the seats had these incomes and had spent this."""
        rents = income * (self.rivals + 1) - (income * self.solvent).sum(axis=0)
        interest = self.board.rate * np.minimum(self.positions.balance - spent, 0)
        flow: Floats = ROLLS_PER_TURN * (rents + self.board.wage) + interest
        return flow

    def share(self, values: Floats, floor: float) -> Floats:
        """Return the logarithm of each seat's share, over an equal share."""
        own = np.maximum(values, 0) + floor
        share: Floats = np.log(own * ((self.rivals + 1) / (own * self.solvent).sum(axis=0)))
        return share

    def lead(self, values: Floats) -> Floats:
        """Return each seat's lead over its best rival."""
        ranked = values - 1e3 * (1 - self.solvent)
        best = ranked.max(axis=0)
        first = ranked == best
        second = np.where(first.sum(axis=0) > 1, best, (ranked - 1e3 * first).max(axis=0))
        lead: Floats = values - np.where(first, second, best)
        return lead

    def money(self) -> Named:
        return {
            "balance": self.positions.balance / 2,
            "lines": self.positions.lines - 1,
            "own_credit": self.own_credit / 2,
            "liquid": self.liquid,
            "liquid_soon": self.liquid_soon / 2,
            "liquid_share": self.share(self.liquid_soon, 0.5),
            "worth": self.worth / 4,
            "worth_share": self.share(self.worth, 1),
            "book": self.book / 8,
            "built": self.built / 4,
        }

    def flows(self) -> Named:
        ever = self.income + self.more_income
        return {
            "income": self.income * 10,
            "income_soon": self.income_soon * 10,
            "income_ever": ever * 10,
            "cost": self.cost / 4,
            "unafforded": (self.cost - self.spent) / 4,
            "flow": self.flow(self.income, 0) * 4,
            "flow_soon": self.flow_soon * 4,
            "flow_ever": self.flow(ever, self.cost) * 4,
            "share_soon": self.share(self.income_soon, 0.02),
            "share_ever": self.share(ever, 0.02),
            "lead_soon": self.lead(self.income_soon) * 10,
            "spread": self.spread,
            "drift": self.flow_soon * self.liquid_soon / (self.spread**2 + 0.5),
        }

    def ahead(self) -> Named:
        """Return the features of the tiles within the next few rolls."""
        board, place, parts = self.board, self.positions.place, self.parts
        lands = board.next_roll.take(place, axis=1) * (self.others * self.solvent)
        later = board.later_rolls.take(place, axis=1) * (self.others * self.solvent)
        strain = np.minimum(self.rent_next[:, None] / (self.liquid + 0.25), 1)
        threat = lands * strain * strain
        strain = np.minimum(self.rent_soon[:, None] / (self.liquid_soon + 0.25), 1)
        unsold = (self.positions.holder < 0) * board.price[:, None]
        return {
            "jailed": (place == board.jailed).astype(np.float32),
            "pays_next": _dot(lands, self.rent_next) * 2,
            "pays_later": _dot(later, self.rent_soon) * 4,
            "earns_next": _dot(parts, lands.sum(axis=1) * self.rent_next) * 2,
            "earns_later": _dot(parts, later.sum(axis=1) * self.rent_soon) * 4,
            "danger_next": threat.sum(axis=0) * 5,
            "danger": _over(board.odds, strain * strain * self.others) * 10,
            "threat_next": _dot(parts, threat.sum(axis=1)) * 5,
            "buys_ahead": _dot(lands + later, unsold) * 2,
        }

    def groups(self) -> Named:
        """Return the earning power of the groups that each seat holds, could finish or blocks."""
        board, held = self.board, self.held
        sizes, power = board.sizes[:, None, None], 5 * board.power
        free = sizes - held.sum(axis=1, keepdims=True)
        missing, part = sizes - held, held / sizes
        some, alone, one_short = held > 0, missing == free, missing == 1
        blocked = one_short & some & ~alone
        blocks = some & ~blocked & blocked.any(axis=1, keepdims=True)
        kinds = {
            "whole": missing == 0,
            "one_to_buy": one_short & some & alone,
            "one_to_trade_for": blocked,
            "begun_alone": part * (alone & (missing > 1)),
            "blocks": blocks,
            "shared": part * ~(alone | blocked | blocks),
        }
        named: Named = {}
        for name, kind in kinds.items():
            named[f"{name}_built"], named[f"{name}_modest"] = _over(power, kind.astype(np.float32))
        # wants[i, j]: what seat i would gain by the one deed that seat j holds of a group.
        prize = blocked * power[1, :, None, None]
        wants = np.einsum("gin,gjn->ijn", prize, some.astype(np.float32))
        wants[self.seats, self.seats] = 0
        can_use = wants * np.minimum(self.funds / _TRADE_AND_BUILD, 1)[:, None]
        return named | {
            "best_trade": prize.max(axis=0, initial=0),
            "swap": np.minimum(wants, wants.transpose(1, 0, 2)).max(axis=1),
            "could_buy": can_use.max(axis=1),
            "could_sell": can_use.max(axis=0),
            "unsold": free.sum(axis=0) * (2 / max(1, len(board.places))),
        }

    def time(self) -> Named:
        positions, solvent = self.positions, self.solvent
        to_move = (self.seats >= positions.mover + positions.rolled) * solvent
        this_round = to_move.sum(axis=0)
        before = np.tri(len(solvent), k=-1, dtype=np.float32) @ solvent
        waits = before - (self.rivals + 1 - this_round) + (1 - to_move) * (self.rivals + 1)
        rounds = np.minimum(positions.rounds_left, HORIZON).astype(np.float32)
        left = np.maximum(rounds + this_round / (self.rivals + 1), 0)
        swing = ((self.spread * solvent).max(axis=0) + 0.4) * np.sqrt(left) + 0.05
        final = self.worth + self.flow_soon * np.minimum(left, 40)
        return {
            "rivals": np.log(self.rivals),
            "waits": waits / (self.rivals + 1),
            "in_business": self.in_business.astype(np.float32),
            "end_is_near": 4 / (2 + np.maximum(rounds + to_move, 0)),
            "end_in_sight": 15 / (15 + left),
            "lead_now": self.lead(self.worth) / swing,
            "lead_at_end": self.lead(final) / swing,
        }
