"""Notes in an event which groups it made whole."""

from collections.abc import Iterable

from arena.engine.model.definition import Json, Tile
from arena.engine.table import Table


def note_whole_groups(table: Table, event: Json, tiles: Iterable[Tile]) -> None:
    """Give an event `completes`, if deeds that it has just moved finish a group for their owner.

    Deeds that moved as a whole group finish it for the new owner too.
    """
    deeds = table.deeds
    found: list[Json] = []
    for tile in tiles:
        owner = deeds.owner[tile.index]
        if owner and len(table.board.group[tile.index]) > 1 and deeds.holds(tile, "group"):
            whole = {"party": owner, "group": tile.group}
            if whole not in found:
                found.append(whole)
    if found:
        event["completes"] = found
