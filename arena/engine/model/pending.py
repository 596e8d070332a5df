"""Open business (claims, auctions, choices, offers) as immutable values that copies can share."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.engine.model.board import BoardMap
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import cents, dollars

Task = tuple[str, str, tuple[Any, ...]]  # a step's name, its seat, and JSON arguments


class Decision(NamedTuple):
    """Something that a seat must decide."""

    seat: str
    kind: str  # choice, auction, offer, vote or turn
    ref: str = ""  # the id of the offer or vote
    asker: str = ""


class Claim(NamedTuple):
    """A debt that could not be paid, in cents."""

    debtor: str
    creditor: str
    amount: int
    reason: str


class KeptCard(NamedTuple):
    """A card that is out of its deck, held as an item."""

    holder: str
    item: str
    deck: str
    card: str


class Auction(NamedTuple):
    """The public part of an open auction."""

    tile: Tile
    last: str  # the last seat to act
    high_bid: int = 0
    high_bidder: str = ""
    passed: tuple[str, ...] = ()
    bids: tuple[str, ...] = ()  # who made each


class Choice(NamedTuple):
    """A question that a tile, card or module has put to a seat."""

    seat: str
    question: str
    options: tuple[tuple[str, str], ...]  # id and label
    default: str
    then: str  # the step that takes the answer
    args: tuple[Any, ...]


class Orders(NamedTuple):
    """A seat's standing orders."""

    auto_roll: bool = False
    auto_end_turn: bool = False
    check_in_every: int = 3
    known_groups: tuple[str, ...] = ()  # open to building when the seat last moved on
    settings: tuple[tuple[str, Any], ...] = ()  # the modules' orders that are on: name and JSON
    declined: tuple[str, ...] = ()  # fingerprints of the offers that the seat last declined
    known_splits: tuple[str, ...] = ()  # groups shared with one rival when it last moved on

    def shown(self) -> Json:
        """Return the orders as their seat set them."""
        names = ("auto_roll", "auto_end_turn", "check_in_every")
        return {name: getattr(self, name) for name in names} | dict(self.settings)

    def to_json(self) -> Json:
        saved = self.shown() | {"known_groups": list(self.known_groups)}
        later = {"declined": self.declined, "known_splits": self.known_splits}
        return saved | {name: list(held) for name, held in later.items() if held}

    @staticmethod
    def from_json(saved: Json) -> "Orders":
        return Orders(
            saved["auto_roll"],
            saved["auto_end_turn"],
            saved["check_in_every"],
            tuple(saved["known_groups"]),
            tuple(sorted([pair for pair in saved.items() if pair[0] not in Orders._fields])),
            tuple(saved.get("declined", ())),
            tuple(saved.get("known_splits", ())),
        )


@dataclass(slots=True, init=False)
class Bundle:
    """One side of a trade. Amounts are cents. Do not change one."""

    cash: int
    properties: tuple[Tile, ...]
    assets: dict[str, dict[str, int]]  # by kind and name
    items: dict[str, int]
    extras: dict[str, int]  # by the name of a TradeExtra

    # Written out, since mypyc cannot compile the one that a dataclass is given.
    def __init__(
        self,
        cash: int = 0,
        properties: tuple[Tile, ...] = (),
        assets: dict[str, dict[str, int]] | None = None,
        items: dict[str, int] | None = None,
        extras: dict[str, int] | None = None,
    ) -> None:
        self.cash = cash
        self.properties = properties
        self.assets = {} if assets is None else assets
        self.items = {} if items is None else items
        self.extras = {} if extras is None else extras

    def is_empty(self) -> bool:
        return not (self.cash or self.properties or self.assets or self.items or self.extras)

    def to_json(self) -> Json:
        """Return the parts that are not empty."""
        parts: Json = {"cash": dollars(self.cash)} if self.cash else {}
        if self.properties:
            parts["properties"] = [tile.id for tile in self.properties]
        if self.assets or self.items or self.extras:
            for kind, counts in (*sorted(self.assets.items()), ("items", self.items)):
                if counts:
                    parts[kind] = dict(sorted(counts.items()))
            for name, amount in sorted(self.extras.items()):
                if amount:
                    parts[name] = dollars(amount)
        return parts

    @staticmethod
    def from_json(board: BoardMap, data: Json) -> "Bundle":
        """Read what `to_json` wrote. It needs no registry, as a remote view may lack a module."""
        added = {k: v for k, v in data.items() if k not in ("cash", "properties", "items")}
        return Bundle(
            cents(data.get("cash", 0)),
            tuple(board.by_id[tile] for tile in data.get("properties", ())),
            {kind: dict(part) for kind, part in added.items() if isinstance(part, dict)},
            dict(data.get("items", {})),
            {name: cents(part) for name, part in added.items() if not isinstance(part, dict)},
        )

    # Public names for finance and for a game's rules.py. The base game uses neither.

    @property
    def shares(self) -> dict[str, int]:
        return self.assets.get("shares", {})

    @property
    def new_shares_worth(self) -> int:
        return self.extras.get("new_shares_worth", 0)


class Offer(NamedTuple):
    """An open trade offer."""

    id: str
    by: str  # the seat that made it
    giver: str  # that seat, or a party that it decides for
    to: str
    give: Bundle
    get: Bundle
    into: str
    message: str
    round: int

    def terms(self) -> str:
        """Return the offer as text, by which terms that were refused are known again."""
        return f"{self.giver}>{self.to}>{self.into} {self.give.to_json()} {self.get.to_json()}"


class Bankruptcy(NamedTuple):
    """How a player went out."""

    cause: str  # claims, loan, resigned, or a module's own word
    round: int
    heir: str
    debts: dict[str, int]  # the cents that were due and unpaid, by creditor

    def debts_json(self) -> list[Json]:
        return [{"creditor": to, "amount": dollars(amount)} for to, amount in self.debts.items()]

    def to_json(self) -> Json:
        return self._asdict() | {"debts": self.debts_json()}

    @staticmethod
    def from_json(saved: Json) -> "Bankruptcy":
        debts = {debt["creditor"]: cents(debt["amount"]) for debt in saved["debts"]}
        return Bankruptcy(saved["cause"], saved["round"], saved["heir"], debts)


class Ending(NamedTuple):
    """Why the game ended, and each seat's rank."""

    reason: str
    ranks: dict[str, int]
