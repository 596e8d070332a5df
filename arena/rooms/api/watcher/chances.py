"""Each seat's chance of winning after every move of a room's game, a page at a time."""

from arena.engine.model.definition import Json
from arena.rooms.api.watcher.watching import chart_of
from arena.rooms.room import Room

MOVES_PER_PAGE = 5000


async def chances(room: Room, first: int) -> Json:
    """Return a page of rows of thousandths by seat, from the version `first` on."""
    version = room.state.version
    if room.status == "waiting" or first > version:
        return {"chances": [], "version": version}
    last = min(version, first + MOVES_PER_PAGE - 1)
    rows = await (await chart_of(room)).by_move.page(room.journal, first, last)
    return {"chances": rows, "version": version}
