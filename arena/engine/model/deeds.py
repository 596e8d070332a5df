"""The one record of ownership: who holds each deed, what stands on it, and its mortgage."""

from typing import Any, Final

from arena.engine.model.board import BoardMap
from arena.engine.model.definition import Tile
from arena.engine.model.money import half_up

_NO_DEEDS: Final[list[Tile]] = []


def mortgage_value(tile: Tile) -> int:
    return half_up(tile.price, 2)


class Deeds:
    """Lists by tile index. Change them only through `set`, which drops what was worked out."""

    def __init__(self, board: BoardMap, owner: list[str], level: list[int], mortgaged: list[bool]):
        self.board = board
        self.owner = owner  # "" is unowned
        self.level = level
        self.mortgaged = mortgaged
        self.pieces_out: dict[str, int] = {}  # how many of each building stand on the board
        # Anything that depends on the deeds alone may be kept here until they next change.
        self.memo: dict[Any, Any] = {}
        self._held: dict[str, list[Tile]] | None = None
        self._book: dict[str, int] = {}
        self._facts: list[dict[Any, Any] | None] = [None] * len(owner)

    @staticmethod
    def unowned(board: BoardMap) -> "Deeds":
        size = len(board.tiles)
        return Deeds(board, [""] * size, [0] * size, [False] * size)

    def copy(self) -> "Deeds":
        twin = Deeds(self.board, self.owner[:], self.level[:], self.mortgaged[:])
        twin.memo, twin._held, twin._book = self.memo, self._held, self._book
        twin.pieces_out = self.pieces_out.copy()
        twin._facts = self._facts[:]
        return twin

    def set(self, tile: Tile, owner: str, level: int, mortgaged: bool) -> None:
        if owner != self.owner[tile.index]:
            self._held = None
        if level != self.level[tile.index]:
            self.count_pieces(self.pieces_out, tile, self.level[tile.index], -1)
            self.count_pieces(self.pieces_out, tile, level, 1)
        self.owner[tile.index] = owner
        self.level[tile.index] = level
        self.mortgaged[tile.index] = mortgaged
        self.memo = {}  # replaced, not cleared: copies share them
        self._book = {}
        for other in self.board.group[tile.index]:
            self._facts[other.index] = None

    def facts(self, tile: Tile) -> dict[Any, Any]:
        """Like `memo`, for what depends on one deed's group alone."""
        facts = self._facts[tile.index]
        if facts is None:
            facts = self._facts[tile.index] = {}
        return facts

    def hand_over(self, tile: Tile, owner: str) -> None:
        self.set(tile, owner, self.level[tile.index], self.mortgaged[tile.index])

    def held_by(self, owner: str) -> list[Tile]:
        """In board order; "" gives the unowned. The list is shared: do not change it."""
        held = self._held
        if held is None:
            held = self._held = {}
            for tile in self.board.deeds:
                held.setdefault(self.owner[tile.index], []).append(tile)
        return held.get(owner, _NO_DEEDS)

    def siblings(self, tile: Tile) -> list[Tile]:
        """The deeds of a tile's group that share its owner, itself included."""
        facts = self.facts(tile)
        found: list[Tile] | None = facts.get("siblings")
        if found is None:
            owner, group = self.owner[tile.index], self.board.group[tile.index]
            found = facts["siblings"] = [t for t in group if self.owner[t.index] == owner]
        return found

    def holds(self, tile: Tile, need: str) -> bool:
        """Whether its owner has the "deed", a "majority" or the whole "group"."""
        size = len(self.board.group[tile.index])
        missing = size - len(self.siblings(tile))
        return need == "deed" or missing == 0 or (need == "majority" and missing == 1 and size > 2)

    def built_in_group(self, tile: Tile) -> bool:
        return any(self.level[other.index] > 0 for other in self.siblings(tile))

    def book_value(self, tile: Tile) -> int:
        value = tile.price + self.board.built_cost[tile.index][self.level[tile.index]]
        return value - mortgage_value(tile) if self.mortgaged[tile.index] else value

    def book_total(self, owner: str) -> int:
        if owner not in self._book:
            self._book[owner] = sum([self.book_value(tile) for tile in self.held_by(owner)])
        return self._book[owner]

    def count_pieces(self, counts: dict[str, int], tile: Tile, level: int, sign: int) -> None:
        """Add what stands on a tile at a level to some counts by building, or take it off."""
        if level:
            rung, count = self.board.pieces(tile, level)
            counts[rung.name] = counts.get(rung.name, 0) + sign * count
