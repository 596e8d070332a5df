"""Creating, listing and deleting rooms, and the host's controls. The room checks who calls."""

from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.accounts.caller import Caller
from arena.engine.errors import bad_payload
from arena.engine.model.definition import Json
from arena.engine.setup import MAX_PLAYERS
from arena.loader.catalog import DEFAULT_GAME
from arena.loader.loading import load_offered
from arena.rooms.api.hosting import host, stand_ins
from arena.rooms.api.hosting.from_position import WantedSeat
from arena.rooms.room import Room
from arena.tools.invites import invite_text
from spectator.http.authentication import caller_of, signed_in
from spectator.http.bodies import Body, query_count, read_body
from spectator.http.responses import answer
from spectator.http.services import mcp_url, room_of, services, watch_url
from spectator.routes.watching import room_answer

ROOMS_PER_PAGE = 20


class Position(Body):
    """A move of an ended game."""

    room: str
    version: int


class NewSeat(Body):
    """Who is to have a seat at a position."""

    kind: Literal["me", "person", "agent", "bot"]
    bot: str | None = None
    name: str | None = None


class NewRoom(Body):
    """The body that creates a room. With `from`, it begins at that position."""

    name: str | None = None
    position: Position | None = Field(default=None, alias="from")
    seats: list[NewSeat | None] | None = Field(default=None, max_length=MAX_PLAYERS)
    game: str | None = None
    just_watch: bool = False
    max_players: int | None = None
    options: Json | None = None


class RoomChanges(Body):
    """The body that changes a room's options or name."""

    options: Json | None = None
    name: str | None = None


class NewInvite(Body):
    """The body that invites an agent."""

    name: str | None = None


class NewName(Body):
    """The body that renames an invited agent."""

    name: str


class NewBot(Body):
    """The body that adds a bot."""

    bot: str
    name: str | None = None


class NewStandIn(Body):
    """The body that hands a seat to a bot."""

    bot: str | None = None


async def list_rooms(request: Request) -> Response:
    offset, limit = query_count(request, "offset", 0), query_count(request, "limit", ROOMS_PER_PAGE)
    return answer(await services(request).rooms.page_for(await caller_of(request), offset, limit))


async def create(request: Request) -> Response:
    caller = await signed_in(request)
    wanted = await read_body(request, NewRoom)
    services(request).rates.spend("create", str(caller.account))
    if wanted.position:
        return _room_made(request, await _create_at(request, caller, wanted, wanted.position))
    if wanted.seats is not None:
        raise bad_payload("seats goes with from. In a new game, add bots and invites to the room.")
    if wanted.name is None:
        raise bad_payload("name: Field required.")
    definition = load_offered(wanted.game or DEFAULT_GAME)
    room = await services(request).rooms.create(
        caller, definition, wanted.name, wanted.just_watch, wanted.max_players, wanted.options
    )
    return _room_made(request, room)


async def _create_at(request: Request, caller: Caller, wanted: NewRoom, at: Position) -> Room:
    rooms = services(request).rooms
    source = await rooms.get(at.room)
    if wanted.game not in (None, source.definition.id):
        raise bad_payload(f"That position is from the game {source.definition.id}. Leave out game.")
    if wanted.max_players is not None:
        raise bad_payload("A position has its own number of seats. Leave out max_players.")
    if wanted.just_watch and any(seat and seat.kind == "me" for seat in wanted.seats or ()):
        raise bad_payload('With just_watch no seat can be "me". Leave out one of them.')
    seats = None
    if wanted.seats is not None:
        seats = [WantedSeat(**dict(seat)) if seat else None for seat in wanted.seats]
    return await rooms.create_at(
        caller, source, at.version, wanted.name, wanted.just_watch, seats, wanted.options
    )


async def rematch(request: Request) -> Response:
    caller, _ = await caller_of(request), await read_body(request, Body)
    room = await room_of(request)
    room.state.metadata.check_host(caller)
    if room.state.metadata.rematch is None:
        services(request).rates.spend("create", str(caller.account))
    return _room_made(request, await services(request).rooms.rematch(room, caller))


def _room_made(request: Request, room: Room) -> Response:
    return answer({"id": room.id, "code": room.code, "watch_url": watch_url(request, room)})


async def delete(request: Request) -> Response:
    caller, _ = await caller_of(request), await read_body(request, Body)
    room = await room_of(request)
    host.check_may_delete(room, caller)
    await services(request).rooms.delete(room.id)
    return answer({"ok": True})


async def invite(request: Request) -> Response:
    caller, wanted = await caller_of(request), await read_body(request, NewInvite)
    room = await room_of(request)
    return _invite_made(request, room, await host.invite(room, caller, wanted.name))


async def replace_key(request: Request) -> Response:
    caller, _ = await caller_of(request), await read_body(request, Body)
    room, invite_id = await room_of(request), request.path_params["invite"]
    return _invite_made(request, room, await host.replace_key(room, caller, invite_id))


def _invite_made(request: Request, room: Room, made: Json) -> Response:
    text = invite_text(made["agent_key"], mcp_url(request), room.state.metadata.name)
    return answer(made | {"text": text})


async def add_bot(request: Request) -> Response:
    caller, wanted = await caller_of(request), await read_body(request, NewBot)
    return answer(await host.add_bot(await room_of(request), caller, wanted.bot, wanted.name))


def _control(
    method: str, path: str, control: Callable[..., Awaitable[object]], body: type[Body] = Body
) -> Route:
    """Return the route for a host's control, which answers with the room's description.

    The control is given the room, the caller, the path's other parts and the body's fields.
    """

    async def endpoint(request: Request) -> Response:
        caller, fields = await caller_of(request), dict(await read_body(request, body))
        room = await room_of(request)
        parts = [value for name, value in request.path_params.items() if name != "room"]
        await control(room, caller, *parts, **fields)
        return room_answer(request, room, caller)

    return Route("/api/rooms/{room}" + path, endpoint, methods=[method])


routes = [
    Route("/api/rooms", create, methods=["POST"]),
    Route("/api/rooms", list_rooms),
    Route("/api/rooms/{room}", delete, methods=["DELETE"]),
    Route("/api/rooms/{room}/rematch", rematch, methods=["POST"]),
    Route("/api/rooms/{room}/invites", invite, methods=["POST"]),
    Route("/api/rooms/{room}/invites/{invite}/key", replace_key, methods=["POST"]),
    Route("/api/rooms/{room}/bots", add_bot, methods=["POST"]),
    _control("PATCH", "", host.set_options, RoomChanges),
    _control("PATCH", "/invites/{invite}", host.rename_invite, NewName),
    _control("DELETE", "/invites/{invite}", host.revoke_invite),
    _control("DELETE", "/seats/{seat}", host.remove_seat),
    _control("POST", "/seats/{seat}/stand-in", stand_ins.hand_to_bot, NewStandIn),
    _control("DELETE", "/seats/{seat}/stand-in", stand_ins.hand_back),
    _control("POST", "/start", host.start),
    _control("POST", "/pause", host.pause),
    _control("POST", "/resume", host.resume),
    _control("POST", "/end", host.end),
    _control("DELETE", "/auction", host.cancel_auction),
    _control("DELETE", "/offers/{offer}", host.cancel_offer),
]
