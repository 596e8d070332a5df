"""`MoveTimer`, which plays a room's defaults, expiries and paced orders when they fall due."""

import asyncio
import logging
import time
from math import inf

from arena.rooms.room import Room
from arena.rooms.state.automatic_moves import next_due_move, play_due_moves
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import RETRY_SECONDS, StorageError

log = logging.getLogger(__name__)

RETRY_AFTER_CRASH_SECONDS = 30


class MoveTimer:
    """One timer on the event loop, set for the room's next due move."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._stopped = False
        self._handle: asyncio.TimerHandle | None = None
        self._fires_at = inf

    def schedule(self) -> None:
        """Bring the timer forward to the next due move.

        A timer that is too early is left alone: most deadlines are met, and it will find that.
        """
        room = self._room
        due = next_due_move(room.state, room.pauses)
        if due is not None and due.at < self._fires_at:
            if self._handle:
                self._handle.cancel()
            self._fires_at = due.at
            self._handle = asyncio.get_running_loop().call_later(
                max(0, due.at - time.time()), lambda: room.context.spawn(self._fire())
            )

    def stop(self) -> None:
        self._stopped = True
        if self._handle:
            self._handle.cancel()

    async def _fire(self) -> None:
        room = self._room
        self._fires_at, delay = -inf, 0.0  # nothing is scheduled until this is dealt with
        try:
            if not self._stopped:
                await room.change(self._play_due_moves, as_runner=True)
        except StorageError:
            delay = RETRY_SECONDS  # what is due is worked out afresh then
        except Exception as error:
            if room.discarded:  # the write found the room deleted
                return
            log.exception("A move by the clock failed in %r", room.definition.id)
            room.failure, delay = error, RETRY_AFTER_CRASH_SECONDS
            room.notify()
        if not self._stopped:
            self._handle = asyncio.get_running_loop().call_later(delay, self._reschedule)

    def _play_due_moves(self, transaction: RoomTransaction) -> None:
        if not self._stopped:  # it may have waited for its turn
            play_due_moves(transaction, self._room.pauses)

    def _reschedule(self) -> None:
        self._fires_at = inf
        self.schedule()
