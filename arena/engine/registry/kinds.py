"""The kinds of tile, card effect, roll and item that a game registers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.engine.model.chance import Dice, Faces
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import Player
from arena.engine.registry.fields import Field
from arena.engine.table import Table

TileRule = Callable[[Table, Player, Tile], None]
RentRule = Callable[[Table, Tile, int], int]
Step = Callable[..., None]
Wording = str | Callable[[Json], str]


@dataclass(frozen=True, slots=True)
class TileType:
    name: str
    description: str
    on_land: TileRule | None
    on_pass: TileRule | None
    rent: RentRule | None
    steady: bool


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
    means: Callable[[Table, Player, Faces], None]
    is_double: Callable[[Faces], bool]
    applies: Callable[[Table, Player], bool] | None


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    description: str
    value: int  # cents
