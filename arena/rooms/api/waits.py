"""What a seat is told its status is, and the calls that sleep until it is needed."""

import asyncio
import time
from dataclasses import dataclass, field
from math import inf

from arena.engine.errors import ActionError
from arena.players.protocol import OWED
from arena.rooms.room import Room
from arena.rooms.state.clocks import NUDGE_SECONDS
from arena.rooms.state.room_state import RoomState

MAX_WAIT_SECONDS = 50
WAITS_A_SEAT = 2
WAITING = "waiting_for_others"
BANKRUPT = "you_are_bankrupt"


@dataclass(slots=True)
class SeatWaits:
    """One seat's waits in this process."""

    waits: list["asyncio.Future[str]"] = field(default_factory=list)
    nudged: float = 0
    knows_it_is_bankrupt: bool = False


def status_of(room_state: RoomState, seat: str) -> str:
    phase = room_state.metadata.status
    if phase in ("waiting", "ended"):
        return "waiting_for_start" if phase == "waiting" else "game_ended"
    game = room_state.live_game()
    status: str = game.status(seat)
    if phase == "paused" and status != BANKRUPT:
        return "paused"
    if status == "your_turn" and game.ordered_action(seat) is not None:
        return WAITING  # its standing orders are only waiting for the pace
    return status


class _Wait:
    def __init__(self, room: Room, uid: str, seconds: float) -> None:
        self.seat_waits = room.waits.get(uid) or room.waits.setdefault(uid, SeatWaits())
        self.woken: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._room, self._uid = room, uid
        self._before_start = room.status == "waiting"
        self._ends = time.time() + min(seconds, MAX_WAIT_SECONDS)
        self._timer: asyncio.TimerHandle | None = None
        self._alarm = inf

    def look(self) -> None:
        if self.woken.done():
            return
        reason, nudge = _reason(self._room, self._uid, self.seat_waits, self._before_start)
        now = time.time()
        if reason is None and nudge <= now:
            reason, self.seat_waits.nudged = "your_turn", now
        if reason is not None or self._ends <= now:
            self.woken.set_result(reason or "timeout")
        elif (alarm := min(nudge, self._ends)) < self._alarm:
            self.disarm()
            self._alarm = alarm
            self._timer = self.woken.get_loop().call_later(alarm - now, self._ring)

    def disarm(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._alarm = None, inf

    def _ring(self) -> None:
        self.disarm()
        self.look()


async def wait(room: Room, uid: str, seconds: float, counted: bool) -> str:
    """Sleep until the seat is needed, and say why. `counted` waits are limited by MAX_WAITS."""
    this = _Wait(room, uid, seconds)
    this.look()
    if this.woken.done():
        return this.woken.result()
    context, waits = room.context, this.seat_waits.waits
    if len(waits) >= WAITS_A_SEAT:
        if not (oldest := waits.pop(0)).done():
            oldest.set_result("replaced")
    elif counted and context.open_waits >= context.max_waits:
        this.disarm()
        raise ActionError(
            "busy", f"This server has all its {context.max_waits} waits open. Try again shortly."
        )
    waits.append(this.woken)
    room.observers.append(this.look)
    context.open_waits += counted
    try:
        return await this.woken
    finally:
        this.disarm()
        context.open_waits -= counted
        room.observers.remove(this.look)
        if this.woken in waits:
            waits.remove(this.woken)


def _reason(
    room: Room, uid: str, seat_waits: SeatWaits, before_start: bool
) -> tuple[str | None, float]:
    """Why the seat should wake now, or else when an offer of its own stops keeping it asleep."""
    room_state = room.state
    seat = room_state.metadata.by_uid(uid)
    if seat is None or seat.is_vacant:
        return "timeout", inf  # its caller finds the key dead
    status = status_of(room_state, seat.id)
    if status == "game_ended":
        return status, inf
    if before_start and status != "waiting_for_start":
        return "game_started", inf
    if status in OWED:
        return status, inf
    if status == BANKRUPT and not seat_waits.knows_it_is_bankrupt:
        seat_waits.knows_it_is_bankrupt = (
            True  # once, so that one who stays for the end cannot spin
        )
        return status, inf
    if room.closing:
        return "timeout", inf
    owed = room_state.clocks.owed.get(seat.id)
    if owed and owed.awaits_answer and status == WAITING:
        return None, max(owed.since, seat_waits.nudged) + NUDGE_SECONDS
    return None, inf
