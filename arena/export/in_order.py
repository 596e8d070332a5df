"""Does one job for each game on all cores, and hands the results back in order."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, Callable
from contextlib import AbstractContextManager
from typing import TypeVar

import anyio.to_thread

from arena.engine.errors import ArenaError
from arena.tournament.running.set_aside import GameSetAside
from arena.tournament.running.workers import ProcessWorkers
from bots.simulator.batch import cores

T = TypeVar("T")
# Takes the number of games, and yields a function that is told how many are done.
ShowProgress = Callable[[int], AbstractContextManager[Callable[[int], None]]]

FEW_JOBS = 30  # fewer are done before other processes would have started
AHEAD = 3  # jobs for each process, so that a long game leaves no core idle


async def run_in_order(
    jobs: AsyncIterable[Callable[[], T]],
    count: int,
    take: Callable[[T], None],
    processes: int | None = None,
) -> None:
    """Run about `count` jobs, which must pickle, and pass each result to `take`.

    Only a few jobs and results are in memory at any time.
    """
    processes = processes or (1 if count < FEW_JOBS else cores())
    if processes == 1:
        async for job in jobs:
            take(await anyio.to_thread.run_sync(job))  # a job may run an event loop of its own
        return
    workers, running = ProcessWorkers(processes), deque[asyncio.Task[T]]()
    try:
        async for job in jobs:
            running.append(asyncio.create_task(workers.run(job)))
            if len(running) >= AHEAD * processes:
                take(await running.popleft())
        while running:
            take(await running.popleft())
    except GameSetAside:
        raise ArenaError("A worker process died twice. Try again with --jobs 1.") from None
    finally:
        for task in running:
            task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.gather(*running, return_exceptions=True)
