"""What anyone who has a room's watch link may read, and the transcript, which is its host's."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.accounts.caller import Caller
from arena.rooms.api.watcher import event_stream, long_answers, transcripts, watching
from arena.rooms.api.watcher.offer_outlooks import offer_outlooks
from arena.rooms.api.watcher.tile_sheets import tile_sheet
from arena.rooms.room import Room
from spectator.http.authentication import caller_of
from spectator.http.bodies import query_count
from spectator.http.long_answers import long_answer
from spectator.http.rate_limits import address_of
from spectator.http.responses import NO_STORE, answer
from spectator.http.services import join_url, mcp_url, room_of, services, watch_url
from spectator.http.streams import RoomStream

STEPS_PER_PAGE = 500


def room_answer(request: Request, room: Room, caller: Caller) -> Response:
    """Return the room's description for this caller, with its links."""
    room.see(caller)
    described = watching.describe(room, caller)
    links = {"watch_url": watch_url(request, room), "mcp_url": mcp_url(request)}
    if described.get("code"):
        links["join_url"] = join_url(request, room)
    return answer(described | links)


async def describe(request: Request) -> Response:
    caller = await caller_of(request)
    return room_answer(request, await room_of(request), caller)


async def events(request: Request) -> Response:
    caller = await caller_of(request)
    after = request.headers.get("last-event-id") or request.query_params.get("after")
    room = await room_of(request)
    if query_count(request, "poll", 0):
        return answer(await event_stream.poll(room, caller, after))
    # A crowd comes at once after a restart. One a turn of the loop lets other calls get between.
    async with services(request).opening_stream:
        await asyncio.sleep(0)
    return RoomStream(services(request), event_stream.stream(room, caller, after))


async def reference(request: Request) -> Response:
    return answer(await watching.reference(await room_of(request)))


async def rules(request: Request) -> Response:
    topic = request.query_params.get("topic") or None
    return answer(watching.rules(await room_of(request), topic))


async def steps(request: Request) -> Response:
    caller = await caller_of(request)
    after, limit = query_count(request, "after", 0), query_count(request, "limit", STEPS_PER_PAGE)
    pieces = long_answers.steps(await room_of(request), caller, after, limit)
    return await long_answer(services(request), pieces, "application/json", NO_STORE)


async def history(request: Request) -> Response:
    return answer({"points": await watching.history(await room_of(request))})


def _earlier_version(request: Request) -> int | None:
    """Return the version asked for, if any. The game is read again up to there."""
    if not request.query_params.get("version"):
        return None
    services(request).rates.spend("whole_game", address_of(request.scope))
    return query_count(request, "version", 0)


async def offers(request: Request) -> Response:
    version = _earlier_version(request)
    return answer(await offer_outlooks(await room_of(request), version))


async def tile(request: Request) -> Response:
    version = _earlier_version(request)
    return answer(await tile_sheet(await room_of(request), request.path_params["tile"], version))


async def replay(request: Request) -> Response:
    """Answer with everything that the replay page needs, at once."""
    services(request).rates.spend("whole_game", address_of(request.scope))
    caller = await caller_of(request)
    room = await room_of(request)
    pieces = long_answers.replay(room, caller)
    return await long_answer(services(request), pieces, "application/json", NO_STORE)


async def record(request: Request) -> Response:
    services(request).rates.spend("whole_game", address_of(request.scope))
    pieces = long_answers.record(await room_of(request))
    download = {"content-disposition": 'attachment; filename="game.jsonl"'}
    return await long_answer(services(request), pieces, "application/x-ndjson", download)


async def transcript(request: Request) -> Response:
    services(request).rates.spend("whole_game", address_of(request.scope))
    caller = await caller_of(request)
    pieces = transcripts.read(await room_of(request), caller)
    download = {"content-disposition": 'attachment; filename="transcript.jsonl"'}
    return await long_answer(services(request), pieces, "application/x-ndjson", download | NO_STORE)


routes = [
    Route("/api/rooms/{room}", describe),
    Route("/api/rooms/{room}/events", events),
    Route("/api/rooms/{room}/reference", reference),
    Route("/api/rooms/{room}/rules", rules),
    Route("/api/rooms/{room}/steps", steps),
    Route("/api/rooms/{room}/history", history),
    Route("/api/rooms/{room}/tiles/{tile}", tile),
    Route("/api/rooms/{room}/offers", offers),
    Route("/api/rooms/{room}/replay", replay),
    Route("/api/rooms/{room}/record", record),
    Route("/api/rooms/{room}/transcript", transcript),
]
