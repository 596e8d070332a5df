"""Keeps the files of results up to date while games are played."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import anyio.to_thread

from arena.files.durable import WriteError
from arena.players.errors import first_error
from arena.tournament.storage.folder import TournamentFolder

log = logging.getLogger(__name__)

# After a rewrite there is a rest this many times as long, so a large folder's cost stays small.
REST_FACTOR = 20
LEAST_REST_SECONDS = 1.0


@asynccontextmanager
async def rewriting_results(folder: TournamentFolder) -> AsyncIterator[None]:
    """Rewrite the files now and after finished games. The caller writes them at the end.

    If the block raises, they are written here, as those of a stopped run.
    """
    try:
        async with anyio.create_task_group() as tasks:
            if not folder.is_complete:
                tasks.start_soon(_rewrite_after_games, folder)
            yield
            tasks.cancel_scope.cancel()
    except ExceptionGroup as errors:
        await anyio.to_thread.run_sync(_write, folder, False)
        raise first_error(errors) from None


async def _rewrite_after_games(folder: TournamentFolder) -> None:
    try:
        while True:
            finished = anyio.Event()
            folder.on_add = finished.set
            seconds = await anyio.to_thread.run_sync(_write, folder, True)
            await anyio.sleep(max(LEAST_REST_SECONDS, REST_FACTOR * seconds))
            await finished.wait()
    finally:
        folder.on_add = lambda: None


def _write(folder: TournamentFolder, running: bool) -> float:
    """Write the files, and return the processor time that it took."""
    from arena.tournament.results.exports import export  # Loads scipy, so not in the event loop.

    began = time.thread_time()
    try:
        export(folder, running=running)
    except WriteError as error:  # No reason to stop: on Windows a spreadsheet may hold games.csv.
        log.warning("The results are not up to date. %s", error)
    return time.thread_time() - began
