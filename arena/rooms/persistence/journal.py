"""`Journal`, the interface to wherever a room's changes are kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol, TypeVar

from arena.engine.model.definition import Json
from arena.records.steps import Move
from arena.rooms.persistence.transcripts import RoomTranscript
from arena.rooms.state.closures import Closure
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction

T = TypeVar("T")

STEPS_PER_READ = 50  # the most to ask a journal for at once: a millisecond or two of work


class JournalOwner(Protocol):
    """What a journal needs of its `Room`."""

    state: RoomState

    def new_transaction(self, stored: bool) -> RoomTransaction:
        """Begin a change to the present state. `stored` says that keeping it may fail."""

    def publish(self, room_state: RoomState) -> None:
        """Make that the present state, and tell the room's observers."""

    def close(self, closure: Closure) -> None:
        """Mark the room as gone, and tell its observers."""

    def check_open(self) -> None:
        """Raise ActionError if the room is gone."""

    def lease_taken(self) -> None:
        """Start the room's clocks and bots, since a write has given this process its lease."""


class Journal(ABC):
    """Keeps one room's changes, and reads its past."""

    may_be_behind = False  # a write failed, and perhaps only its answer was lost
    transcript = RoomTranscript()

    @abstractmethod
    async def commit(
        self,
        room: JournalOwner,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        as_runner: bool,
    ) -> T:
        """Carry out `Room.change`."""

    async def refresh(self, room: JournalOwner, revision: int | None) -> None:
        """Carry out `Room.refresh`. There is nothing to do unless other processes write too."""
        return

    async def delete(self, room: JournalOwner) -> None:
        """Delete all that is kept of the room, and close it."""
        raise NotImplementedError("Only a stored room can be deleted.")

    @property
    def moves(self) -> list[Move]:
        raise NotImplementedError("Only a table keeps its moves at hand.")

    @abstractmethod
    async def header(self, room_state: RoomState) -> Json:
        """Return the first line of a started game's record. It holds the seed."""

    @abstractmethod
    async def steps(self, after: int, count: int) -> list[Json]:
        """Return up to `count` steps, secrets included, from version `after + 1` on."""

    async def position(self, room_state: RoomState) -> Json:
        """Return the public state that was taken for a room with an `origin` to begin at."""
        raise NotImplementedError("Only a stored room waits to begin at a position.")

    async def state_after(self, receipt: str) -> RoomState | None:
        """Return the room as the write with that receipt left it, if there was one."""
        return None
