"""One room: the only place where its state is replaced, and who hears of that."""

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
from arena.rooms.state.automatic_moves import play_what_is_due
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import ConflictError, StorageError

if TYPE_CHECKING:
    from arena.rooms.api.charts import Chart
    from arena.rooms.api.waits import SeatWaits

T = TypeVar("T")

MOST_RACES = 25  # lost in a row to other servers, before a caller is told to try again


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
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task


class Room:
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
        return self.discarded or self.context.closing

    @property
    def moves(self) -> list[Move]:
        assert isinstance(self.journal, MemoryJournal), "only a table keeps its moves at hand"
        return self.journal.moves

    @property
    def late(self) -> Counter[str]:
        return Counter(move.seat for move in self.moves if move.by == "clock" and move.seat != HOST)

    async def change(
        self,
        work: Callable[[RoomTransaction], T],
        receipt: str | None = None,
        as_runner: bool = False,
    ) -> T:
        """Run `work` on a draft, store that, and only then show it. It may be run again.

        Raises ConflictError if the receipt has been used.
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
        transaction.on_step = self.on_step and self._tell_hook
        result = work(transaction)
        if transaction.touched:
            play_what_is_due(transaction)
            if isinstance(journal, MemoryJournal):
                journal.append(transaction, receipt)
            self._show(transaction.next)
        return result

    def _tell_hook(self, move: Move, events: list[Json]) -> None:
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
            for _ in range(MOST_RACES):
                transaction = RoomTransaction(self.state, self.pauses, stored=True)
                result = work(transaction)
                if not transaction.touched:
                    return result
                play_what_is_due(transaction)
                try:
                    await journal.append(transaction, receipt, runner)
                except ConflictError:
                    if await self._catch_up(journal):
                        continue
                    raise
                except StorageError:
                    self.may_be_behind = True
                    raise
                self._show(transaction.next)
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
        room_state = await journal.newer(self.state)
        self.may_be_behind = False
        if room_state is not None:
            self._show(room_state)
        return room_state is not None

    def _show(self, room_state: RoomState) -> None:
        self.state = room_state
        self.notify()

    def notify(self) -> None:
        for observer in tuple(self.observers):
            observer()

    async def next_change(self, seconds: float | None = None) -> None:
        changed = asyncio.Event()
        self.observers.append(changed.set)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await changed.wait()
        finally:
            self.observers.remove(changed.set)

    async def ended(self) -> None:
        done = asyncio.Event()

        def look() -> None:
            if self.status == "ended" or self.failure or self.discarded:
                done.set()

        look()
        self.observers.append(look)
        try:
            await done.wait()
        finally:
            self.observers.remove(look)
        if self.failure:
            raise self.failure

    @contextmanager
    def off_the_clock(self, seat: str) -> Iterator[None]:
        owed = self.state.clocks.owed.get(seat)
        try:
            with self.pauses.taken_by(seat, owed.since if owed else time.time()):
                yield
        finally:
            self.notify()

    async def abandon(self, seat_id: str, why: str) -> None:
        """From now on the seat's decisions take their defaults at once."""

        def work(transaction: RoomTransaction) -> None:
            if seat := transaction.edit().seat(seat_id):
                seat.trouble, seat.hashes = why, []

        await self.change(work)
