"""The routes by which a person joins, leaves or rejoins a room, and plays their seat."""

import io

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Json
from arena.rooms.api import guests
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.tools.arguments import read_arguments
from spectator.http.authentication import caller_of, remember_seat
from spectator.http.bodies import Body, read_body, read_object
from spectator.http.idempotency import mark_unchanged
from spectator.http.rate_limits import address_of
from spectator.http.responses import answer, refusal
from spectator.http.services import join_url, room_of, services
from spectator.routes.watching import room_answer


class JoinBody(Body):
    """Asks for a new seat."""

    code: str
    name: str
    second_seat: bool = True


class RoomBody(Body):
    """Names a room by its join code, or by its id."""

    code: str | None = None
    room: str | None = None


class RejoinBody(RoomBody):
    """Asks for a guest's seat back."""

    seat: str


class ClaimBody(RoomBody):
    """Claims the seat that was asked for."""

    ticket: str


class ApprovalBody(Body):
    """Answers a request to rejoin."""

    approve: bool


class PreviewBody(Body):
    """An action to try without making it."""

    type: str
    payload: Json | None = None


async def join(request: Request) -> Response:
    given = await read_body(request, JoinBody)
    services(request).rates.spend("join", address_of(request.scope))
    caller = await caller_of(request)
    room = await _room_by_code(request, given.code)
    had_seat = room.state.metadata.seat_of(caller) is not None
    joined = await guests.join(room, caller, given.name, given.second_seat)
    seat = room.state.metadata.seat(joined["seat"])
    # A cookie would displace the browser's own seat, or keep an account's after signing out.
    if had_seat or (seat and not seat.is_guest):
        return answer(joined)
    return remember_seat(request, answer(joined), joined["token"])


async def join_qr(request: Request) -> Response:
    """Answer with the join link as a QR code, for those who may see the room's code."""
    caller, room = await caller_of(request), await room_of(request)
    room.state.metadata.check_own_room("It cannot be joined.")
    if not room.state.metadata.is_host(caller):
        room.state.metadata.own_seat(caller)
    picture = io.BytesIO()
    segno.make_qr(join_url(request, room)).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), 200, {"cache-control": "no-store"}, "image/svg+xml")


async def leave(request: Request) -> Response:
    caller, _ = await caller_of(request), await read_body(request, Body)
    room = await room_of(request)
    await guests.leave(room, caller)
    return room_answer(request, room, caller)


async def rejoinable(request: Request) -> Response:
    return answer(guests.rejoinable(await _room_by(request, await read_body(request, RoomBody))))


async def ask_to_rejoin(request: Request) -> Response:
    given = await read_body(request, RejoinBody)
    services(request).rates.spend("join", address_of(request.scope))
    return answer(await guests.ask_to_rejoin(await _room_by(request, given), given.seat))


async def answer_rejoin(request: Request) -> Response:
    caller, given = await caller_of(request), await read_body(request, ApprovalBody)
    room = await room_of(request)
    await guests.answer_rejoin(room, caller, request.path_params["request"], given.approve)
    return room_answer(request, room, caller)


async def claim_seat(request: Request) -> Response:
    given = await read_body(request, ClaimBody)
    outcome = await guests.claim_rejoin(await _room_by(request, given), given.ticket)
    if "token" in outcome:
        return remember_seat(request, answer(outcome), outcome["token"])
    mark_unchanged(request)
    return answer(outcome)


async def _room_by(request: Request, given: RoomBody) -> Room:
    if given.code is not None and given.room is None:
        return await _room_by_code(request, given.code)
    if given.room is not None and given.code is None:
        return await services(request).rooms.get(given.room)
    raise bad_payload("Send either the room's code, or its id as room.")


async def _room_by_code(request: Request, code: str) -> Room:
    rates = services(request).rates
    with rates.counting_mistakes("wrong_code", address_of(request.scope), code="wrong_code"):
        return await services(request).rooms.by_code(code)


async def state(request: Request) -> Response:
    seat = await _seat_of(request)
    wanted = {"detail": request.query_params.get("detail") or "full"}
    return answer(await seat.get_game_state(**read_arguments("get_game_state", wanted, False)))


async def act(request: Request) -> Response:
    seat = await _seat_of(request)
    try:
        arguments = read_arguments("take_action", await read_object(request), keyed=False)
        return answer(await seat.take_action(**arguments))
    except ActionError as error:
        return refusal(error, seat.refusal(error))


async def preview(request: Request) -> Response:
    """Answer a dry run for a form being typed in. A refusal is an answer too, with status 200."""
    seat, given = await _seat_of(request), await read_body(request, PreviewBody)
    try:
        return answer(await seat.take_action(given.type, given.payload, dry_run=True))
    except ActionError as error:
        return answer({"refusal": seat.refusal(error)})


async def _seat_of(request: Request) -> SeatTools:
    caller = await caller_of(request)
    seat = SeatTools.for_caller(await room_of(request), caller)
    services(request).rates.spend("seat", seat.identity)
    return seat


routes = [
    Route("/api/rooms/join", join, methods=["POST"]),
    Route("/api/rejoin/seats", rejoinable, methods=["POST"]),
    Route("/api/rejoin", ask_to_rejoin, methods=["POST"]),
    Route("/api/rejoin/claim", claim_seat, methods=["POST"]),
    Route("/api/rooms/{room}/rejoins/{request}", answer_rejoin, methods=["POST"]),
    Route("/api/rooms/{room}/join.svg", join_qr),
    Route("/api/rooms/{room}/leave", leave, methods=["POST"]),
    Route("/api/rooms/{room}/state", state),
    Route("/api/rooms/{room}/actions", act, methods=["POST"]),
    Route("/api/rooms/{room}/previews", preview, methods=["POST"]),
]
