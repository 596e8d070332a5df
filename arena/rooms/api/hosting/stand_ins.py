"""Handing a seat to a reference bot during a game, and back."""

from arena.accounts.caller import Caller
from arena.engine.errors import not_allowed
from arena.rooms.api.hosting.host import as_host, offered_bot
from arena.rooms.api.seat.seat_state import BANKRUPT
from arena.rooms.room import Room
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction

USUAL_BOT = "landlord"


async def hand_to_bot(room: Room, caller: Caller, which: str, bot: object = None) -> None:
    """Have a reference bot play the seat, which keeps its name, its owner and its key."""

    def work(transaction: RoomTransaction) -> None:
        seat = _seat_in_play(transaction, which)
        chosen = offered_bot(room, caller, USUAL_BOT if bot is None else bot, models=False).name
        if transaction.next.live_game().status(seat.id) == BANKRUPT:
            raise not_allowed(f"{seat.name} is bankrupt, so there is nothing left to play.")
        if seat.stand_in and seat.stand_in.bot == chosen and not seat.stand_in.is_vacant:
            return
        stand_in = Seat("bot", seat.name, seat.id, bot=chosen, is_stand_in=True)
        transaction.edit().find_seat(which).stand_in = stand_in
        transaction.next.clocks.restart_seat(seat.id, transaction.now)
        transaction.notice("handed_to_bot", seat.id, bot=chosen)

    await as_host(room, caller, work)


async def hand_back(room: Room, caller: Caller, which: str) -> None:
    """Return the seat to its own player, if a bot is standing in."""

    def work(transaction: RoomTransaction) -> None:
        seat = _seat_in_play(transaction, which)
        if stand_in := seat.stand_in:
            transaction.edit().find_seat(which).stand_in = None
            transaction.next.clocks.restart_seat(seat.id, transaction.now)
            transaction.notice("handed_back", seat.id, bot=stand_in.bot)

    await as_host(room, caller, work)


def _seat_in_play(transaction: RoomTransaction, which: str) -> Seat:
    transaction.metadata.check_own_room("Its entrants play their own games.")
    transaction.metadata.check_live()
    return transaction.metadata.find_seat(which)
