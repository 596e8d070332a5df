"""The options of the open choice, with the tile that each leads to."""

from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.table import Table


def options_in_full(table: Table) -> list[Json]:
    """Return each option with a label that no other has, and any `tile`, `price` and `owner`."""
    choice, board = table.state.choices[0], table.board
    options = []
    for id, label in choice.options:
        tile = next(iter(table.fire("option_tile", choice, id)), board.by_id.get(id))
        option: Json = {"id": id, "label": label}
        if tile is not None:
            option["tile"] = tile.id
            if label == tile.name:
                option["label"] = board.full_name(tile)
            if tile.price:
                option["price"] = dollars(tile.price)
                option["owner"] = table.deeds.owner[tile.index] or None
        options.append(option)
    return options
