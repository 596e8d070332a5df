"""Runs a server's process: its event loop, log, limits and signals."""

import asyncio
import logging
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Final, TypeVar

import anyio

from spectator.runtime.garbage_collection import short_collections
from spectator.runtime.signals import stopping_with

T = TypeVar("T")

# How long a busy thread may keep the interpreter from the event loop. A call has to get it back
# dozens of times, which at Python's own 5 ms adds up to more than a tenth of a second.
SWITCH_SECONDS: Final = 0.0005
_SECRET: Final = re.compile(r"\b(mb[a-z]+_)[\w-]{8,}")


@contextmanager
def catching_signals(stop: Callable[[], object]) -> Iterator[None]:
    """Make Ctrl-C and SIGTERM call `stop` on the running loop, while the block runs."""
    loop = asyncio.get_running_loop()
    with stopping_with(lambda: loop.call_soon_threadsafe(stop)):
        yield


async def until_set(stop: asyncio.Event, work: Callable[[], Awaitable[T]]) -> T | None:
    """Return what `work` returns, or None if `stop` was set and so cancelled it."""

    async def cancel_on_stop() -> None:
        await stop.wait()
        scope.cancel()

    with anyio.CancelScope() as scope:
        watcher = asyncio.create_task(cancel_on_stop())
        try:
            return await work()
        finally:
            watcher.cancel()
    return None


def run_until_signalled(main: Callable[[], Awaitable[T]], use_uvloop: bool = False) -> T:
    """Run an event loop. A signal that `main` does not catch cancels it, as KeyboardInterrupt."""

    async def cancellable() -> list[T]:
        with anyio.CancelScope() as scope, catching_signals(scope.cancel):
            return [await main()]
        return []

    if results := anyio.run(cancellable, backend_options={"use_uvloop": use_uvloop}):
        return results[0]
    raise KeyboardInterrupt


class _RedactingFormatter(logging.Formatter):
    """Cuts keys and tokens from the log, where a library may quote a request that it refused.

    An entry's later lines are indented, so that nothing quoted can pass for an entry.
    """

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1...", "\n    ".join(super().format(record).splitlines()))


def run(main: Callable[[], Awaitable[T]]) -> T:
    """Run a command that serves: on uvloop where there is one, logging only trouble."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    _allow_many_sockets()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with short_collections():
            return run_until_signalled(main, use_uvloop=bool(find_spec("uvloop")))
    except BaseExceptionGroup as group:
        cause: BaseException = group
        while isinstance(cause, BaseExceptionGroup) and len(cause.exceptions) == 1:
            cause = cause.exceptions[0]
        raise cause from None


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
