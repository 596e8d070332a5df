"""What the routes work with, and the server's own addresses."""

import asyncio
from dataclasses import dataclass, field

from starlette.requests import Request

from arena.accounts.sign_in import Accounts
from arena.engine.model.definition import Json
from arena.players.roster import Roster
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.store.database import Store
from arena.tools.catalog import MCP_PATH
from spectator.http.rate_limits import RateLimits
from spectator.settings import Settings


@dataclass(slots=True)
class Services:
    """What all the routes of one app share."""

    settings: Settings
    store: Store
    rooms: Rooms
    accounts: Accounts
    roster: Roster
    rates: RateLimits
    games: list[Json]
    opening_stream: asyncio.Lock = field(default_factory=asyncio.Lock)
    open_streams: int = 0
    open_long_answers: int = 0


def services(request: Request) -> Services:
    found: Services = request.app.state.services
    return found


async def room_of(request: Request) -> Room:
    """Return the room that the path names, or raise ActionError."""
    return await services(request).rooms.get(request.path_params["room"])


def base_url(request: Request) -> str:
    """Return the server's address for links: PUBLIC_URL, or else the one that was called."""
    return services(request).settings.public_url or str(request.base_url).rstrip("/")


def mcp_url(request: Request) -> str:
    return base_url(request) + MCP_PATH


def join_url(request: Request, room: Room) -> str:
    return f"{base_url(request)}/join/{room.code}"


def watch_url(request: Request, room: Room) -> str:
    return f"{base_url(request)}/rooms/{room.id}"
