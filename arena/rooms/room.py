"""`Room`, which holds one room's current state and tells its observers of each change."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from arena.accounts.caller import Caller
from arena.engine.errors import ActionError
from arena.engine.model.definition import Definition, Json
from arena.engine.registry.actions import HOST
from arena.play.game import Game
from arena.players.roster import Roster
from arena.records.steps import Move
from arena.rooms.chart import Chart
from arena.rooms.persistence.journal import Journal
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.closures import Closure
from arena.rooms.state.presence import AGENT_SECONDS, PERSON_SECONDS, Presence
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.seat_waits import SeatWaits
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction

T = TypeVar("T")


@dataclass(slots=True)
class RoomContext:
    """What all the rooms of one process share."""

    roster: Roster | None
    max_waits: int
    lease_taken: Callable[["Room"], None] = lambda room: None
    # Entered to start or resume a game. It raises ActionError if the host has too many in play.
    admit: Callable[["Room"], AbstractAsyncContextManager[None]] = lambda room: nullcontext()
    # Held for each page of a long read, so that all of them together delay a call by one page.
    long_reads: asyncio.Lock = field(default_factory=asyncio.Lock)
    open_waits: int = 0
    closing: bool = False
    tasks: set["asyncio.Task[Any]"] = field(default_factory=set)
    presence: Presence = field(default_factory=Presence)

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
        self.transcript = journal.transcript
        self.state = room_state
        self.pauses = ClockPauses()
        self.observers: list[Callable[[], None]] = []  # each is called after every change
        self.waits: dict[str, SeatWaits] = {}  # by seat uid
        self.refusals: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by seat and code
        self.on_step: Callable[[Move, list[Json]], object] | None = None
        self.runner_turn: Callable[[], AbstractAsyncContextManager[None]] | None = None
        # An exam's transactions end the game when the dice are due.
        self.transaction_type: Callable[[RoomState, ClockPauses, bool], RoomTransaction]
        self.transaction_type = RoomTransaction
        self.state_notes: Json = {}  # shown at the top of every seat's state
        self.chart: Chart | None = None
        self.failure: Exception | None = None  # raised by on_step, or by the rules under the clock
        self.closure: Closure | None = None  # why it is gone, once it is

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
    def tournament(self) -> str | None:
        """The id of the tournament that this game is part of, with which the room's id begins."""
        return self.id.partition("-")[0] if "-" in self.id else None

    @property
    def discarded(self) -> bool:
        return self.closure is not None

    @property
    def closing(self) -> bool:
        """Whether waits and streams should end: the room is dropped, or the server stopping."""
        return self.discarded or self.context.closing

    @property
    def moves(self) -> list[Move]:
        """Every move so far. Only a table has them."""
        return self.journal.moves

    @property
    def late(self) -> Counter[str]:
        """How many of each seat's decisions the clock has made. Only for a table."""
        return Counter(move.seat for move in self.moves if move.by == "clock" and move.seat != HOST)

    def change(
        self,
        work: Callable[[RoomTransaction], T],
        receipt: str | None = None,
        as_runner: bool = False,
    ) -> Awaitable[T]:
        """Run `work` on a transaction, keep that, publish it, and return what `work` returned.

        `work` may be run again if another server wrote first. Raises ConflictError if the receipt
        has been used. With `as_runner`, the write needs this process to hold the room's lease,
        and waits for its turn in the host's share.
        """
        if as_runner and self.runner_turn:
            return self._change_in_turn(self.runner_turn(), work, receipt)
        return self.journal.commit(self, work, receipt, as_runner)

    async def _change_in_turn(
        self,
        turn: AbstractAsyncContextManager[None],
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
    ) -> T:
        async with turn:
            return await self.journal.commit(self, work, receipt, as_runner=True)

    async def refresh(self, revision: int | None = None) -> None:
        """Take in what other servers have written, unless `revision` is known already."""
        await self.journal.refresh(self, revision)

    def see(self, caller: Caller) -> None:
        """Count a call as a sign that the caller is at their seat, if they have one."""
        if seat := self.state.metadata.seat_of(caller):
            self.see_seat(seat)

    def see_seat(self, seat: Seat) -> None:
        seconds = PERSON_SECONDS if seat.kind == "person" else AGENT_SECONDS
        self.context.presence.called(self.id, seat.uid, seconds)

    def new_transaction(self, stored: bool) -> RoomTransaction:
        transaction = self.transaction_type(self.state, self.pauses, stored)
        transaction.on_step = self.on_step and self._call_step_hook
        return transaction

    def _call_step_hook(self, move: Move, events: list[Json]) -> None:
        try:
            if self.on_step and not self.failure:
                self.on_step(move, events)
        except Exception as error:  # the move stands; whoever awaits the end is told
            self.failure = error

    def publish(self, room_state: RoomState) -> None:
        self.state = room_state
        self.notify()

    def close(self, closure: Closure) -> None:
        self.closure = closure
        self.notify()

    def check_open(self) -> None:
        if self.closure:
            raise ActionError("not_found", self.closure.for_people)

    def lease_taken(self) -> None:
        self.context.lease_taken(self)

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
                seat.player.trouble, seat.player.hashes = why, []

        await self.change(work)
