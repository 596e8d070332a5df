"""Joining by code, leaving, and getting a guest's seat back by approval."""

import secrets
from collections.abc import Iterable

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
_SEATED = "You have a seat here already, and it keeps its name."


def _give_token(room: Room, seat: Seat, held: Iterable[str] = ()) -> Json:
    """Answer with a token for the seat: one of those `held`, as a new one may push another out."""
    room.see_seat(seat)
    token = next((one for one in held if digest(one) in seat.hashes), None)
    if token is None:
        token = new_token("mbguest_")
        seat.hashes = [*seat.hashes, digest(token)][-TOKENS_PER_SEAT:]
    return {"room": room.id, "seat": seat.id, "name": seat.name, "token": token}


async def join(room: Room, caller: Caller, name: object, second_seat: bool = True) -> Json:
    """Seat a person, and return a token for that seat.

    A seated caller who gives another name is asking for a second seat, as a script that seats
    several people does. Without `second_seat` they get their own, and the name of a person who is
    seated already is refused, since it may be that person.
    """

    def work(transaction: RoomTransaction) -> Json:
        metadata = transaction.edit()
        held = metadata.seat_of(caller)
        wanted = read_name(name, held.name if held else caller.username)
        namesake = next((s for s in metadata.seats if s.name.casefold() == wanted.casefold()), None)
        if held and (held is namesake or not second_seat or metadata.status != "waiting"):
            own = _give_token(room, held, caller.tokens)
            return own if held is namesake else own | {"kept_name": True, "warning": _SEATED}
        if metadata.status != "waiting":
            raise ActionError(
                "already_started", "This game has started. If you had a seat, ask to rejoin."
            )
        if namesake and namesake.kind == "person" and not second_seat:
            way = "ask to rejoin" if namesake.is_guest else "sign in"
            raise ActionError(
                "name_taken",
                f"{namesake.name} has a seat here already. If that is you, {way}. "
                "If not, choose another name.",
            )
        already_member = held is not None or metadata.is_host(caller)
        seat = Seat("person", wanted, account=None if already_member else caller.account)
        return _give_token(room, metadata.add(seat))

    return await room.change(work)


async def leave(room: Room, caller: Caller) -> None:
    """Give up the caller's seat, before the start. Leaving again does nothing."""

    def work(transaction: RoomTransaction) -> None:
        if transaction.metadata.why_seatless(caller) == "left":
            return
        metadata = transaction.edit()
        seat = metadata.own_seat(caller)
        if metadata.status != "waiting":
            raise ActionError("already_started", "The game has started. To leave it, resign.")
        metadata.remove(seat, "left")

    await room.change(work)


def rejoinable(room: Room) -> Json:
    """List the guests' seats that can be asked for."""
    metadata = room.state.metadata
    guests = [seat for seat in metadata.seats if seat.is_guest and metadata.status != "ended"]
    seats = [{"id": seat.id, "uid": seat.uid, "name": seat.name} for seat in guests]
    return {"room_name": metadata.name, "status": metadata.status, "seats": seats}


async def ask_to_rejoin(room: Room, which: object) -> Json:
    """Ask for a guest's seat by its uid, id or name, and return the ticket to claim it with."""
    ticket = new_token("mbticket_")

    def work(transaction: RoomTransaction) -> Json:
        if transaction.metadata.status != "waiting":
            transaction.metadata.check_live()
        wanted, seats = read_name(which).casefold(), transaction.metadata.seats
        seat = transaction.metadata.seat(wanted) or next(
            (seat for seat in seats if wanted in (seat.uid, seat.name.casefold())), None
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
        assert seat is not None, "a seat that is removed takes its requests with it"
        if asked.approved_by == "host":
            metadata.sign_out(seat, "replaced")  # the old browser may be in other hands
        return {"status": "approved", **_give_token(room, seat)}

    return await room.change(work)
