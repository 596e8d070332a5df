"""The routes by which a person joins or rejoins a room, and plays their seat."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.rooms.api import guests
from arena.rooms.api.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.tools.arguments import read_arguments
from spectator.http.authentication import caller_of, remember_seat
from spectator.http.bodies import Body, read_body, read_object
from spectator.http.rate_limits import address_of
from spectator.http.responses import answer, refusal
from spectator.http.services import room_of, services
from spectator.routes.watching import room_answer


class CodeBody(Body):
    """Names a room by its join code."""

    code: str


class JoinBody(CodeBody):
    """Asks for a new seat."""

    name: str


class RejoinBody(CodeBody):
    """Asks for a guest's seat back."""

    seat: str


class ClaimBody(CodeBody):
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
    room = await _room_by(request, given)
    joined = await guests.join(room, caller, given.name)
    seat = room.state.metadata.seat(joined["seat"])
    if seat and not seat.is_guest:  # an account's seat must leave the browser with its sign-in
        return answer(joined)
    return remember_seat(request, answer(joined), joined["token"])


async def rejoinable(request: Request) -> Response:
    return answer(guests.rejoinable(await _room_by(request, await read_body(request, CodeBody))))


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
    return answer(outcome)


async def _room_by(request: Request, given: CodeBody) -> Room:
    rates = services(request).rates
    with rates.counting_mistakes("wrong_code", address_of(request.scope), code="wrong_code"):
        return await services(request).rooms.by_code(given.code)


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
    Route("/api/rooms/{room}/state", state),
    Route("/api/rooms/{room}/actions", act, methods=["POST"]),
    Route("/api/rooms/{room}/previews", preview, methods=["POST"]),
]
