"""Each account's share of a server: how many games it has in play, and how fast they run."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Final

from arena.rooms.room import Room
from arena.rooms.state.automatic_moves import MAX_MOVES_PER_WRITE
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import StorageError

FREE_MOVES: Final = 2000  # of each game. Most games among bots are over within 600
SAVED_MOVES: Final = 25_000  # the most that an account's allowance builds up to
WRITES_AT_ONCE: Final = 2  # by one account's bots and clocks, so that others' calls get between
ROUNDS_PER_CHECK: Final = 1000  # whether a game that may never end should pause


@dataclass(frozen=True, slots=True)
class ShareLimits:
    """What one account may have. None is no limit."""

    live_rooms: int | None = None
    moves_per_second: float | None = None


class AccountShare:
    """One account's allowance of moves, which fills at a steady rate, and its queues."""

    def __init__(self, moves_per_second: float | None) -> None:
        self.starting = asyncio.Lock()
        self.writing = asyncio.Semaphore(WRITES_AT_ONCE)
        self._rate = moves_per_second
        self._full_at = 0.0  # on the monotonic clock

    @property
    def is_unused(self) -> bool:
        """Whether a new share would be the same as this one."""
        return self._full_at <= time.monotonic() and not self.starting.locked()

    def spend(self, moves: int) -> float:
        """Take moves from the allowance, and return the seconds to wait if it did not have them."""
        if self._rate is None:
            return 0
        now = time.monotonic()
        used = max(0, self._full_at - now) * self._rate
        # At most one write's worth becomes debt, so that a long past is not a long wait.
        used = min(used + moves, max(used, SAVED_MOVES) + MAX_MOVES_PER_WRITE)
        self._full_at = now + used / self._rate
        return max(0, used - SAVED_MOVES) / self._rate


class RoomThrottle:
    """Holds the writes of one room's bots and clocks to its host's share.

    A room that is `taken_over` pays again for its past, so that a restart refills no allowance.
    """

    def __init__(self, room: Room, share: AccountShare, taken_over: bool) -> None:
        self._room, self._share = room, share
        self._paid_through = FREE_MOVES if taken_over else max(FREE_MOVES, room.state.version)
        self._paid_at = 0.0  # on the monotonic clock; in the future while the allowance is in debt
        self._round = room.state.game.round if room.state.game else 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until the room may write, and count the write as under way while the block runs."""
        await self._pay()
        async with self._share.writing:
            if self._room.context.closing:
                raise StorageError
            yield

    async def _pay(self) -> None:
        room = self._room
        if (moves := room.state.version - self._paid_through) > 0:
            self._paid_through += moves
            before, self._round = self._round, room.game.round
            if seconds := self._share.spend(moves):
                self._paid_at = time.monotonic() + seconds
                if self._round // ROUNDS_PER_CHECK > before // ROUNDS_PER_CHECK:
                    await room.change(_pause_if_endless)
        if self._paid_at > time.monotonic():
            with ExitStack() as stopped:
                for seat in room.state.metadata.seats:
                    if seat.player.kind == "bot":  # the wait is no fault of theirs
                        stopped.enter_context(room.off_the_clock(seat.id))
                while (left := self._paid_at - time.monotonic()) > 0 and not room.closing:
                    await room.next_change(left)


def _pause_if_endless(transaction: RoomTransaction) -> None:
    """Pause a game that has no last round, and nobody in it but the server's bots."""
    metadata = transaction.metadata
    only_bots = all(seat.player.kind == "bot" or seat.is_vacant for seat in metadata.seats)
    if only_bots and not metadata.game_options["round_limit"] and metadata.status == "playing":
        transaction.pause("idle")
