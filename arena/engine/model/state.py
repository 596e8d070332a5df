"""A position. All of State is public; what is not is in Secrets and Chance."""

from typing import Any

from arena.engine.model.chance import Faces
from arena.engine.model.deeds import Deeds
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import (
    Auction,
    Bankruptcy,
    Choice,
    Claim,
    Ending,
    KeptCard,
    Offer,
    Orders,
    Task,
)

# A Table holds the state and the rules, so they pass one on without importing its class.
AnyTable = Any


def copy_json(value: Any) -> Any:
    """Copy JSON deeply. Tuples become lists."""
    if isinstance(value, dict):
        return {key: copy_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [copy_json(inner) for inner in value]
    return value


class Section:
    """A module's typed part of the state. Plain JSON needs only `rules.module_state`."""

    def copy(self) -> "Section":
        raise NotImplementedError

    def save(self, table: AnyTable, public: Json) -> None:
        raise NotImplementedError

    def load(self, table: AnyTable, public: Json) -> None:
        raise NotImplementedError


class Turn:
    """How far the current turn has got."""

    __slots__ = (
        "actions",
        "after_sale",
        "dice",
        "direction",
        "distance",
        "doubles",
        "for_sale",
        "number",
        "offers",
        "over",
        "refused",
        "roll",
        "roll_due",
        "rolls",
        "says",
        "seat",
    )

    def __init__(self, seat: str, number: int) -> None:
        self.seat = seat
        self.number = number
        self.roll_due = True
        self.rolls = 0
        self.doubles = 0
        self.dice: Faces = ()
        self.roll = 0  # what the dice add up to; 0 if there was no roll
        self.distance = 0  # how far the roll moves
        self.direction = 1  # -1 moves it backwards
        self.for_sale: Tile | None = None
        self.after_sale: tuple[Task, ...] = ()  # waits until that deed is dealt with
        self.over = False
        # What each seat has used of its allowances in this turn.
        self.actions: dict[str, int] = {}
        self.offers: tuple[str, ...] = ()
        self.says: tuple[str, ...] = ()
        self.refused: tuple[str, ...] = ()

    def copy(self) -> "Turn":
        twin = Turn(self.seat, self.number)
        twin.roll_due = self.roll_due
        twin.rolls = self.rolls
        twin.doubles = self.doubles
        twin.dice = self.dice
        twin.roll = self.roll
        twin.distance = self.distance
        twin.direction = self.direction
        twin.for_sale = self.for_sale
        twin.after_sale = self.after_sale
        twin.over = self.over
        twin.actions = self.actions.copy()
        twin.offers = self.offers
        twin.says = self.says
        twin.refused = self.refused
        return twin


class State:
    """Everything public about a position."""

    def __init__(self, parties: list[Party], deeds: Deeds, turn: Turn) -> None:
        self.parties = {party.id: party for party in parties}
        self.players = [party for party in parties if isinstance(party, Player)]
        self.seats = {player.id: player for player in self.players}
        self.deeds = deeds
        self.turn = turn
        self.version = 0
        self.round = 1
        self.serial = 0  # numbers offers and votes, so that the oldest is known
        self.agenda: list[Task] = []  # a stack: the last runs next
        self.claims: list[Claim] = []
        self.offers: list[Offer] = []
        self.choices: list[Choice] = []
        self.auction: Auction | None = None
        self.to_auction: list[Tile] = []
        self.resigning: list[str] = []
        self.bankruptcies: dict[str, Bankruptcy] = {}  # by seat; replaced, as copies share it
        self.drawn: dict[str, tuple[str, ...]] = {}  # by deck, since its last shuffle
        self.kept: list[KeptCard] = []
        self.modules: Json = {}
        self.sections: dict[str, Section] = {}
        self.ending: Ending | None = None

    def copy(self) -> "State":
        parties = [party.copy() for party in self.parties.values()]
        twin = State(parties, self.deeds.copy(), self.turn.copy())
        twin.version = self.version
        twin.round = self.round
        twin.serial = self.serial
        twin.agenda = self.agenda[:]
        twin.claims = self.claims[:]
        twin.offers = self.offers[:]
        twin.choices = self.choices[:]
        twin.auction = self.auction
        twin.to_auction = self.to_auction[:]
        twin.resigning = self.resigning[:]
        twin.bankruptcies = self.bankruptcies
        twin.drawn = self.drawn.copy()
        twin.kept = self.kept[:]
        twin.modules = copy_json(self.modules)
        twin.sections = {name: section.copy() for name, section in self.sections.items()}
        twin.ending = self.ending
        return twin


class Secrets:
    """What players have told the referee and not each other."""

    def __init__(self) -> None:
        self.ceiling = 0  # the high bidder's: any other has already been outbid
        self.orders: dict[str, Orders] = {}
        self.offer_ceilings: dict[str, int] = {}  # by offer; replaced, as copies share it

    def copy(self) -> "Secrets":
        twin = Secrets()
        twin.ceiling = self.ceiling
        twin.orders = self.orders.copy()
        twin.offer_ceilings = self.offer_ceilings
        return twin
