"""Puts the routes, the MCP endpoint and the guards together."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from arena.accounts.sign_in import Accounts
from arena.engine.errors import ActionError, ArenaError, bad_payload
from arena.loader.catalog import DEFAULT_GAME
from arena.loader.errors import GameError
from arena.loader.loading import load_offered
from arena.players.roster import Roster
from arena.rooms.registry import Rooms
from arena.rooms.running.shares import ShareLimits
from arena.store.database import Store
from arena.tools.endpoint import McpEndpoint
from arena.tournament.hosting.manager import TournamentManager
from spectator.http.guard import Guard
from spectator.http.idempotency import Idempotency
from spectator.http.mcp import McpDispatcher
from spectator.http.rate_limits import RateLimits, ToolCallLimiter
from spectator.http.responses import refusal
from spectator.http.services import Services
from spectator.routes import (
    accounts,
    catalog,
    hosting,
    pages,
    playing,
    study,
    tournaments,
    watching,
)
from spectator.runtime.retention import deleting_old
from spectator.runtime.review_queue import Reviewer, ReviewQueue
from spectator.settings import IN_MEMORY, Settings

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_app(
    settings: Settings, roster: Roster, reviewer: Reviewer | None = None
) -> AsyncIterator[Starlette]:
    """Open the database, the rooms and the tournaments, and yield the app that serves them."""
    games = catalog.list_games()
    rates = RateLimits(settings.rate_limits)
    async with AsyncExitStack() as stack:
        store = stack.enter_context(closing(Store(settings.database)))
        transcripts = settings.keep_transcripts
        rooms = Rooms(
            store,
            roster,
            settings.max_waits,
            shares=_shares(settings),
            keeps_transcripts=transcripts,
        )
        await stack.enter_async_context(rooms)
        tools = McpEndpoint(rooms, load_offered(DEFAULT_GAME), partial(ToolCallLimiter, rates))
        app = Starlette(
            routes=_routes(),
            middleware=_middleware(tools, settings, rates),
            exception_handlers=dict.fromkeys(
                (ArenaError, HTTPException, Exception), _error_response
            ),
        )
        app.router.redirect_slashes = False  # behind a proxy the redirect would lose its https
        app.state.services = Services(settings, store, rooms, Accounts(store), roster, rates, games)
        # A server that keeps no games must not take up the tournaments of one that does.
        keeps = settings.database != IN_MEMORY
        folder = settings.arena_data if keeps else Path(stack.enter_context(TemporaryDirectory()))
        app.state.manager = TournamentManager(rooms, roster, folder / "tournaments", transcripts)
        await stack.enter_async_context(app.state.manager.open())
        app.state.reviews = await stack.enter_async_context(ReviewQueue(reviewer))
        if settings.keep_ended_days:
            deleters = rooms.delete_ended_before, app.state.manager.delete_ended_before
            await stack.enter_async_context(deleting_old(settings.keep_ended_days, *deleters))
        await stack.enter_async_context(tools.running())
        yield app


def _shares(settings: Settings) -> ShareLimits | None:
    limits = ShareLimits(settings.max_live_rooms, settings.bot_moves_per_second)
    return limits if settings.rate_limits else None


def _routes() -> list[BaseRoute]:
    return [
        *accounts.routes,
        *catalog.routes,
        *playing.routes,
        *watching.routes,
        *study.routes,
        *hosting.routes,
        *tournaments.routes,
        *pages.routes,
    ]


def _middleware(tools: McpEndpoint, settings: Settings, rates: RateLimits) -> list[Middleware]:
    layers = [
        Middleware(Guard, settings, rates),
        Middleware(McpDispatcher, tools),
        # For replays and records. A move's reply is not worth the time.
        Middleware(GZipMiddleware, minimum_size=16 * 1024, compresslevel=1),
        Middleware(Idempotency),
    ]
    if not settings.cors_origins:
        return layers
    other_sites = Middleware(
        CORSMiddleware,
        allow_origins=settings.cors_origins,
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["retry-after", "idempotent-replayed"],
    )
    return [other_sites, *layers]


async def _error_response(request: Request, error: Exception) -> Response:
    refused = _as_refusal(request, error)
    response = refusal(refused)
    if not request.scope["path"].startswith("/api/") and "html" in request.headers.get(
        "accept", ""
    ):
        response = pages.error_page(request, refused.message, response.status_code)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _as_refusal(request: Request, error: Exception) -> ActionError:
    if isinstance(error, ActionError):
        return error
    if isinstance(error, HTTPException):
        if error.status_code == 405:
            return ActionError("wrong_method", f"This address does not take {request.method}.")
        return ActionError("not_found", "There is nothing at this address.")
    if isinstance(error, GameError):  # it names the operator's files
        log.error("%s", error)
        return ActionError("not_allowed", "That game's files are broken. The log says how.")
    if isinstance(error, ArenaError):
        return bad_payload(str(error))
    return ActionError("server_error", "The server failed, and has logged how. Try again.")
