"""`BotSeats`, which runs the bots and models that a host has added to a room."""

import asyncio
import logging
from contextlib import suppress
from copy import deepcopy
from typing import Any

from tenacity import retry, retry_if_exception_type, wait_fixed

from arena.accounts.tokens import new_token
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.play.bot import seat_seed
from arena.players.protocol import SeatContext
from arena.players.spending_cap import MemorySpendingCap, largest_overrun
from arena.players.usage import SeatUsage
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.rooms.running.seat_saver import SeatSaver
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.room_state import spent_usd
from arena.rooms.state.seats import Seat
from arena.store.errors import RETRY_SECONDS, StorageError

log = logging.getLogger(__name__)

_until_stored = retry(retry=retry_if_exception_type(StorageError), wait=wait_fixed(RETRY_SECONDS))
_take_action_until_stored = _until_stored(SeatTools.take_action)


class BotSeats:
    """A task for each of a room's bot seats, and the spending cap that they share."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._tasks: dict[str, asyncio.Task[None]] = {}  # by uid
        self._seen: RoomMetadata | None = None
        roster = room.context.roster
        cap = roster.room_cap_usd if roster else None
        overrun = largest_overrun(seat.tally for seat in room.state.metadata.seats if seat.tally)
        self._spending_cap = (
            None
            if cap is None
            else MemorySpendingCap(cap, spent_usd(room.state), overrun_usd=overrun)
        )

    def start_missing(self) -> None:
        """Start a task for each bot that plays a seat, and stop those that no longer do."""
        metadata = self._room.state.metadata
        if metadata is not self._seen:
            self._seen = metadata
            players = {seat.player.uid: seat.player for seat in metadata.seats}
            for uid in self._tasks.keys() - players.keys():
                self._tasks.pop(uid).cancel()
            for uid, seat in players.items():
                if seat.kind == "bot" and not seat.is_vacant and uid not in self._tasks:
                    self._tasks[uid] = asyncio.create_task(self._play(seat))

    def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _play(self, seat: Seat) -> None:
        """Play the seat to the end, or vacate it if its player fails."""
        roster, context = self._room.context.roster, self._context_for(seat)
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
        await _until_stored(self._room.abandon)(seat.id, why)
        del self._tasks[seat.uid]  # resuming the game tries it again

    def _context_for(self, seat: Seat) -> SeatContext:
        room, usage = self._room, deepcopy(seat.tally) or SeatUsage()
        saver = SeatSaver(room, seat.uid, usage)
        return SeatContext(
            tools=_RetryingTools(room, seat.uid, in_process=True),
            seed=seat_seed(room.state.metadata.seed, seat.id),
            usage=usage,
            spending_cap=self._spending_cap,
            off_the_clock=lambda: room.off_the_clock(seat.id),
            usage_changed=saver.save_usage,
            transcript=saver if saver.keeps_transcript else None,
        )


class _RetryingTools(SeatTools):
    """Tools that retry an action while the database is away, without making it twice."""

    as_runner = True

    async def take_action(self, type: str, payload: object = None, **how: Any) -> Json:
        how["action_id"] = how.get("action_id") or new_token()
        with suppress(StorageError):  # tried bare first, as tenacity would add a tenth to a move
            return await super().take_action(type, payload, **how)
        return await _take_action_until_stored(self, type, payload, **how)
