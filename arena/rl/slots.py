"""Where each figure stands in an observation, and how it is brought between -1 and 1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena.engine.registry.rules import Rules
from arena.engine.setup import MAX_PLAYERS
from arena.rl.menu.arguments import CORPORATION_SLOTS
from arena.rl.menu.catalog import Menu

DECISIONS = ("roll", "jail", "sale", "debt", "end", "auction", "offer", "vote", "choice")
QUESTION_BITS = 8
DEEDS_TO_A_UNIT = 5  # the unit of money is the price of this many average deeds

# Each column has a unit u, and a figure x is shown as x / (|x| + u). These two are not numbers:
AS_IS = 0.0  # a flag, or a fraction
MONEY = -1.0

Columns = dict[str, float]

_TURN: Columns = {
    "roll_due": AS_IS,
    "doubles": 1,
    "die_1": 6,
    "die_2": 6,
    "round": 50,
    "has_round_limit": AS_IS,
    "rounds_left": 20,
    "actions_used": 10,
    "offers_made": 2,
    "shortfall": MONEY,
    "can_borrow": MONEY,
    "pool": MONEY,
    "unowned": AS_IS,
    "high_bid": MONEY,
    "high_bid_to_price": 1,
}
_SEAT: Columns = {
    "playing": AS_IS,
    "has_turn": AS_IS,
    "cash": MONEY,
    "net_worth": MONEY,
    "claims": MONEY,
    "place": AS_IS,
    "in_jail": AS_IS,
    "jail_rolls": 1,
    "leads_auction": AS_IS,
    "has_passed": AS_IS,
}
_LOANS: Columns = {"loans": MONEY, "next_payment": MONEY, "turns_to_repay": 5, "autopay": AS_IS}
_CORPORATION: Columns = {
    "exists": AS_IS,
    "chaired": AS_IS,
    "chairman": AS_IS,
    "cash": MONEY,
    "nav": MONEY,
    "pays_out": AS_IS,
    "locked_turns": 2,
    "in_vote": AS_IS,
    "treasury_shares": AS_IS,
}
_DEED: Columns = {
    "own": AS_IS,
    "rivals": AS_IS,
    "owner": AS_IS,
    "corporation": AS_IS,
    "level": AS_IS,
    "mortgaged": AS_IS,
    "rent": MONEY,
    "own_part_of_group": AS_IS,
    "rivals_part_of_group": AS_IS,
}
_OFFER: Columns = {"seat": AS_IS, "from_corporation": AS_IS, "to_corporation": AS_IS, "into": AS_IS}
_GOODS: Columns = {"cash": MONEY, "value": MONEY, "shares": AS_IS, "new_shares": MONEY, "items": 1}
_DEEDS_AT_STAKE: Columns = {
    "deeds": 1,
    "deeds_value": MONEY,
    "own_part_of_group": AS_IS,
    "rivals_part_of_group": AS_IS,
    "completes_group": AS_IS,
    "can_be_built_on": AS_IS,
}


class Block:
    """Some rows of the same columns, at a place in the observation."""

    def __init__(self, name: str, start: int, columns: Columns, rows: Sequence[object]) -> None:
        self.name, self.start, self.columns, self.rows = name, start, columns, rows
        self.width = len(columns)
        self.end = start + self.width * len(rows)

    def write(self, figures: NDArray[np.float32], values: Sequence[float]) -> None:
        """Fill the block from its start, row after row."""
        figures[self.start : self.start + len(values)] = values


class Slots:
    """The layout of one game's observations. No standard option or number of seats changes it."""

    def __init__(self, rules: Rules) -> None:
        self.blocks: list[Block] = []
        add, board = self._add, rules.board
        seats, corporations = range(MAX_PLAYERS), range(CORPORATION_SLOTS)
        deeds, sides = [tile.id for tile in board.deeds], ("in", "out")
        self.decision = add("decision", dict.fromkeys(DECISIONS, AS_IS))
        self.turn = add("turn", _TURN)
        self.stock = add("stock", {rung.name: AS_IS for rung in rules.definition.ladder})
        self.question = add("question", {f"bit_{n}": AS_IS for n in range(QUESTION_BITS)})
        self.seats = add("seat", _SEAT | _LOANS | {f"item:{i}": 1 for i in rules.items}, seats)
        holdings = {f"shares_of_seat:{n}": AS_IS for n in seats}
        self.corporations = add("corporation", _CORPORATION | _LOANS | holdings, corporations)
        self.tokens = add("tile", {"own_token": AS_IS, "rivals": 1}, [t.id for t in board.tiles])
        self.deeds = add("deed", _DEED, deeds)
        self.offer = add("offer", _OFFER)
        self.goods = add("offer", _GOODS, sides)
        self.at_stake = add("stake", _DEEDS_AT_STAKE, sides)
        self.deeds_at_stake = add("stake", {"direction": AS_IS}, deeds)
        self.taken = add("taken", dict.fromkeys(rules.once(Menu).names, AS_IS))

        self.names = tuple(
            f"{block.name}{'' if row == '' else f':{row}'}.{column}"
            for block in self.blocks
            for row in block.rows
            for column in block.columns
        )
        prices = [tile.price for tile in board.deeds] or [rules.values["salary"] or 1]
        money = DEEDS_TO_A_UNIT * sum(prices) / len(prices)
        units = np.array([u for b in self.blocks for _ in b.rows for u in b.columns.values()])
        self._is_scaled = (units != AS_IS).astype(np.float32)
        self._units = np.select([units == MONEY, units == AS_IS], [money, 1], units).astype("f4")

    def _add(self, name: str, columns: Columns, rows: Sequence[object] = ("",)) -> Block:
        self.blocks.append(Block(name, self.blocks[-1].end if self.blocks else 0, columns, rows))
        return self.blocks[-1]

    def scaled(self, figures: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the observation that these figures make."""
        scaled: NDArray[np.float32] = figures / (np.abs(figures) * self._is_scaled + self._units)
        return scaled
