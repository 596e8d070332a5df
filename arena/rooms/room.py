"""`Room`, which holds one room's current state and tells its observers of each change."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from arena.engine.model.definition import Definition, Json
from arena.engine.registry.actions import HOST
from arena.play.game import Game
from arena.players.roster import Roster
from arena.records.steps import Move
from arena.rooms.persistence.database import DatabaseJournal
from arena.rooms.persistence.journal import Journal
from arena.rooms.persistence.memory import MemoryJournal
from arena.rooms.state.automatic_moves import play_due_moves
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import ConflictError, StorageError

if TYPE_CHECKING:
    from arena.rooms.api.charts import Chart
    from arena.rooms.api.waits import SeatWaits

T = TypeVar("T")

MAX_RACES = 25  # lost in a row to other servers, before a caller is told to try again


@dataclass(slots=True)
class RoomContext:
    """What all the rooms of one process share."""

    roster: Roster | None
    max_waits: int
    lease_taken: Callable[["Room"], None]
    open_waits: int = 0
    closing: bool = False
    tasks: set["asyncio.Task[Any]"] = field(default_factory=set)

    def spawn(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Run `work` in a task that is kept until it ends, and awaited at shutdown."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task


class Room:
    """One room in memory. Read `state` freely, and change it only through `change`."""

    def __init__(
        self,
        id: str,
        context: RoomContext,
        definition: Definition,
        journal: Journal,
        room_state: RoomState,
    ) -> None:
        self.id = id
        self.context = context
        self.definition = definition
        self.journal = journal
        self.state = room_state
        self.pauses = ClockPauses()
        self.observers: list[Callable[[], None]] = []  # each is called after every change
        self.waits: dict[str, SeatWaits] = {}  # by seat uid
        self.refusals: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by seat and code
        self.on_step: Callable[[Move, list[Json]], object] | None = None
        self.chart: Chart | None = None
        self.failure: Exception | None = None  # raised by on_step, or by the rules under the clock
        self.discarded = False
        self.may_be_behind = False  # a write failed, and perhaps only its answer was lost
        self._lock = asyncio.Lock()

    @property
    def code(self) -> str | None:
        return self.state.metadata.code

    @property
    def status(self) -> str:
        return self.state.metadata.status

    @property
    def game(self) -> Game:
        return self.state.live_game()

    @property
    def closing(self) -> bool:
        """Whether waits and streams should end: the room is dropped, or the server stopping."""
        return self.discarded or self.context.closing

    @property
    def moves(self) -> list[Move]:
        """Every move so far. Only a table has them."""
        assert isinstance(self.journal, MemoryJournal), "only a table keeps its moves at hand"
        return self.journal.moves

    @property
    def late(self) -> Counter[str]:
        """How many of each seat's decisions the clock has made. Only for a table."""
        return Counter(move.seat for move in self.moves if move.by == "clock" and move.seat != HOST)

    async def change(
        self,
        work: Callable[[RoomTransaction], T],
        receipt: str | None = None,
        as_runner: bool = False,
    ) -> T:
        """Run `work` on a transaction, store that, publish it, and return what `work` returned.

        `work` may be run again if another server wrote first. Raises ConflictError if the receipt
        has been used. With `as_runner`, the write needs this process to hold the room's lease.
        """
        journal = self.journal
        if isinstance(journal, DatabaseJournal):
            # A caller that hangs up must not leave the write half known.
            commit = self.context.spawn(self._commit(journal, work, receipt, as_runner))
            try:
                return await asyncio.shield(commit)
            except asyncio.CancelledError:
                commit.add_done_callback(lambda done: done.cancelled() or done.exception())
                raise
        if receipt is not None and isinstance(journal, MemoryJournal) and journal.has(receipt):
            raise ConflictError
        transaction = RoomTransaction(self.state, self.pauses, stored=False)
        transaction.on_step = self.on_step and self._call_step_hook
        result = work(transaction)
        if transaction.touched:
            play_due_moves(transaction)
            if isinstance(journal, MemoryJournal):
                journal.append(transaction, receipt)
            self._publish(transaction.next)
        return result

    def _call_step_hook(self, move: Move, events: list[Json]) -> None:
        try:
            if self.on_step and not self.failure:
                self.on_step(move, events)
        except Exception as error:  # the move stands; whoever awaits the end is told
            self.failure = error

    async def _commit(
        self,
        journal: DatabaseJournal,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        runner: bool,
    ) -> T:
        async with self._lock:
            if self.may_be_behind:
                await self._catch_up(journal)
            for _ in range(MAX_RACES):
                transaction = RoomTransaction(self.state, self.pauses, stored=True)
                result = work(transaction)
                if not transaction.touched:
                    return result
                play_due_moves(transaction)
                try:
                    await journal.append(transaction, receipt, runner)
                except ConflictError:
                    if await self._catch_up(journal):
                        continue
                    raise
                except StorageError:
                    self.may_be_behind = True
                    raise
                self._publish(transaction.next)
                if transaction.next.leased and not transaction.base.leased:
                    self.context.lease_taken(self)
                return result
        raise StorageError

    async def refresh(self, revision: int | None = None) -> None:
        """Take in what other servers have written, unless `revision` is known already."""
        if isinstance(self.journal, DatabaseJournal):
            async with self._lock:
                if revision is None or revision > self.state.revision:
                    await self._catch_up(self.journal)

    async def _catch_up(self, journal: DatabaseJournal) -> bool:
        self.may_be_behind = True  # and so it stays, if this read fails
        room_state = await journal.read_if_newer(self.state)
        self.may_be_behind = False
        if room_state is not None:
            self._publish(room_state)
        return room_state is not None

    def _publish(self, room_state: RoomState) -> None:
        self.state = room_state
        self.notify()

    def notify(self) -> None:
        """Call every observer."""
        for observer in tuple(self.observers):
            observer()

    async def next_change(self, seconds: float | None = None) -> None:
        """Wait until the observers are next called, or for at most `seconds`."""
        changed = asyncio.Event()
        self.observers.append(changed.set)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await changed.wait()
        finally:
            self.observers.remove(changed.set)

    async def ended(self) -> None:
        """Wait until the game ends or the room is dropped. Raise its `failure`, if it has one."""
        done = asyncio.Event()

        def check() -> None:
            if self.status == "ended" or self.failure or self.discarded:
                done.set()

        check()
        self.observers.append(check)
        try:
            await done.wait()
        finally:
            self.observers.remove(check)
        if self.failure:
            raise self.failure

    @contextmanager
    def off_the_clock(self, seat: str) -> Iterator[None]:
        """Stop the seat's decision clock while the block runs."""
        owed = self.state.clocks.owed.get(seat)
        try:
            with self.pauses.paused(seat, owed.since if owed else time.time()):
                yield
        finally:
            self.notify()

    async def abandon(self, seat_id: str, why: str) -> None:
        """Vacate a seat, so that its decisions take their defaults at once."""

        def work(transaction: RoomTransaction) -> None:
            if seat := transaction.edit().seat(seat_id):
                seat.trouble, seat.hashes = why, []

        await self.change(work)
