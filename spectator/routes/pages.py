"""The pages, which are shells that read the JSON routes, and their static files."""

from pathlib import Path
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.templating import Jinja2Templates
from starlette.types import Scope

from spectator.http.authentication import is_embedded
from spectator.http.guard import MAY_BE_FRAMED
from spectator.http.responses import NO_CACHE
from spectator.http.services import room_of

_HERE: Final = Path(__file__).parents[1]
_TEMPLATES: Final = Jinja2Templates(_HERE / "templates")


class _StaticFiles(StaticFiles):
    """Static files that browsers must revalidate, with the right type for scripts."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(NO_CACHE)
        if path.endswith(".js") and response.status_code == 200:
            # Windows may have another type on record, and a browser then refuses the module.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def error_page(request: Request, message: str, status: int) -> Response:
    return _TEMPLATES.TemplateResponse(request, "error.html", {"message": message}, status)


def _page(path: str, template: str, embeds: bool = False) -> Route:
    async def show(request: Request) -> Response:
        if "room" in request.path_params:
            await room_of(request)
        embedded = embeds and is_embedded(request)
        headers = NO_CACHE | MAY_BE_FRAMED if embedded else NO_CACHE
        return _TEMPLATES.TemplateResponse(request, template, {"embedded": embedded}, 200, headers)

    return Route(path, show)


# No catch-all: a chat client that finds /.well-known/oauth-* or /register starts a sign-in.
routes: list[BaseRoute] = [
    _page("/", "home.html"),
    _page("/join/{code}", "home.html"),
    _page("/rooms/{room}", "room.html", embeds=True),
    _page("/rooms/{room}/replay", "replay.html"),
    _page("/tournaments/{tournament}", "tournament.html"),
    _page("/tournaments/{tournament}/live", "live.html", embeds=True),
    Mount("/static", _StaticFiles(directory=_HERE / "static")),
]
