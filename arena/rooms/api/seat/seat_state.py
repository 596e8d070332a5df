"""The `state` in a tool's reply: the game's state for a seat, with the room's status and clock."""

import time

from arena.engine.model.definition import Json
from arena.play.presentation.for_people import state_for_people
from arena.play.presentation.recent_log import RecentLog
from arena.players.protocol import OWED, VIEW_DETAIL
from arena.rooms.api.seat.seat_log import notice_lines
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.log_marks import LogMark
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.seats import Seat

WAITING = "waiting_for_others"
BANKRUPT = "you_are_bankrupt"
NEED_RIVALS = ("trade_offer_for_you", "vote_for_you")  # cannot be judged from a brief state


def status_of(room_state: RoomState, seat: Seat) -> str:
    """Return the status that a seat is told: the game's, unless the room overrides it."""
    phase = room_state.metadata.status
    if phase in ("waiting", "ended"):
        return "waiting_for_start" if phase == "waiting" else "game_ended"
    game = room_state.live_game()
    status: str = game.status(seat.id)
    if phase == "paused" and status != BANKRUPT:
        return "paused"
    if seat.stand_in and status in OWED:
        return WAITING
    if status in OWED and not seat.is_stand_in and room_state.ordered_action(seat.id):
        return WAITING  # its standing orders are only waiting for the pace, or the next write
    return status


def state_for(
    room_state: RoomState,
    pauses: ClockPauses,
    seat: Seat,
    detail: str | None,
    mark: LogMark,
    log: RecentLog | None,
    woke: str | None,
    now: float | None,
) -> Json:
    """Return the seat's state, with the log from `mark`, of which `log` is the older part.

    With no `detail` it is brief, unless the seat is needed and others have moved. `woke` is why its
    wait ended, and `now` the time that `seconds_left` counts from, if that is not the present.
    """
    game, clocks = room_state.game, room_state.clocks
    status = status_of(room_state, seat)
    if game is None:
        return _state_without_a_game(room_state, seat, status)
    if woke == "your_turn" and status == WAITING and seat.id in clocks.owed:
        status = woke  # its own offer is still unanswered, but it has slept long enough
    state: Json
    if detail == VIEW_DETAIL:
        # A stored room's game is never changed, and under strict order nobody else may move.
        still = room_state.public is not None or room_state.metadata.game_options["strict_order"]
        view = (game if still else game.copy()).view(seat.id)
        state = {"state_version": game.version, "view": view}
    else:
        if detail is None:
            news = any(v > mark.version for other, v in clocks.moved.items() if other != seat.id)
            wide = status in NEED_RIVALS or (news and status in OWED)
            detail = "standard" if wide else "brief"
        state = game.state(seat.id, detail, log, room_state.public)
        if seat.kind == "person" and (detail == "full" or "warnings" in state):
            state["for_people"] = state_for_people(game.table, seat.id)
        _add_room_news(state, room_state, seat, mark)
    state["status"] = status
    if status == "paused":
        state.pop("legal_actions", None)
    deadline = clocks.deadline(seat.id, room_state.metadata.options, pauses)
    if deadline is not None:
        left = max(0, deadline - (clocks.stopped_at or now or time.time()))
        digits = 1 if left < 10 else None
        state["seconds_left"] = left if detail == VIEW_DETAIL else round(left, digits)
    return state


def _add_room_news(state: Json, room_state: RoomState, seat: Seat, mark: LogMark) -> None:
    """Add what the game does not know of: the host's notices, a stand-in and a rematch."""
    metadata = room_state.metadata
    if lines := notice_lines(room_state, seat.id, mark):
        state["recent_log"] = [*state.get("recent_log", ()), *lines]
    if seat.stand_in and metadata.status != "ended":
        state["stand_in"] = seat.stand_in.bot
        state.pop("legal_actions", None)
    if metadata.rematch and seat.kind == "agent":
        state["rematch"] = "The host has opened a rematch. To play, call join_game with this key."


def _state_without_a_game(room_state: RoomState, seat: Seat, status: str) -> Json:
    others = [other for other in room_state.metadata.seats if other.joined and other is not seat]
    state = {
        "status": status,
        "state_version": room_state.version,
        "you": {"id": seat.id, "name": seat.name},
        "rivals": [{"id": other.id, "name": other.name} for other in others],
        "standings": (room_state.public or {}).get("standings"),
    }
    return {key: value for key, value in state.items() if value or key == "state_version"}
