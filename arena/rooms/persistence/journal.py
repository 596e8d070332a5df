"""Where a room's past is kept, and the two kinds that need no database."""

from abc import ABC, abstractmethod

from arena.engine.model.definition import Json
from arena.rooms.state.room_state import RoomState


class Journal(ABC):
    @abstractmethod
    async def header(self, room_state: RoomState) -> Json:
        """The first line of a started game's record. It holds the seed."""

    @abstractmethod
    async def steps(self, after: int, count: int) -> list[Json]:
        """Up to `count` steps, secrets included, from version `after + 1` on."""

    async def state_after(self, receipt: str) -> RoomState | None:
        """The room as the write with that receipt left it, if there was one."""
        return None
