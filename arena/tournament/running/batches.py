"""Spreads pieces of work over workers."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import anyio

from arena.players.errors import first_error
from arena.tournament.running.workers import Workers

T = TypeVar("T")


async def run_each(
    workers: Workers, pieces: Iterable[Callable[[], T]], on_result: Callable[[T], None]
) -> None:
    """Run the pieces in about their order, and pass on each result as it comes."""
    pending = iter(pieces)

    async def lane() -> None:
        for piece in pending:
            on_result(await workers.run(piece))

    try:
        async with anyio.create_task_group() as lanes:
            for _ in range(workers.slots):
                lanes.start_soon(lane)
    except ExceptionGroup as errors:
        raise first_error(errors) from None
