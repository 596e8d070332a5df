"""Binds a server's port, serves the app on it with uvicorn, and stops promptly."""

import asyncio
import errno
import logging
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Final, TypeVar

import anyio
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from arena.engine.errors import ArenaError
from spectator.runtime.process import catching_signals, until_set
from spectator.settings import Settings

T = TypeVar("T")

GRACE_SECONDS: Final = 0.5
UNREAD_SECONDS: Final = 30
MAX_HEADER_BYTES: Final = 64 * 1024


class _BoundedHeaders(HttpToolsProtocol):
    """Refuses long headers, which uvicorn's fast parser would keep in memory without limit."""

    _held = 0

    def data_received(self, data: bytes) -> None:
        self._held += len(data)
        super().data_received(data)
        if self._held > MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response(f"Headers may hold at most {MAX_HEADER_BYTES // 1024} KB.")

    def on_headers_complete(self) -> None:
        self._held = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)


class _Uvicorn(uvicorn.Server):
    """uvicorn's server, fitted to run inside another program's event loop."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.listening: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.listening.set_result(None)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the Listener: uvicorn's handler would end every server's streams."""
        yield


class Listener:
    """A bound port, and the request to stop that Ctrl-C or SIGTERM makes."""

    def __init__(self, settings: Settings, any_port: bool = False) -> None:
        """Bind the port. With `any_port`, one that is taken gives way to a free one."""
        self._settings = settings
        self._stop = asyncio.Event()
        self._socket = _bind(settings.arena_host, settings.arena_port, any_port)
        host, self.port = self._socket.getsockname()[:2]
        self.is_open_to_all = host in ("0.0.0.0", "::")
        host = "127.0.0.1" if self.is_open_to_all else host
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def close(self) -> None:
        self._socket.close()

    def stop(self) -> None:
        self._stop.set()

    async def stopped(self) -> None:
        """Wait for a request to stop."""
        await self._stop.wait()

    async def until_stopped(self, work: Callable[[], Awaitable[T]]) -> T | None:
        """Return what `work` returns, or None if a request to stop cancelled it."""
        return await until_set(self._stop, work)

    @asynccontextmanager
    async def serve(
        self, app: ASGIApp, release: Callable[[], object] = lambda: None
    ) -> AsyncIterator[None]:
        """Serve the app while the block runs.

        `release` must end the requests that are held open, which uvicorn would wait for.
        """
        server = _Uvicorn(
            uvicorn.Config(
                app,
                lifespan="off",
                http=_BoundedHeaders,
                ws="none",
                log_config=None,
                access_log=False,  # paths hold watch links and one-time links
                server_header=False,
                forwarded_allow_ips=self._settings.forwarded_allow_ips,
                timeout_keep_alive=75,  # longer than a client's, so that the client closes first
            )
        )
        with catching_signals(self.stop):
            running = asyncio.create_task(server.serve([self._socket]))
            try:
                await asyncio.wait([server.listening, running], return_when=asyncio.FIRST_COMPLETED)
                if running.done():
                    running.result()  # raises whatever kept it from starting
                yield
            finally:
                with anyio.CancelScope(shield=True):
                    server.should_exit = True
                    release()
                    await asyncio.wait([running], timeout=GRACE_SECONDS)
                    for connection in list(server.server_state.connections):
                        connection.transport.abort()
                    if not (await asyncio.wait([running], timeout=GRACE_SECONDS))[0]:
                        logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
                        for request in server.server_state.tasks:
                            request.cancel()
                    await running


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """Keep out of the log the traceback of each request that stopping has cut short."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def _bind(host: str, port: int, any_port: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::"
    try:
        bound = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) != errno.EADDRINUSE:
            raise ArenaError(
                f"Cannot listen on {host} port {port}: {error}. Check --host and --port."
            ) from None
        if any_port:
            return _bind(host, 0, any_port=False)
        raise ArenaError(f"Port {port} is in use. Choose another with --port.") from None
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # A connection whose peer never reads would otherwise outlive its closing for ever.
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return bound
