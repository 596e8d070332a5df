"""Runs one room's clocks and bots, in the one process that holds its lease."""

import asyncio
import logging
import time
from contextlib import suppress
from copy import deepcopy
from typing import Any

from arena.accounts.tokens import new_token
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.play.bot import seat_seed
from arena.players.protocol import SeatContext
from arena.players.spending_cap import MemorySpendingCap
from arena.players.usage import SeatUsage
from arena.rooms.api.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.rooms.state.automatic_moves import next_due_move, play_due_moves
from arena.rooms.state.room_state import RoomState, spent_usd
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import StorageError

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.5  # after a failed write
RETRY_AFTER_CRASH_SECONDS = 30


class RoomRunner:
    """Plays a room's due moves and runs its bots, until it is stopped or the game ends."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.running = True
        self._leased = room.state.leased
        self._timer: asyncio.TimerHandle | None = None
        self._alarm = float("inf")
        self._bots: dict[str, asyncio.Task[None]] = {}
        self._metadata: object = None
        roster = room.context.roster
        cap = roster.room_cap_usd if roster else None
        self._spending_cap = None if cap is None else MemorySpendingCap(cap, spent_usd(room.state))
        room.observers.append(self._on_change)
        self._on_change()

    def stop(self) -> None:
        if self.running:
            self.running = False
            self.room.observers.remove(self._on_change)
            if self._timer:
                self._timer.cancel()
            for task in self._bots.values():
                task.cancel()

    async def drop_lease_if_idle(self, seconds: float) -> None:
        """Give up the lease of a room in which nothing will happen until somebody acts."""

        def is_idle(room_state: RoomState) -> bool:
            quiet = time.time() - room_state.time > seconds
            return room_state.leased and quiet and not self._has_work(room_state)

        def work(transaction: RoomTransaction) -> None:
            transaction.drops_lease = transaction.touched = is_idle(transaction.base)

        if is_idle(self.room.state):
            await self.room.change(work)

    def _has_work(self, room_state: RoomState) -> bool:
        bots = (seat.id for seat in room_state.metadata.seats if seat.kind == "bot")
        return room_state.metadata.status == "playing" and (
            next_due_move(room_state, self.room.pauses) is not None
            or any(seat in room_state.clocks.owed for seat in bots)
        )

    def _on_change(self) -> None:
        room_state = self.room.state
        if room_state.metadata.status == "ended" or room_state.leased != self._leased:
            self.stop()
            return
        if room_state.metadata is not self._metadata:
            self._metadata = room_state.metadata
            for seat in room_state.metadata.seats:
                if seat.kind == "bot" and not seat.is_vacant and seat.id not in self._bots:
                    self._bots[seat.id] = asyncio.create_task(self._run_bot(seat))
        # An alarm that is already earlier stays: most deadlines are met, and it will find that.
        due = next_due_move(room_state, self.room.pauses)
        if due is not None and due.at < self._alarm:
            if self._timer:
                self._timer.cancel()
            self._alarm = due.at
            self._timer = asyncio.get_running_loop().call_later(
                max(0, due.at - time.time()), lambda: self.room.context.spawn(self._ring())
            )

    async def _ring(self) -> None:
        room = self.room
        self._alarm, retry = -1, 0.0  # no other alarm until this one is dealt with
        try:
            if self.running:
                await room.change(
                    lambda transaction: play_due_moves(transaction, room.pauses), None, True
                )
        except StorageError:
            retry = RETRY_SECONDS
        except Exception as error:
            retry = self._crashed(error)
        if self.running:
            self._timer = asyncio.get_running_loop().call_later(retry, self._reset)

    def _crashed(self, error: Exception) -> float:
        log.error("A move by the clock failed in %r", self.room.definition.id, exc_info=error)
        self.room.failure = error
        self.room.notify()
        return RETRY_AFTER_CRASH_SECONDS

    def _reset(self) -> None:
        self._alarm = float("inf")
        self._on_change()

    async def _run_bot(self, seat: Seat) -> None:
        room, roster = self.room, self.room.context.roster
        usage = deepcopy(seat.tally) or SeatUsage()

        def store_usage(transaction: RoomTransaction) -> None:
            if (mine := transaction.metadata.by_uid(seat.uid)) and mine.tally != usage:
                transaction.edit().seats[transaction.metadata.seats.index(mine)].tally = deepcopy(
                    usage
                )

        async def save_usage() -> None:
            with suppress(StorageError):  # the next one holds all of this
                await room.change(store_usage)

        def usage_changed() -> None:
            room.context.spawn(save_usage())

        context = SeatContext(
            tools=_RetryingTools.local(room, seat.id),
            seed=seat_seed(room.state.metadata.seed, seat.id),
            tally=usage,
            spending_cap=self._spending_cap,
            off_the_clock=lambda: room.off_the_clock(seat.id),
            tally_changed=usage_changed,
        )
        try:
            if roster is None:
                raise ArenaError("This server runs no bots.")
            await roster.player(seat.bot or "").play(context)
            return
        except ArenaError as error:
            why = str(error)
        except Exception:
            log.exception("The bot %r crashed", seat.bot)
            why = "The bot crashed. The server's log has the cause."
        while True:
            with suppress(StorageError):
                await room.abandon(seat.id, why)
                break
            await asyncio.sleep(RETRY_SECONDS)
        del self._bots[seat.id]  # resuming the game tries it again


class _RetryingTools(SeatTools):
    """Tools that retry an action while the database is away, without making it twice."""

    as_runner = True

    async def take_action(self, type: str, payload: object = None, **how: Any) -> Json:
        how["action_id"] = how.get("action_id") or new_token()
        while True:
            with suppress(StorageError):
                return await super().take_action(type, payload, **how)
            await asyncio.sleep(RETRY_SECONDS)
