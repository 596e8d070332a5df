"""The journals that need no database: a tournament table's, and a replayed record's."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.records.record import Record
from arena.records.steps import Move, StepBuilder
from arena.records.writing import header_of_game
from arena.rooms.persistence.journal import Journal, JournalOwner
from arena.rooms.persistence.packed_steps import PackedSteps
from arena.rooms.state.automatic_moves import play_due_moves
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import ConflictError

T = TypeVar("T")

MOVES_AT_ONCE = 10  # played again, so that a late watcher does not hold up the event loop


class MemoryJournal(Journal):
    """Keeps bare moves, and makes steps of them only if somebody asks."""

    def __init__(self, first: Game, moves: list[Move]) -> None:
        self._moves = moves
        self._first = first
        self._builder: StepBuilder | None = None
        self._steps = PackedSteps()
        self._replaying = asyncio.Lock()
        self._receipts: dict[str, tuple[int, RoomState]] = {}

    @property
    def moves(self) -> list[Move]:
        return self._moves

    async def commit(
        self,
        room: JournalOwner,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        as_runner: bool,
    ) -> T:
        if receipt in self._receipts:
            raise ConflictError
        transaction = room.new_transaction(stored=False)
        result = work(transaction)
        if transaction.touched:
            play_due_moves(transaction)
            self._append(transaction, receipt)
            room.publish(transaction.next)
        return result

    def _append(self, transaction: RoomTransaction, receipt: str | None) -> None:
        self._moves.extend(move for move, _ in transaction.played)
        if receipt is not None:
            room_state = replace(transaction.next, game=None, clocks=transaction.next.clocks.copy())
            self._receipts[receipt] = len(self._moves), room_state

    async def header(self, room_state: RoomState) -> Json:
        return header_of_game(self._first, room_state.metadata.name, self._first.public())

    async def steps(self, after: int, count: int) -> list[Json]:
        builder = self._builder = self._builder or StepBuilder(self._first.copy())
        async with self._replaying:
            while (done := len(self._steps)) < min(after + count, len(self._moves)):
                builder.add(self._moves[done : done + MOVES_AT_ONCE])
                self._steps.extend(builder.steps)
                builder.steps.clear()
                await asyncio.sleep(0)
        return self._steps.read(after, count)

    async def state_after(self, receipt: str) -> RoomState | None:
        if receipt not in self._receipts:
            return None
        version, room_state = self._receipts[receipt]
        game = self._first.copy()
        async with self._replaying:
            for done, move in enumerate(self._moves[:version], 1):
                game.apply(move.seat, move.type, move.payload)
                if done % MOVES_AT_ONCE == 0:
                    await asyncio.sleep(0)
        return replace(room_state, game=game)


class RecordJournal(Journal):
    """Serves the steps of a finished record."""

    def __init__(self, record: Record) -> None:
        self._header, self._steps = record.header, PackedSteps(record.steps)

    async def commit(
        self,
        room: JournalOwner,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        as_runner: bool,
    ) -> T:
        """Run `work` only for its answer or refusal: nobody hosts or plays in a record."""
        return work(room.new_transaction(stored=False))

    async def header(self, room_state: RoomState) -> Json:
        return self._header

    async def steps(self, after: int, count: int) -> list[Json]:
        return self._steps.read(after, count)
