"""Turns a tournament's room into one that asks a single position, and ends when dice are due."""

from functools import partial

from arena.engine import referee
from arena.engine.registry.actions import HOST
from arena.exam.answers import ROLL, is_answered
from arena.rooms.api.seat.acting import same_type
from arena.rooms.room import Room
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction

HOW_TO_ANSWER = (
    "An exam position, from a game of its own. Make the moves that give you the best chance of "
    "winning that game. Rivals are bots and answer at once: they may counter an offer, and you may "
    "haggle. It is over when the turn ends or anyone rolls, and no dice are thrown. Standing "
    "orders are off, so finish your own turn with end_turn or roll_dice, which can go last in "
    "`then`."
)
REMINDER = "Finish your own turn with end_turn or roll_dice."
_NO_ORDERS = "Standing orders do nothing in an exam."


def prepare_room(
    seat: str, turn: int, number: int, total: int, lead_up: list[str], room: Room
) -> None:
    """Set up the room of the position that was set to a seat in that turn."""
    room.transaction_type = partial(_PositionTransaction, seat, turn)
    room.game.table.secrets.orders.clear()  # a resumed room has replayed any that were given
    told = {"position": number, "of": total, "note": HOW_TO_ANSWER}
    room.state_notes = {"exam": told | ({"lead_up": lead_up} if lead_up else {})}
    resumed_at = len(room.moves)

    def say_less_once_begun() -> None:
        if len(room.moves) > resumed_at:
            room.state_notes = {"exam": told | {"note": REMINDER}}

    room.observers.append(say_less_once_begun)


class _PositionTransaction(RoomTransaction):
    """Ends the game in place of a roll, and as soon as the position is over in any other way."""

    def __init__(
        self, seat: str, turn: int, base: RoomState, pauses: ClockPauses, stored: bool
    ) -> None:
        super().__init__(base, pauses, stored)
        self._seat, self._turn = seat, turn

    def play(self, seat: str, type: str, payload: object, by: str, note: str | None = None) -> None:
        game = self.next.live_game()
        if same_type(ROLL, type) and referee.allows(game.table, seat, type, payload):
            self.next.clocks.acted[seat] = game.version
            super().play(HOST, "end_game", None, "clock" if by == "clock" else "host")
            return
        super().play(seat, type, payload, by, note)
        if game.table.secrets.orders.pop(seat, None) is not None:
            game.table.warn(_NO_ORDERS)
        if not game.over and is_answered(game, self._seat, self._turn):
            super().play(HOST, "end_game", None, "host")
