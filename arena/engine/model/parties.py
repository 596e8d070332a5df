"""Whoever can hold money: the bank, the pool, a player, or a party that a module adds."""

from collections.abc import Callable
from typing import Final, NamedTuple

from arena.engine.errors import ActionError, not_allowed

BANK: Final = "bank"
POOL: Final = "pool"


class PartyKind(NamedTuple):
    """A kind of party that a seat can decide for, and how payloads and messages speak of it."""

    noun: str  # "club"
    field: str  # the payload field by which a seat acts for one
    id_noun: str  # what its id is called
    leader: str  # what the seat that decides for it is called: "captain"
    verb: str  # what that seat does: "lead"
    out: str  # what it is once it has left the game: "disbanded"
    refuse_outsider: Callable[["Party"], ActionError]  # for any other seat that acts for it


def _refuse_outsider(party: "Party") -> ActionError:
    return not_allowed("You cannot act for another player.")


PLAYER_KIND: Final = PartyKind("player", "", "seat", "player", "play", "bankrupt", _refuse_outsider)


class Party:
    """An owner of cash, deeds, items and assets."""

    __slots__ = ("cash", "controller", "holdings", "id", "items", "kind", "out")

    def __init__(self, id: str, chairman: str = "", kind: PartyKind = PLAYER_KIND) -> None:
        self.id = id
        self.kind = kind
        self.controller = chairman  # the seat that decides for it; a player's is their own
        self.cash = 0  # only the bank's goes below zero, so all cash adds up to nothing
        self.out = False
        self.items: dict[str, int] = {}
        self.holdings: dict[str, dict[str, int]] = {}  # by kind of asset, then by name

    def copy(self) -> "Party":
        twin = Party(self.id, self.controller, self.kind)
        twin.copy_property_from(self)
        return twin

    def copy_property_from(self, source: "Party") -> None:
        """Hold what another party holds, and be in or out of the game as it is."""
        self.cash = source.cash
        self.out = source.out
        if self.items != source.items:  # comparing is quicker than copying
            self.items = source.items.copy()
        if self.holdings != source.holdings:
            self.holdings = holdings = source.holdings.copy()
            for kind in holdings:
                holdings[kind] = holdings[kind].copy()

    # Public names for finance and for a game's rules.py. The base game uses neither.

    @property
    def chairman(self) -> str:
        return self.controller

    @chairman.setter
    def chairman(self, seat: str) -> None:
        self.controller = seat

    @property
    def shares(self) -> dict[str, int]:
        """By ticker. A corporation's own are its treasury shares."""
        counts = self.holdings.get("shares")
        return self.holdings.setdefault("shares", {}) if counts is None else counts

    @shares.setter
    def shares(self, counts: dict[str, int]) -> None:
        self.holdings["shares"] = counts


class Player(Party):
    __slots__ = ("at", "fell", "in_jail", "jail_rolls", "name", "place", "turns")

    def __init__(self, place: int, id: str, name: str, at: int) -> None:
        Party.__init__(self, id, id)
        self.place = place  # in turn order, from 0
        self.name = name
        self.at = at  # a tile index
        self.in_jail = False
        self.jail_rolls = 0
        self.turns = 0  # begun so far
        self.fell = 0  # 1 for the first to go bankrupt

    def copy(self) -> "Player":
        twin = Player(self.place, self.id, self.name, self.at)
        twin.copy_from(self)
        return twin

    def copy_from(self, source: "Player") -> None:
        if self.items != source.items or self.holdings != source.holdings:
            self.copy_property_from(source)
        self.cash = source.cash
        self.out = source.out
        self.name = source.name
        self.at = source.at
        self.in_jail = source.in_jail
        self.jail_rolls = source.jail_rolls
        self.turns = source.turns
        self.fell = source.fell


def add_count(counts: dict[str, int], name: str, change: int) -> None:
    """Change a holding; one that reaches zero is forgotten."""
    count = counts.get(name, 0) + change
    if count:
        counts[name] = count
    else:
        counts.pop(name, None)
