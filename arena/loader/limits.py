"""The limits of a game, which hold in its folder and wherever its definition is stored."""

from typing import Any, Final

from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import Json
from arena.engine.model.money import MAX_CENTS
from arena.files.bounded import MAX_DEPTH, is_too_deep

MAX_TILES: Final = 1000
MAX_BUILDINGS: Final = 50
MAX_FIT: Final = 20
MAX_STOCK: Final = 10_000
MAX_RENT_FACTOR: Final = 100
MAX_CARDS: Final = 10_000  # in all the decks, not counting copies
MAX_COPIES: Final = 100
MAX_DOLLARS: Final = MAX_CENTS // 100
MAX_LAYERS: Final = 20  # games in one chain of `extends`


def check_limits(definition: Json) -> None:
    """Raise SetupError if a stored definition goes beyond what a game's folder may hold."""
    if is_too_deep(definition):
        raise SetupError(f"The game's definition is nested more than {MAX_DEPTH} deep.")
    cards = [card for deck in definition["decks"].values() for card in deck]
    _within("number of tiles", len(definition["tiles"]), MAX_TILES)
    _within("number of junctions", len(definition["junctions"]), MAX_TILES)
    _within("number of buildings", len(definition["ladder"]), MAX_BUILDINGS)
    _within("number of decks", len(definition["decks"]), MAX_CARDS)
    _within("number of cards", len(cards), MAX_CARDS)
    _within("number of rule files", len(definition["plugins"]), MAX_LAYERS + 1)
    for card in cards:
        _within("number of copies of a card", card.get("copies", 1), MAX_COPIES)
    for rung in definition["ladder"]:
        _within("fit of a building", rung.get("fit", 1), MAX_FIT)
        _within("stock of a building", rung.get("stock", 0), MAX_STOCK)
        _within("cost of a building", rung["cost"] or 0, MAX_DOLLARS)
        _within("refund for a building", rung.get("refund", 0), 100)
        _within("rent_factor of a building", rung.get("rent_factor", 0), MAX_RENT_FACTOR)
    for tile in definition["tiles"]:
        _within("percentage on a tile", tile.get("percent", 0), 100)
        costs = tile.get("price", 0), tile.get("building_cost", 0)
        for amount in (*costs, *tile.get("rents", ()), *tile.get("amounts", ())):
            _within("amount on a tile", amount, MAX_DOLLARS)


def _within(what: str, value: Any, most: int) -> None:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise SetupError(f"The {what} is {quoted(value)}, and must be from 0 to {most:,}.")
