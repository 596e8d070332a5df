"""Shares a batch's games among the workers of a Dask cluster."""

from collections.abc import Callable
from functools import partial

import anyio

from arena.engine.errors import ArenaError
from arena.players.errors import first_error
from arena.tournament.running.set_aside import GameSetAside
from arena.tournament.running.workers import Workers, open_workers
from bots.simulator.totals import Totals
from bots.simulator.workers import WORKER_DIED, NumberedGames

MOST_AT_ONCE = 50  # games in one task, for each of which a worker loads the game and the bots


async def play_on_cluster(
    prepare: Callable[[], NumberedGames],
    games: int,
    jobs: int | None,
    address: str,
    totals: Totals,
    progress: Callable[[int], object],
    notice: Callable[[str], None],
) -> None:
    """Play games 0 to `games - 1` and add them to `totals`, with `jobs` tasks out at once."""

    async def lane(workers: Workers) -> None:
        for first in firsts:
            numbers = range(first, min(first + size, games))
            try:
                totals.add(await workers.run(partial(_play, prepare, numbers)))
            except GameSetAside:
                raise ArenaError(WORKER_DIED) from None
            progress(totals.games)

    async with open_workers(jobs, address, notice) as workers:
        size = max(1, min(MOST_AT_ONCE, games // (4 * workers.slots)))
        firsts = iter(range(0, games, size))
        try:
            async with anyio.create_task_group() as lanes:
                for _ in range(workers.slots):
                    lanes.start_soon(lane, workers)
        except ExceptionGroup as errors:
            raise first_error(errors) from None


def _play(prepare: Callable[[], NumberedGames], numbers: range) -> Totals:
    player, totals = prepare(), Totals()
    for number in numbers:
        player.play(number, totals)
    return totals
