"""A game as data: its tiles, buildings, cards and option values."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Final

from arena.engine.errors import SetupError
from arena.engine.model.money import cents, dollars

Json = dict[str, Any]

DEFINITION_FORMAT: Final = 1


@dataclass(frozen=True, slots=True, eq=False)
class Tile:
    """One tile of the board, as the game's folder defines it."""

    index: int  # its place in Definition.tiles; a loop is walked in that order
    id: str
    name: str
    kind: str  # a tile type, or the name of the deck that it draws from
    loop: str = "main"
    group: str = ""
    price: int = 0  # cents, like the next three
    building_cost: int = 0
    rents: tuple[int, ...] = ()
    amounts: tuple[int, ...] = ()
    percent: int | float = 0  # the "10%" of an amount cell such as "200|10%"

    @property
    def amount(self) -> int:
        return self.amounts[0] if self.amounts else 0

    def to_json(self) -> Json:
        fields = {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "loop": self.loop,
            "group": self.group,
            "price": dollars(self.price),
            "building_cost": dollars(self.building_cost),
            "rents": [dollars(rent) for rent in self.rents],
            "amounts": [dollars(amount) for amount in self.amounts],
            "percent": self.percent,
        }
        return {name: value for name, value in fields.items() if value}

    @staticmethod
    def from_json(index: int, data: Json) -> "Tile":
        return Tile(
            index,
            data["id"],
            data["name"],
            data["kind"],
            data["loop"],
            data.get("group", ""),
            cents(data.get("price", 0)),
            cents(data.get("building_cost", 0)),
            tuple(cents(rent) for rent in data.get("rents", ())),
            tuple(cents(amount) for amount in data.get("amounts", ())),
            data.get("percent", 0),
        )


@dataclass(frozen=True, slots=True)
class Rung:
    """One kind of building. A tile climbs the rungs that name its kind, in ladder order."""

    name: str
    on: tuple[str, ...] = ("street",)
    fit: int = 1
    stock: int = 0  # 0 is unlimited; the default of the option `<name>_stock`
    cost: int | None = None  # cents; None is the tile's building cost
    refund: int | float = 50  # percent of the cost
    needs: str = "group"  # "deed", "majority" or "group"
    after_all: bool = False  # every deed of the group must have topped the rung below
    rent_factor: int = 0  # 0 is a step up the rent table
    repairs_as: str = ""  # the building whose rate a repairs card charges; "" is its own

    def to_json(self) -> Json:
        cost = None if self.cost is None else dollars(self.cost)
        return asdict(self) | {"on": list(self.on), "cost": cost}

    @staticmethod
    def from_json(data: Json) -> "Rung":
        cost = None if data["cost"] is None else cents(data["cost"])
        fields: Json = {**data, "on": tuple(data["on"]), "cost": cost}
        return Rung(**fields)


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    """One card of a deck."""

    id: str
    text: str
    effect: str
    args: Json = field(default_factory=dict)  # as the author wrote them: dollars and tile ids
    copies: int = 1


@dataclass(frozen=True, slots=True)
class Plugin:
    """A `register(rules)` function, and the name by which a stored game finds it again."""

    name: str
    register: Callable[[Any], None] | None  # None where that code is not installed


@dataclass(slots=True, eq=False)
class Definition:
    """A game as loaded from its folder. It is the same for every table that plays it."""

    id: str
    name: str
    tiles: tuple[Tile, ...]
    anchors: dict[str, str]  # "start", and "jail" if there is one, to tile ids
    blurb: str = ""
    options: Json = field(default_factory=dict)  # this game's values, as a host would write them
    junctions: tuple[tuple[str, str], ...] = ()  # pairs of tile ids that are one space
    ladder: tuple[Rung, ...] = ()
    decks: dict[str, tuple[Card, ...]] = field(default_factory=dict)
    look: Json = field(default_factory=dict)  # how it is drawn; the engine never reads it
    plugins: tuple[Plugin, ...] = ()
    # Rules already built, by option values. They belong to this game, not to the process.
    built: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def to_json(self) -> Json:
        return {
            "format": DEFINITION_FORMAT,
            "id": self.id,
            "name": self.name,
            "blurb": self.blurb,
            "options": dict(self.options),
            "anchors": dict(self.anchors),
            "tiles": [tile.to_json() for tile in self.tiles],
            "junctions": [list(pair) for pair in self.junctions],
            "ladder": [rung.to_json() for rung in self.ladder],
            "decks": {name: [asdict(card) for card in deck] for name, deck in self.decks.items()},
            "look": self.look,
            "plugins": [plugin.name for plugin in self.plugins],
        }

    @staticmethod
    def from_json(data: Json, find_plugin: Callable[[str], Plugin]) -> "Definition":
        if data["format"] > DEFINITION_FORMAT:
            raise SetupError("This game was saved by a newer Mortgage Arena. Upgrade to open it.")
        return Definition(
            id=data["id"],
            name=data["name"],
            tiles=tuple(Tile.from_json(i, tile) for i, tile in enumerate(data["tiles"])),
            anchors=data["anchors"],
            blurb=data["blurb"],
            options=data["options"],
            junctions=tuple((one, other) for one, other in data["junctions"]),
            ladder=tuple(Rung.from_json(rung) for rung in data["ladder"]),
            decks={name: tuple(Card(**c) for c in deck) for name, deck in data["decks"].items()},
            look=data.get("look", {}),
            plugins=tuple(find_plugin(name) for name in data["plugins"]),
        )
