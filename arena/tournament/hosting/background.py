"""Runs the slow work on a server's tournaments, such as scoring them, off the event loop."""

from collections.abc import Callable
from typing import TypeVar

import anyio
import anyio.to_thread
from anyio.lowlevel import RunVar

T = TypeVar("T")

_one_at_a_time = RunVar[anyio.CapacityLimiter]("one_at_a_time")


async def in_background(work: Callable[[], T]) -> T:
    """Run `work` in a thread, after all earlier work: each busy thread slows the event loop."""
    if (limiter := _one_at_a_time.get(None)) is None:
        _one_at_a_time.set(limiter := anyio.CapacityLimiter(1))
    return await anyio.to_thread.run_sync(work, limiter=limiter)
