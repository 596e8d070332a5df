"""What this server offers: its games with their look, its bots, and its health."""

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.loader.catalog import DEFAULT_GAME, find_asset, offered_games
from arena.loader.loading import load_offered
from arena.loader.look.themes import stylesheet
from arena.play.options import option_specs, unattended_options
from arena.rooms.state.options import room_option_specs
from spectator.http.authentication import caller_of
from spectator.http.responses import NO_CACHE, answer
from spectator.http.services import services


def list_games() -> list[Json]:
    """Describe every game. Loading them all makes a broken one stop the server's start."""
    return [
        {"id": game.id, "name": game.name, "blurb": game.blurb, "options": option_specs(game)}
        | {"tournament_options": unattended_options(game)}
        for game in map(load_offered, offered_games())
    ]


async def games(request: Request) -> Response:
    listed = services(request).games
    return answer({"games": listed, "room_options": room_option_specs(), "default": DEFAULT_GAME})


async def bots(request: Request) -> Response:
    caller = await caller_of(request)
    return answer({"bots": services(request).roster.offered(caller.username)})


async def health(request: Request) -> Response:
    await services(request).store.ping()
    return answer({"ok": True})


async def themes(_request: Request) -> Response:
    return Response(stylesheet(), headers=NO_CACHE, media_type="text/css")


async def game_asset(request: Request) -> Response:
    file = find_asset(request.path_params["game"], request.path_params["path"])
    if file is None:
        raise ActionError("not_found", "That game has no such picture or script.")
    media_type = "text/javascript" if file.suffix == ".js" else None
    return FileResponse(file, headers=NO_CACHE, media_type=media_type)


routes = [
    Route("/api/games", games),
    Route("/api/bots", bots),
    Route("/api/health", health),
    Route("/themes.css", themes),
    Route("/game-assets/{game}/{path:path}", game_asset),
]
