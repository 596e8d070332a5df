"""Deletes the games and tournaments that ended longer ago than the operator keeps them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Final

from arena.store.errors import StorageError

log = logging.getLogger(__name__)

DAY: Final = 24 * 3600
EVERY_SECONDS: Final = 3600


@asynccontextmanager
async def deleting_old(
    days: float, *deleters: Callable[[float], Awaitable[None]]
) -> AsyncIterator[None]:
    """Call each deleter with the time `days` ago, at once and then hourly while the block runs."""

    async def repeat() -> None:
        while True:
            for delete_ended_before in deleters:
                try:
                    await delete_ended_before(time.time() - days * DAY)
                except StorageError:
                    pass  # the store has logged it
                except Exception:
                    log.exception("Deleting old games failed")
            await asyncio.sleep(EVERY_SECONDS)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
