"""The waits in which a seat sleeps until it is needed."""

import asyncio
import time
from math import inf

from arena.engine.errors import ActionError
from arena.players.protocol import MAX_WAIT_SECONDS, OWED
from arena.rooms.api.seat.seat_state import BANKRUPT, WAITING, status_of
from arena.rooms.room import Room
from arena.rooms.state.clocks import NUDGE_SECONDS
from arena.rooms.state.seat_waits import SeatWaits

WAITS_PER_SEAT = 2


def waits_of(room: Room, uid: str) -> SeatWaits:
    """Return what the room remembers of a seat's calls."""
    return room.waits.get(uid) or room.waits.setdefault(uid, SeatWaits())


class _Wait:
    """One open wait. `woken` gets the reason when the seat is needed or the time is up."""

    def __init__(self, room: Room, uid: str, seconds: float) -> None:
        self.seat_waits = waits_of(room, uid)
        self.woken: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._room, self._uid = room, uid
        self._before_start = room.status == "waiting"
        self._hashes = self._present_hashes()
        self._ends = time.time() + min(seconds, MAX_WAIT_SECONDS)
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = inf

    def check(self) -> None:
        if self.woken.done():
            return
        reason, nudge = _wake_reason(self._room, self._uid, self.seat_waits, self._before_start)
        if self._present_hashes() != self._hashes:
            reason = reason or "timeout"  # its caller finds whether its key still works
        now = time.time()
        if reason is None and nudge <= now:
            reason, self.seat_waits.nudged = "your_turn", now
        if reason is not None or self._ends <= now:
            self.woken.set_result(reason or "timeout")
        elif (timer_at := min(nudge, self._ends)) < self._timer_at:
            self.cancel_timer()
            self._timer_at = timer_at
            self._timer = self.woken.get_loop().call_later(timer_at - now, self._on_timer)

    def _present_hashes(self) -> list[str]:
        seat = self._room.state.metadata.by_uid(self._uid)
        return seat.hashes if seat else []

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = None, inf

    def _on_timer(self) -> None:
        self.cancel_timer()
        self.check()


async def wait(room: Room, uid: str, seconds: float, counted: bool) -> str:
    """Sleep until the seat is needed, and return why. MAX_WAITS limits the `counted` waits."""
    waiter = _Wait(room, uid, seconds)
    waiter.check()
    if waiter.woken.done():
        return waiter.woken.result()
    context, waits = room.context, waiter.seat_waits.waits
    if len(waits) >= WAITS_PER_SEAT:
        if not (oldest := waits.pop(0)).done():
            oldest.set_result("replaced")
    elif counted and context.open_waits >= context.max_waits:
        waiter.cancel_timer()
        raise ActionError(
            "busy", f"This server has all its {context.max_waits} waits open. Try again shortly."
        )
    waits.append(waiter.woken)
    room.observers.append(waiter.check)
    context.open_waits += counted
    try:
        return await waiter.woken
    finally:
        waiter.cancel_timer()
        context.open_waits -= counted
        room.observers.remove(waiter.check)
        if waiter.woken in waits:
            waits.remove(waiter.woken)


def _wake_reason(
    room: Room, uid: str, seat_waits: SeatWaits, before_start: bool
) -> tuple[str | None, float]:
    """Return why the seat should wake now, or else when its own offer stops keeping it asleep."""
    room_state = room.state
    seat = room_state.metadata.by_uid(uid)
    if seat is None or seat.is_vacant:
        return "timeout", inf  # its caller finds the key dead
    status = status_of(room_state, seat)
    if status == "game_ended":
        return status, inf
    if before_start and status != "waiting_for_start":
        return "game_started", inf
    if status in OWED:
        return status, inf
    if status == BANKRUPT and not seat_waits.knows_it_is_bankrupt:
        # Only once, so that a player who stays for the end cannot spin.
        seat_waits.knows_it_is_bankrupt = True
        return status, inf
    if room.closing:
        return "timeout", inf
    owed = room_state.clocks.owed.get(seat.id)
    if owed and owed.awaits_answer and status == WAITING and not seat.stand_in:
        return None, max(owed.since, seat_waits.nudged) + NUDGE_SECONDS
    return None, inf
