"""Joining by code, and getting a guest's seat back by approval."""

import secrets

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest, new_code, new_token
from arena.engine.errors import ActionError, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.players.names import read_name
from arena.rooms.room import Room
from arena.rooms.state.seats import Rejoin, Seat
from arena.rooms.state.transaction import RoomTransaction

REJOIN_SECONDS = 600
REQUESTS_PER_SEAT = 3  # a further one replaces the oldest that is unanswered
TOKENS_PER_SEAT = 5


def _give_token(room: Room, seat: Seat) -> Json:
    token = new_token("mbguest_")
    seat.hashes = [*seat.hashes, digest(token)][-TOKENS_PER_SEAT:]
    return {"room": room.id, "seat": seat.id, "token": token}


async def join(room: Room, caller: Caller, name: object) -> Json:
    """Seat a person, and return a token for that seat."""

    def work(transaction: RoomTransaction) -> Json:
        metadata = transaction.edit()
        held = metadata.seat_of(caller)
        wanted = read_name(name, held.name if held else caller.username)
        # Pressing Join twice takes one seat. Another name is another person at the same browser.
        if held and (held.name.casefold() == wanted.casefold() or metadata.status != "waiting"):
            return _give_token(room, held)
        if metadata.status != "waiting":
            raise ActionError(
                "already_started", "This game has started. If you had a seat, ask to rejoin."
            )
        already_member = held is not None or metadata.is_host(caller)
        seat = Seat("person", wanted, account=None if already_member else caller.account)
        return _give_token(room, metadata.add(seat))

    return await room.change(work)


def rejoinable(room: Room) -> Json:
    """List the guests' seats that can be asked for."""
    metadata = room.state.metadata
    live = metadata.status in ("playing", "paused")
    seats = [
        {"id": seat.id, "name": seat.name} for seat in metadata.seats if live and seat.is_guest
    ]
    return {"room_name": metadata.name, "status": metadata.status, "seats": seats}


async def ask_to_rejoin(room: Room, which: object) -> Json:
    """Ask for a guest's seat by its id or name, and return the ticket to claim it with."""
    ticket = new_token("mbticket_")

    def work(transaction: RoomTransaction) -> Json:
        transaction.metadata.check_live()
        wanted, seats = read_name(which).casefold(), transaction.metadata.seats
        seat = transaction.metadata.seat(wanted) or next(
            (seat for seat in seats if seat.name.casefold() == wanted), None
        )
        if seat is None:
            names = [seat.name for seat in seats if seat.is_guest]
            raise ActionError(
                "not_found", f"No seat is {quoted(which)}. {did_you_mean(which, names)}"
            )
        if not seat.is_guest:
            way = "Sign in to its account." if seat.kind == "person" else "An AI plays it."
            raise ActionError("forbidden", f"Only a guest's seat can be asked for. {way}")
        metadata = transaction.edit()
        metadata.rejoins = [old for old in metadata.rejoins if old.expires > transaction.now]
        waiting = [old for old in metadata.rejoins if old.uid == seat.uid and not old.approved_by]
        if len(waiting) >= REQUESTS_PER_SEAT:
            metadata.rejoins.remove(waiting[0])
        expires = transaction.now + REJOIN_SECONDS
        request = Rejoin(secrets.token_hex(6), seat.uid, digest(ticket), new_code(4), expires)
        metadata.rejoins.append(request)
        return {"room": room.id, "request": request.id, "ticket": ticket, "check": request.check}

    return await room.change(work)


async def answer_rejoin(room: Room, caller: Caller, request_id: str, approve: bool) -> None:
    """Approve or deny a request, as the host or as the seat's present holder."""

    def work(transaction: RoomTransaction) -> None:
        own = transaction.metadata.seat_of(caller)
        asked = next((one for one in transaction.metadata.rejoins if one.id == request_id), None)
        by_owner = own is not None and asked is not None and asked.uid == own.uid
        if not by_owner:
            transaction.metadata.check_host(caller)
        if asked is None or asked.expires <= transaction.now:
            raise ActionError("not_found", "That request has expired or been answered.")
        rejoins = transaction.edit().rejoins
        if approve:
            rejoins[rejoins.index(asked)].approved_by = "owner" if by_owner else "host"
        else:
            rejoins.remove(asked)

    await room.change(work)


async def claim_rejoin(room: Room, ticket: str) -> Json:
    """Return a request's status and, the first time after its approval, a token for the seat."""

    def work(transaction: RoomTransaction) -> Json:
        hash = digest(ticket)
        asked = next((one for one in transaction.metadata.rejoins if one.ticket_hash == hash), None)
        if asked is None or asked.expires <= transaction.now:
            return {"status": "refused"}
        if asked.approved_by is None:
            return {"status": "pending"}
        metadata = transaction.edit()
        metadata.rejoins.remove(asked)
        seat = metadata.by_uid(asked.uid)
        assert seat is not None, "no seat leaves a started game"
        if asked.approved_by == "host":
            seat.hashes = []  # the old browser is lost, and may be in other hands
        return {"status": "approved", **_give_token(room, seat)}

    return await room.change(work)
