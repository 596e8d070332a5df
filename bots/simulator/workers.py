"""Shares a batch's games among the processes of a pool.

A task is a short stint, in which a worker takes game numbers from a shared counter. So a slow game
holds up no other, and quick ones do not each cost a round trip to the parent.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from functools import cached_property
from multiprocessing.sharedctypes import Synchronized
from typing import Protocol, cast

from arena.engine.errors import ArenaError
from arena.files.streams import print_traceback
from arena.garbage_collection import collect_seldom
from bots.simulator.totals import Totals

STINT_SECONDS = 0.2
WORKER_DIED = "A worker process died. The game's own code may be at fault: try --jobs 1."


class NumberedGames(Protocol):
    """Plays any game of a batch, given its number."""

    def play(self, number: int, totals: Totals) -> None: ...


def play_in_workers(
    prepare: Callable[[], NumberedGames],
    games: int,
    jobs: int,
    totals: Totals,
    progress: Callable[[int], object],
) -> None:
    """Play games 0 to `games - 1` and add them to `totals`. Each worker calls `prepare` once.

    On Ctrl-C, add the games that had finished and raise KeyboardInterrupt.
    """
    next_game = multiprocessing.Value("q", 0)
    others = set(multiprocessing.active_children())
    pool = futures.ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(prepare, games, next_game)
    )

    def workers() -> set[multiprocessing.process.BaseProcess]:
        return set(multiprocessing.active_children()) - others

    stints: set[futures.Future[Totals]] = set()
    try:
        _hold_signals(True)  # a worker inherits this, and so hears none until it is ready
        try:
            for _ in range(2 * jobs):  # one more for each worker, which then never waits for work
                stints.add(pool.submit(_play_stint))
        finally:
            _hold_signals(False)
        while stints:
            stint = futures.wait(stints, return_when=futures.FIRST_COMPLETED).done.pop()
            stints.remove(stint)
            finished = _result_of(stint)
            totals.add(finished)
            progress(totals.games)
            if finished.games:
                stints.add(pool.submit(_play_stint))
        pool.shutdown()  # workers that end by themselves write out what their bots printed
    except futures.BrokenExecutor:
        raise ArenaError(WORKER_DIED) from None
    except KeyboardInterrupt:
        locked = next_game.get_lock().acquire(timeout=1)  # its holder may have been killed
        next_game.get_obj().value = games
        if locked:
            next_game.get_lock().release()
        for worker in workers():
            with suppress(ProcessLookupError):
                os.kill(cast(int, worker.pid), signal.SIGINT)  # ends a stint, even in a hung bot
        for stint in stints:
            if stint.exception() is None:
                totals.add(stint.result())
        pool.shutdown()
        raise
    finally:
        for worker in workers():
            worker.kill()  # or the pool would wait for games whose results nobody wants
        pool.shutdown()
    if totals.games < games:
        raise ArenaError(WORKER_DIED)


def _hold_signals(hold: bool) -> None:
    if sys.platform != "win32":
        how = signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK
        signal.pthread_sigmask(how, {signal.SIGINT, signal.SIGTERM})


def _result_of(stint: futures.Future[Totals]) -> Totals:
    """Return a stint's games. An error that is not the user's mistake counts as a dead worker."""
    error = stint.exception()
    if error is None or isinstance(error, ArenaError | futures.BrokenExecutor):
        return stint.result()
    print_traceback("".join(traceback.format_exception(error.__cause__ or error)))
    raise ArenaError(WORKER_DIED)


class _WorkerState:
    """What a worker process keeps between its stints."""

    def __init__(
        self, prepare: Callable[[], NumberedGames], games: int, next_game: "Synchronized[int]"
    ) -> None:
        self._prepare = prepare
        self._games = games
        self._next_game = next_game

    @cached_property
    def player(self) -> NumberedGames:
        return self._prepare()

    def take_game(self) -> int | None:
        """Return the number of a game that no worker has taken, or None if there is none."""
        with self._next_game.get_lock():
            number = self._next_game.value
            self._next_game.value = number + 1
        return number if number < self._games else None


_worker: _WorkerState  # set in worker processes only


def _start_worker(
    prepare: Callable[[], NumberedGames], games: int, next_game: "Synchronized[int]"
) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # between stints it would break the pool
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a broken pool sends it, then waits for the end
    _hold_signals(False)
    collect_seldom()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = _WorkerState(prepare, games, next_game)


def _play_stint() -> Totals:
    """Play games for STINT_SECONDS, or until none is left or SIGINT comes, and return them."""
    totals = Totals()
    ends = time.monotonic() + STINT_SECONDS
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            while (number := _worker.take_game()) is not None:
                _worker.player.play(number, totals)
                if time.monotonic() > ends:
                    break
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    return totals


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
