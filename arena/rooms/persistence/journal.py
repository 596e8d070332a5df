"""Where a room's past is kept, and the two kinds that need no database."""

from abc import ABC, abstractmethod

from arena.engine.model.definition import Json
from arena.rooms.state.room_state import Moment


class Journal(ABC):
    @abstractmethod
    async def header(self, moment: Moment) -> Json:
        """The first line of a started game's record. It holds the seed."""

    @abstractmethod
    async def steps(self, after: int, count: int) -> list[Json]:
        """Up to `count` steps, secrets included, from version `after + 1` on."""

    async def moment_after(self, receipt: str) -> Moment | None:
        """The room as the write with that receipt left it, if there was one."""
        return None
