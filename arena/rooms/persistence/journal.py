"""`Journal`, the interface to wherever a room's changes are kept."""

from abc import ABC, abstractmethod

from arena.engine.model.definition import Json
from arena.rooms.state.room_state import RoomState


class Journal(ABC):
    """Keeps one room's changes, and reads its past."""

    @abstractmethod
    async def header(self, room_state: RoomState) -> Json:
        """Return the first line of a started game's record. It holds the seed."""

    @abstractmethod
    async def steps(self, after: int, count: int) -> list[Json]:
        """Return up to `count` steps, secrets included, from version `after + 1` on."""

    async def state_after(self, receipt: str) -> RoomState | None:
        """Return the room as the write with that receipt left it, if there was one."""
        return None
