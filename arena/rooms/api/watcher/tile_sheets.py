"""A tile's sheet in a room's game, as it is now or as it was at an earlier version."""

from arena.engine.model.definition import Json
from arena.rooms.api.watcher.positions import position_at
from arena.rooms.room import Room


async def tile_sheet(room: Room, tile: str, version: int | None = None) -> Json:
    """Return what a tile does, with its figures. Raises ActionError if that cannot be known."""
    game = await position_at(room, version)
    return game.tile_sheet(tile) | {"version": game.version}
