"""A running server, for the commands that need one and for tests."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from starlette.applications import Starlette

from arena.accounts.caller import Caller
from arena.players.roster import Roster
from arena.tools.catalog import MCP_PATH
from spectator.app import open_app
from spectator.http.services import Services
from spectator.runtime.listener import Listener
from spectator.runtime.process import run
from spectator.runtime.review_queue import Reviewer, ReviewQueue
from spectator.settings import Settings

__all__ = ["Server", "run", "serving"]


class Server:
    """A server that is listening: its addresses, rooms and accounts, and the way to stop it."""

    def __init__(self, listener: Listener, app: Starlette) -> None:
        services: Services = app.state.services
        self.app = app
        self.rooms = services.rooms
        self.accounts = services.accounts
        self.reviews: ReviewQueue = app.state.reviews
        self.listener = listener
        self.local_url = listener.url
        self.url = services.settings.public_url or listener.url
        self.mcp_url = self.url + MCP_PATH
        self.stop = listener.stop
        self.stopped = listener.stopped
        self.until_stopped = listener.until_stopped

    async def local_host(self) -> Caller:
        """Return whoever runs the command, as a caller who can host rooms."""
        account = await self.accounts.local_host()
        return Caller(account.id, account.username)

    async def host_link(self, path: str) -> str:
        """Return a link that signs the local host in, once, and leads on to `path`."""
        token = await self.accounts.one_time_token(await self.accounts.local_host())
        return f"{self.url}/host/{token}?next={path}"


@asynccontextmanager
async def serving(
    settings: Settings, roster: Roster, any_port: bool = False, reviewer: Reviewer | None = None
) -> AsyncIterator[Server]:
    """Serve while the block runs. Ctrl-C and SIGTERM only end `stopped` and `until_stopped`."""
    with closing(Listener(settings, any_port)) as listener:
        async with open_app(settings, roster, reviewer) as app:
            server = Server(listener, app)
            async with listener.serve(app, release=server.rooms.wake_all):
                yield server
