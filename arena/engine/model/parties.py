"""Whoever can hold money: the bank, the pool, a player or a corporation."""

from typing import Final

BANK: Final = "bank"
POOL: Final = "pool"


class Party:
    __slots__ = ("cash", "chairman", "id", "items", "out", "shares")

    def __init__(self, id: str, chairman: str = "") -> None:
        self.id = id
        self.chairman = chairman  # the seat that decides for it; a player's is their own
        self.cash = 0  # only the bank's goes below zero, so all cash adds up to nothing
        self.out = False  # bankrupt or insolvent
        self.items: dict[str, int] = {}
        self.shares: dict[str, int] = {}  # a corporation's own are its treasury shares

    def copy(self) -> "Party":
        twin = Party(self.id, self.chairman)
        self._fill(twin)
        return twin

    def _fill(self, twin: "Party") -> None:
        twin.cash = self.cash
        twin.out = self.out
        twin.items = self.items.copy()
        twin.shares = self.shares.copy()


class Player(Party):
    __slots__ = ("at", "fell", "in_jail", "jail_rolls", "name", "place", "turns")

    def __init__(self, place: int, id: str, name: str, at: int) -> None:
        super().__init__(id, id)
        self.place = place  # in turn order, from 0
        self.name = name
        self.at = at  # a tile index
        self.in_jail = False
        self.jail_rolls = 0
        self.turns = 0  # begun so far
        self.fell = 0  # 1 for the first to go bankrupt

    def copy(self) -> "Player":
        twin = Player(self.place, self.id, self.name, self.at)
        self._fill(twin)
        twin.in_jail = self.in_jail
        twin.jail_rolls = self.jail_rolls
        twin.turns = self.turns
        twin.fell = self.fell
        return twin


def add_count(counts: dict[str, int], name: str, change: int) -> None:
    """Change a holding; one that reaches zero is forgotten."""
    count = counts.get(name, 0) + change
    if count:
        counts[name] = count
    else:
        counts.pop(name, None)
