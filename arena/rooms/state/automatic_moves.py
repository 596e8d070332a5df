"""The moves that a room makes by itself: standing orders, defaults and expiries."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.engine.registry.actions import HOST, Action
from arena.rooms.state.clocks import ROLL, Breaks
from arena.rooms.state.room_state import Moment
from arena.rooms.state.transaction import Draft

MOST_AT_ONCE = 16  # in one write; the rest follow in the next


class Due(NamedTuple):
    at: float
    seat: str
    by: str
    action: Action | None  # None is the seat's default, worked out when the time comes


def coming(moment: Moment, breaks: Breaks | None) -> Iterator[Due]:
    """What will be played if nobody acts. Without `breaks`, deadlines are left out."""
    game, clocks, seating = moment.game, moment.clocks, moment.seating
    if game is None or seating.status != "playing":
        return
    options = seating.options
    for seat in seating.seats:
        if seat.id not in clocks.owed:
            continue
        gone = seat.is_vacant or clocks.is_away(seat.id)
        action = game.default_action(seat.id) if gone else game.ordered_action(seat.id)
        if action is not None:
            at = clocks.last_roll + options.pace if action.type == ROLL and options.pace else 0
            yield Due(at, seat.id, "clock" if gone else "orders", action)
        elif breaks and (deadline := clocks.deadline(seat.id, options, breaks)):
            yield Due(deadline, seat.id, "clock", None)
    if breaks and (clocks.auction or clocks.offers):
        if deadline := clocks.auction_deadline(options):
            yield Due(deadline, HOST, "clock", Action("close_auction"))
        for id, deadline in clocks.offer_deadlines(options).items():
            yield Due(deadline, HOST, "clock", Action("expire_offer", {"offer": id}))


def soonest(moment: Moment, breaks: Breaks | None) -> Due | None:
    return min(coming(moment, breaks), key=lambda due: due.at, default=None)


def play_what_is_due(draft: Draft, breaks: Breaks | None = None) -> None:
    while len(draft.played) < MOST_AT_ONCE:
        due = soonest(draft.next, breaks)
        if due is None or due.at > draft.now:
            return
        action = due.action or draft.next.live_game().default_action(due.seat)
        assert action is not None, "a seat that owes a decision has a default"
        draft.play(due.seat, action.type, action.payload, due.by)
