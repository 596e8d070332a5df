"""What the champion needs to know of a board and its rules, laid out for many positions at once."""

from typing import Final

import numpy as np

from arena.analysis.win_model.board_tables import Floats, board_tables_of
from arena.engine.model.money import DOLLAR
from arena.engine.registry.rules import Rules

MORTGAGE_RATE: Final = 0.03  # a turn: the rent that a mortgage forgoes, and its fee
_REBORROWED: Final = 4.0  # times its credit, that a seat builds by borrowing on each new building
_NEVER: Final = 999  # deeds needed to build where nothing can be built


class Board:
    """A board's odds, rents and credit. Money is in units of its average deed.

    A mortgage counts as a loan against a bare deed, so that every game has one kind of debt.
    """

    def __init__(self, rules: Rules) -> None:
        tables, options = board_tables_of(rules), rules.values
        self.unit = tables.unit / DOLLAR  # in dollars
        self.places = tables.deeds  # by deed
        self.deed_at = {place: deed for deed, place in enumerate(self.places)}
        self.jailed, self.wage, self.odds = tables.jailed, tables.wage, tables.odds
        # By deed and the place that a token is on.
        self.next_roll = np.ascontiguousarray(tables.next_roll.T)
        self.later_rolls = np.ascontiguousarray(tables.later_rolls.T)

        self.rent = tables.rent  # deed, number held of its group, level
        self.book = tables.book  # deed, level
        self.price = np.ascontiguousarray(tables.book[:, 0])
        self.needed = np.where(tables.needed > 0, tables.needed, _NEVER)[:, None]
        self.members, self.sizes = tables.members, tables.sizes
        self.group_of = tables.members.argmax(axis=0) if len(self.places) else np.zeros(0, int)
        self.power = tables.power  # a whole group's income: fully built, and on a modest budget

        # The part of their book value that can be raised on bare deeds, and on buildings.
        loans = options["loans"]
        self.building_credit: float = options["loan_limit"] / 100 if loans else 0.0
        self.deed_credit = max(self.building_credit, 0.5 * options["mortgages"])
        self.selling = bool(options["sell_buildings"] and not loans)
        self.rate: float = min(options["loan_rates"].values()) / 100 if loans else MORTGAGE_RATE

    def credit_forgone(self, own_credit: Floats, lines: Floats, cost: Floats) -> Floats:
        """Return the second line of credit that buildings lose by being paid for out of it.

        `own_credit` is the seat's cash and first line. Only what that pays for counts in both.
        """
        beyond = np.maximum(cost - _REBORROWED * np.maximum(own_credit, 0), 0)
        forgone: Floats = (lines - 1) * self.building_credit * beyond
        return forgone


def board_of(rules: Rules) -> Board:
    return rules.once(Board)
