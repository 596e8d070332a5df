"""The journals that need no database: a tournament's game, and a record on show."""

import asyncio
from dataclasses import replace

from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.records.record import Record
from arena.records.steps import Move, StepBuilder
from arena.records.writing import header_for
from arena.rooms.persistence.journal import Journal
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction

MOST_RETOLD = 500  # steps in one go, so that a late watcher does not hold up the event loop


class MemoryJournal(Journal):
    """Keeps bare moves, and makes steps of them only if somebody asks."""

    def __init__(self, first: Game, moves: list[Move]) -> None:
        self.moves = moves
        self._first = first
        self._told: StepBuilder | None = None
        self._receipts: dict[str, tuple[int, RoomState]] = {}

    def has(self, receipt: str) -> bool:
        return receipt in self._receipts

    def append(self, transaction: RoomTransaction, receipt: str | None) -> None:
        self.moves.extend(move for move, _ in transaction.played)
        if receipt is not None:
            room_state = replace(transaction.next, game=None, clocks=transaction.next.clocks.copy())
            self._receipts[receipt] = len(self.moves), room_state

    async def header(self, room_state: RoomState) -> Json:
        return header_for(self._first, room_state.metadata.name, self._first.public())

    async def steps(self, after: int, count: int) -> list[Json]:
        told = self._told = self._told or StepBuilder(self._first.copy())
        while (done := len(told.steps)) < min(after + count, len(self.moves)):
            told.add(self.moves[done : done + MOST_RETOLD])
            await asyncio.sleep(0)
        return told.steps[after : after + count]

    async def state_after(self, receipt: str) -> RoomState | None:
        if receipt not in self._receipts:
            return None
        version, room_state = self._receipts[receipt]
        game = self._first.copy()
        for move in self.moves[:version]:
            game.apply(move.seat, move.type, move.payload)
        return replace(room_state, game=game)


class RecordJournal(Journal):
    def __init__(self, record: Record) -> None:
        self._record = record

    async def header(self, room_state: RoomState) -> Json:
        return self._record.header

    async def steps(self, after: int, count: int) -> list[Json]:
        return self._record.steps[after : after + count]
