"""A position. All of State is public; what is not is in Secrets and Chance."""

from typing import Any

from arena.engine.model.chance import Faces
from arena.engine.model.deeds import Deeds
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import BANK, POOL, Party, Player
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
        twin = dict(value)
        for key, inner in twin.items():
            if not isinstance(inner, (str, int)):  # most are, and a call costs more than this test
                twin[key] = copy_json(inner)
        return twin
    if isinstance(value, (list, tuple)):
        return [inner if isinstance(inner, (str, int)) else copy_json(inner) for inner in value]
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
        twin.copy_from(self)
        return twin

    def copy_from(self, source: "Turn") -> None:
        self.seat = source.seat
        self.number = source.number
        self.roll_due = source.roll_due
        self.rolls = source.rolls
        self.doubles = source.doubles
        self.dice = source.dice
        self.roll = source.roll
        self.distance = source.distance
        self.direction = source.direction
        self.for_sale = source.for_sale
        self.after_sale = source.after_sale
        self.over = source.over
        self.actions = source.actions.copy()
        self.offers = source.offers
        self.says = source.says
        self.refused = source.refused


class State:
    """Everything public about a position."""

    def __init__(self, parties: list[Party], deeds: Deeds, turn: Turn) -> None:
        self.parties: dict[str, Party] = {}  # the players, the bank and the pool, then any others
        self.players: list[Player] = []
        self.seats: dict[str, Player] = {}
        for party in parties:
            self.parties[party.id] = party
            if isinstance(party, Player):
                self.players.append(party)
                self.seats[party.id] = party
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
        self.sections: dict[str, Any] = {}  # each is a Section, of the class that its module knows
        self.ending: Ending | None = None

    def copy(self) -> "State":
        parties = [party.copy() for party in self.parties.values()]
        twin = State(parties, self.deeds.copy(), self.turn.copy())
        twin._copy_rest_from(self)
        return twin

    def copy_from(self, source: "State") -> None:
        """Become a copy of another position with the same rules and seats.

        The players, the bank and the deeds stay the same objects, as tables and views hold them.
        """
        for player in source.players:
            self.players[player.place].copy_from(player)
        parties = self.parties
        parties[BANK].copy_property_from(source.parties[BANK])
        parties[POOL].copy_property_from(source.parties[POOL])
        fixed = len(self.players) + 2
        if len(parties) > fixed or len(source.parties) > fixed:
            for id in list(parties)[fixed:]:
                del parties[id]
            for id in list(source.parties)[fixed:]:
                parties[id] = source.parties[id].copy()
        self.deeds.copy_from(source.deeds)
        self.turn.copy_from(source.turn)
        self._copy_rest_from(source)

    def _copy_rest_from(self, source: "State") -> None:
        self.version = source.version
        self.round = source.round
        self.serial = source.serial
        self.agenda = source.agenda.copy()
        self.choices = source.choices.copy()
        self.auction = source.auction
        # These are mostly empty on both sides.
        if self.claims or source.claims:
            self.claims = source.claims.copy()
        if self.offers or source.offers:
            self.offers = source.offers.copy()
        if self.to_auction or source.to_auction:
            self.to_auction = source.to_auction.copy()
        if self.resigning or source.resigning:
            self.resigning = source.resigning.copy()
        self.bankruptcies = source.bankruptcies
        self.drawn = source.drawn.copy()
        self.kept = source.kept.copy()
        if self.modules != source.modules:
            self.modules = copy_json(source.modules)
        for name in source.sections:
            self.sections[name] = source.sections[name].copy()
        self.ending = source.ending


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
