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
from arena.rooms.persistence.database import StoredJournal
from arena.rooms.persistence.journal import Journal
from arena.rooms.persistence.memory import MemoryJournal
from arena.rooms.state.automatic_moves import play_what_is_due
from arena.rooms.state.clocks import Breaks
from arena.rooms.state.room_state import Moment
from arena.rooms.state.transaction import Draft
from arena.store.errors import ConflictError, StorageError

if TYPE_CHECKING:
    from arena.rooms.api.charts import Chart
    from arena.rooms.api.waits import Sleeper

T = TypeVar("T")

MOST_RACES = 25  # lost in a row to other servers, before a caller is told to try again


@dataclass(slots=True)
class House:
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
        self, id: str, house: House, definition: Definition, journal: Journal, moment: Moment
    ) -> None:
        self.id = id
        self.house = house
        self.definition = definition
        self.journal = journal
        self.moment = moment
        self.breaks = Breaks()
        self.observers: list[Callable[[], None]] = []  # each is called after every change
        self.sleepers: dict[str, Sleeper] = {}  # by seat uid
        self.refusals: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by seat and code
        self.on_step: Callable[[Move, list[Json]], object] | None = None
        self.chart: Chart | None = None
        self.failure: Exception | None = None  # raised by on_step, or by the rules under the clock
        self.discarded = False
        self.may_be_behind = False  # a write failed, and perhaps only its answer was lost
        self._lock = asyncio.Lock()

    @property
    def code(self) -> str | None:
        return self.moment.seating.code

    @property
    def status(self) -> str:
        return self.moment.seating.status

    @property
    def game(self) -> Game:
        return self.moment.live_game()

    @property
    def closing(self) -> bool:
        return self.discarded or self.house.closing

    @property
    def moves(self) -> list[Move]:
        assert isinstance(self.journal, MemoryJournal), "only a table keeps its moves at hand"
        return self.journal.moves

    @property
    def late(self) -> Counter[str]:
        return Counter(move.seat for move in self.moves if move.by == "clock" and move.seat != HOST)

    async def change(
        self, work: Callable[[Draft], T], receipt: str | None = None, as_keeper: bool = False
    ) -> T:
        """Run `work` on a draft, store that, and only then show it. It may be run again.

        Raises ConflictError if the receipt has been used.
        """
        journal = self.journal
        if isinstance(journal, StoredJournal):
            # A caller that hangs up must not leave the write half known.
            commit = self.house.spawn(self._commit(journal, work, receipt, as_keeper))
            try:
                return await asyncio.shield(commit)
            except asyncio.CancelledError:
                commit.add_done_callback(lambda done: done.cancelled() or done.exception())
                raise
        if receipt is not None and isinstance(journal, MemoryJournal) and journal.has(receipt):
            raise ConflictError
        draft = Draft(self.moment, self.breaks, stored=False)
        draft.on_step = self.on_step and self._tell_hook
        result = work(draft)
        if draft.touched:
            play_what_is_due(draft)
            if isinstance(journal, MemoryJournal):
                journal.append(draft, receipt)
            self._show(draft.next)
        return result

    def _tell_hook(self, move: Move, events: list[Json]) -> None:
        try:
            if self.on_step and not self.failure:
                self.on_step(move, events)
        except Exception as error:  # the move stands; whoever awaits the end is told
            self.failure = error

    async def _commit(
        self, journal: StoredJournal, work: Callable[[Draft], T], receipt: str | None, keeper: bool
    ) -> T:
        async with self._lock:
            if self.may_be_behind:
                await self._catch_up(journal)
            for _ in range(MOST_RACES):
                draft = Draft(self.moment, self.breaks, stored=True)
                result = work(draft)
                if not draft.touched:
                    return result
                play_what_is_due(draft)
                try:
                    await journal.append(draft, receipt, keeper)
                except ConflictError:
                    if await self._catch_up(journal):
                        continue
                    raise
                except StorageError:
                    self.may_be_behind = True
                    raise
                self._show(draft.next)
                if draft.next.leased and not draft.base.leased:
                    self.house.lease_taken(self)
                return result
        raise StorageError

    async def refresh(self, revision: int | None = None) -> None:
        """Take in what other servers have written, unless `revision` is known already."""
        if isinstance(self.journal, StoredJournal):
            async with self._lock:
                if revision is None or revision > self.moment.revision:
                    await self._catch_up(self.journal)

    async def _catch_up(self, journal: StoredJournal) -> bool:
        self.may_be_behind = True  # and so it stays, if this read fails
        moment = await journal.newer(self.moment)
        self.may_be_behind = False
        if moment is not None:
            self._show(moment)
        return moment is not None

    def _show(self, moment: Moment) -> None:
        self.moment = moment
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
        owed = self.moment.clocks.owed.get(seat)
        try:
            with self.breaks.taken_by(seat, owed.since if owed else time.time()):
                yield
        finally:
            self.notify()

    async def abandon(self, seat_id: str, why: str) -> None:
        """From now on the seat's decisions take their defaults at once."""

        def work(draft: Draft) -> None:
            if seat := draft.edit().seat(seat_id):
                seat.trouble, seat.hashes = why, []

        await self.change(work)
