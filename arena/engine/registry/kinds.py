"""The kinds of tile, card effect, roll, item and asset that a game registers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arena.engine.errors import Wording
from arena.engine.model.chance import Dice, Faces
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import Party, Player
from arena.engine.model.state import AnyTable
from arena.engine.registry.fields import Field

TileRule = Callable[[AnyTable, Player, Tile], None]
RentRule = Callable[[AnyTable, Tile, int], int]
Step = Callable[..., None]
EventWording = str | Wording | Callable[[Json], str | Wording]
Importance = Literal["churn", "routine", "normal", "major"]  # of an event, from least to most


class Figure(NamedTuple):
    """One row of a tile's sheet, in words that suit every reader."""

    label: str
    value: str
    seat: str = ""  # the player whom it is about; rows with one label make one table
    now: bool = False  # of several rents, it is the one that is charged


class Sheet(NamedTuple):
    """What one tile does in the present position."""

    about: str
    figures: Sequence[Figure] = ()


SheetRule = Callable[[AnyTable, Tile], Sheet]


@dataclass(frozen=True, slots=True)
class TileType:
    name: str
    description: str
    on_land: TileRule | None
    on_pass: TileRule | None
    rent: RentRule | None
    steady: bool
    sheet: SheetRule | None


@dataclass(frozen=True, slots=True)
class CardEffect:
    name: str
    description: str
    play: Callable[..., Any]
    fields: dict[str, Field]


@dataclass(frozen=True, slots=True)
class RollRule:
    name: str
    dice: Dice
    means: Callable[[AnyTable, Player, Faces], None]
    is_double: Callable[[Faces], bool]
    applies: Callable[[AnyTable, Player], bool] | None


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    description: str
    value: int  # cents


@dataclass(frozen=True, slots=True)
class AssetKind:
    """Something that parties hold by name and count, and whose value may change in play.

    Once registered it is saved, shown, traded, counted in net worth and inherited.
    """

    name: str  # its key in an offer and in a player's state, such as "bonds"
    names: Field  # reads the name of one, such as one_of("red", "blue")
    value: Callable[[AnyTable, str, int], int]  # (table, name, count) -> cents
    # (table, party, deal) -> cents, in place of the sum of the values, where a deal changes them
    worth: Callable[..., int] | None = None
    players_only: bool = True  # otherwise the module saves what its own parties hold
    only_with: str = ""  # part of net worth only while this option is on
    example: str = '{"NAME":1}'
    hint: str = 'Map names to counts, as in {"NAME": 1}.'


@dataclass(frozen=True, slots=True)
class TradeExtra:
    """A sum in an offer that stands for something not yet held, such as a new issue.

    It counts at face value. Its module adds it to the deal, on the hook `trade_planned`.
    """

    name: str  # its key in an offer
    label: str  # follows the sum in the log
    open_to: Callable[[Party], bool]  # who may offer it
    refusal: str | Wording  # for anybody else
    only_with: str = ""  # named to players only while this option is on
    # (table, deal, giver) -> the cents that it would fetch once the deal is made, to show players
    worth: Callable[..., int] | None = None
