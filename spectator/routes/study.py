"""What the replay studies a game with: the chances after every move, and its review."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.engine.errors import ActionError
from arena.review.files import game_review_path
from arena.rooms.api.watcher.chances import chances
from arena.rooms.persistence.reviews import FileReview, ReviewPlace, StoredReview
from arena.rooms.room import Room
from arena.tournament.hosting.manager import TournamentManager
from spectator.http.authentication import caller_of
from spectator.http.bodies import query_count
from spectator.http.rate_limits import address_of
from spectator.http.responses import answer
from spectator.http.services import room_of, services
from spectator.runtime.review_queue import ReviewQueue


class _Reviewed(NamedTuple):
    """An ended game, where its review is kept, and why the caller may not ask for one, if so."""

    room: Room
    place: ReviewPlace
    refusal: ActionError | None


def _queue(request: Request) -> ReviewQueue:
    queue: ReviewQueue = request.app.state.reviews
    return queue


async def _reviewed(request: Request) -> _Reviewed:
    """Find the game that the path names, or raise ActionError wherever its record is refused."""
    caller, room = await caller_of(request), await room_of(request)
    metadata = room.state.metadata
    if metadata.status != "ended":
        raise ActionError("not_ended", "A game is reviewed when it has ended.")
    in_play = ActionError("withheld", "A game is reviewed when its tournament has ended.")
    forbidden = ActionError("forbidden", "Only a player or the host can ask for a review.")
    if metadata.withheld:
        raise in_play
    if place := _queue(request).in_files.get(room.id):
        return _Reviewed(room, place, None)
    if room.tournament:
        manager: TournamentManager = request.app.state.manager
        hosted = await manager.get(room.tournament)
        if (game := hosted.game_shown_in(room.id)) is None:
            raise in_play
        refusal = None if caller.account == hosted.hosting.host else forbidden
        path = game_review_path(hosted.folder.path, game.match.id)
        return _Reviewed(room, FileReview(path), refusal if hosted.ended else in_play)
    took_part = metadata.is_host(caller) or metadata.seat_of(caller) is not None
    stored = StoredReview(services(request).store, room.id)
    return _Reviewed(room, stored, None if took_part else forbidden)


async def show_chances(request: Request) -> Response:
    services(request).rates.spend("whole_game", address_of(request.scope))
    return answer(await chances(await room_of(request), query_count(request, "from", 0)))


async def review(request: Request) -> Response:
    """Say how the review stands. A POST first asks for it, unless it is made or under way."""
    room, place, refusal = await _reviewed(request)
    queue = _queue(request)
    described = await queue.describe(room, place)
    if request.method == "POST":
        if refusal:
            raise refusal
        if described["status"] in ("none", "failed"):
            services(request).rates.spend("review", address_of(request.scope))
            queue.add(room, place)
            described = await queue.describe(room, place)
    return answer(described | {"why_not_ask": refusal and refusal.message})


routes = [
    Route("/api/rooms/{room}/chances", show_chances),
    Route("/api/rooms/{room}/review", review, methods=["GET", "POST"]),
]
