"""Open business (claims, auctions, choices, offers) as immutable values that copies can share."""

from dataclasses import dataclass, field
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


@dataclass(frozen=True, slots=True)
class Bundle:
    """One side of a trade."""

    cash: int = 0
    properties: tuple[Tile, ...] = ()
    shares: dict[str, int] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)
    new_shares_worth: int = 0

    def is_empty(self) -> bool:
        goods = self.properties or self.shares or self.items
        return not (goods or self.cash or self.new_shares_worth)

    def to_json(self) -> Json:
        parts = {
            "cash": dollars(self.cash),
            "properties": [tile.id for tile in self.properties],
            "shares": dict(sorted(self.shares.items())),
            "items": dict(sorted(self.items.items())),
            "new_shares_worth": dollars(self.new_shares_worth),
        }
        return {name: part for name, part in parts.items() if part}

    @staticmethod
    def from_json(board: BoardMap, data: Json) -> "Bundle":
        return Bundle(
            cents(data.get("cash", 0)),
            tuple(board.by_id[tile] for tile in data.get("properties", ())),
            dict(data.get("shares", {})),
            dict(data.get("items", {})),
            cents(data.get("new_shares_worth", 0)),
        )


class Offer(NamedTuple):
    """An open trade offer."""

    id: str
    by: str  # the seat that made it
    giver: str  # that seat, or a corporation it chairs
    to: str
    give: Bundle
    get: Bundle
    into: str
    message: str
    round: int

    def terms(self) -> str:
        """Return the offer as text, by which terms that were refused are known again."""
        return f"{self.giver}>{self.to}>{self.into} {self.give.to_json()} {self.get.to_json()}"


class Ending(NamedTuple):
    """Why the game ended, and each seat's rank."""

    reason: str
    ranks: dict[str, int]
