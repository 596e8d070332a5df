"""The moves that a room makes by itself: standing orders, defaults and expiries."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.engine.registry.actions import HOST, Action
from arena.rooms.state.clocks import ROLL, ClockPauses
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction

MAX_MOVES_PER_WRITE = 16  # the rest follow in the next write


class DueMove(NamedTuple):
    """A move that the room will play at a given time, unless somebody acts first."""

    at: float
    seat: str
    by: str
    action: Action | None  # None is the seat's default, worked out when the time comes


def upcoming_moves(room_state: RoomState, pauses: ClockPauses | None) -> Iterator[DueMove]:
    """Yield what will be played if nobody acts. Without `pauses`, deadlines are left out."""
    game, clocks, metadata = room_state.game, room_state.clocks, room_state.metadata
    if game is None or metadata.status != "playing":
        return
    options = metadata.options
    for seat in metadata.seats:
        if seat.id not in clocks.owed:
            continue
        if gone := seat.player.is_vacant or clocks.is_away(seat.id):
            action = game.default_action(seat.id)
        else:  # a stand-in is not bound by the orders of the seat's own player
            action = None if seat.stand_in else room_state.ordered_action(seat.id)
        if action is not None:
            at = clocks.last_roll + options.pace if action.type == ROLL and options.pace else 0
            yield DueMove(at, seat.id, "clock" if gone else "orders", action)
        elif pauses and (deadline := clocks.deadline(seat.id, options, pauses)):
            yield DueMove(deadline, seat.id, "clock", None)
    if pauses and (clocks.auction or clocks.offers):
        if deadline := clocks.auction_deadline(options):
            yield DueMove(deadline, HOST, "clock", Action("close_auction"))
        for id, deadline in clocks.offer_deadlines(options).items():
            yield DueMove(deadline, HOST, "clock", Action("expire_offer", {"offer": id}))


def next_due_move(room_state: RoomState, pauses: ClockPauses | None) -> DueMove | None:
    """Return the earliest of the upcoming moves."""
    return min(upcoming_moves(room_state, pauses), key=lambda due: due.at, default=None)


def play_due_moves(transaction: RoomTransaction, pauses: ClockPauses | None = None) -> None:
    """Play the moves whose time has come. Without `pauses`, deadlines are left to the timer."""
    while len(transaction.played) < MAX_MOVES_PER_WRITE:
        due = next_due_move(transaction.next, pauses)
        if due is None or due.at > transaction.now:
            return
        action = due.action or transaction.next.live_game().default_action(due.seat)
        assert action is not None, "a seat that owes a decision has a default"
        transaction.play(due.seat, action.type, action.payload, due.by)
