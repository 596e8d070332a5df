"""Many games, on one core or all. The result does not depend on how many."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import Synchronized
from typing import Any

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.loader.loading import load_game
from arena.play.game import Game
from arena.play.options import unattended_options
from arena.testing import check_invariants
from bots.loading import bot_class
from bots.simulator.one_game import play_out
from bots.simulator.totals import IN_GAMES, WIN_PARTS, Totals

REPORT_SECONDS = 0.2
YOUNG_OBJECTS = 50_000


@dataclass(frozen=True, slots=True)
class Batch:
    """A run of games to simulate.

    Game n has the seed "SEED/n", and seats the bots n places further round the table.
    """

    game: str
    bots: tuple[str, ...]
    games: int
    seed: str
    options: Json = field(default_factory=dict)
    check: bool = False


class BatchPlayer:
    """Plays a batch's games in one process. Making one raises any mistake in the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.definition = load_game(batch.game)
        self.kinds = [bot_class(name) for name in batch.bots]
        self.options = unattended_options(self.definition, batch.options)
        self.new_game(0)

    def new_game(self, number: int) -> tuple[Game, list[int]]:
        """Return game `number`, and each seat's place in the batch's bots."""
        size = len(self.kinds)
        order = [(seat - number) % size for seat in range(size)]
        names = [f"Bot {place + 1}" for place in order]
        return Game(self.definition, names, f"{self.batch.seed}/{number}", self.options), order

    def play(self, number: int, totals: Totals) -> None:
        """Play game `number` and add it to `totals`."""
        began = time.process_time()
        game, order = self.new_game(number)
        game.keeps_log = False
        try:
            result = play_out(
                game, [self.kinds[i] for i in order], _check if self.batch.check else None
            )
        except AssertionError as broken:
            where = f"Game {number} (seed {game.seed}), after action {game.version}"
            raise ArenaError(f"{where}: {broken}") from None
        ending = game.table.state.ending
        assert ending is not None
        seats = [i for i, seat in enumerate(game.seats) if ending.ranks[seat] == 1]
        totals.counts.update(result.counts)
        totals.games_with.update([name for name in IN_GAMES if name in result.counts])
        totals.lengths[game.round] += 1
        totals.endings[ending.reason] += 1
        for seat in seats:
            totals.wins[order[seat], seat] += WIN_PARTS // len(seats)
        if result.first_fault and totals.first_fault is None:
            totals.first_fault = (number, f"In game {number}, {result.first_fault}")
        totals.cpu_seconds += time.process_time() - began


def _check(game: Game, seat: str, action: Action) -> None:
    check_invariants(game)


def simulate(
    batch: Batch, jobs: int = 1, progress: Callable[[int], object] = lambda games: None
) -> Totals:
    """Play a batch in `jobs` processes, and call `progress` with the number of games finished.

    Ctrl-C ends it early, with the games that had finished.
    """
    player = BatchPlayer(batch)
    totals = Totals()
    jobs = min(jobs, batch.games)
    with suppress(KeyboardInterrupt), _rare_garbage_collection():
        if jobs > 1:
            _play_in_workers(batch, jobs, totals, progress)
            return totals
        for number in range(batch.games):
            player.play(number, totals)
            progress(number + 1)
    return totals


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Run the garbage collector seldom.

    A game's events are freed when it ends; the collector need not search them meanwhile.
    """
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*usual)


def _play_in_workers(
    batch: Batch, jobs: int, totals: Totals, progress: Callable[[int], object]
) -> None:
    context = multiprocessing.get_context()
    dealt = context.Value("q", 0)
    pipes: list[Connection] = []
    workers = []

    def gather() -> None:
        while pipes:
            for pipe in wait(pipes):
                assert isinstance(pipe, Connection)
                try:
                    report = pipe.recv()
                except EOFError:
                    pipes.remove(pipe)
                    continue
                if isinstance(report, str):
                    raise ArenaError(report)
                totals.add(report)
                progress(totals.games)

    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe(duplex=False)
            worker = context.Process(target=_work, args=(batch, dealt, theirs), daemon=True)
            worker.start()
            theirs.close()
            pipes.append(ours)
            workers.append(worker)
        gather()
    except KeyboardInterrupt:
        for worker in workers:
            worker.terminate()  # a worker answers with what it has finished
        gather()
        raise
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
    if totals.games < batch.games:
        raise ArenaError(
            "A worker process died. A bot may be ending it or using up memory: try --jobs 1."
        )


def _work(batch: Batch, dealt: "Synchronized[Any]", pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    totals = Totals()
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        player = BatchPlayer(batch)
        reported = time.monotonic()
        for number in _numbers(dealt, batch.games):
            player.play(number, totals)
            if time.monotonic() - reported > REPORT_SECONDS:
                finished, totals, reported = totals, Totals(), time.monotonic()
                pipe.send(finished)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    except ArenaError as mistake:
        pipe.send(str(mistake))
    except KeyboardInterrupt:
        pass
    pipe.send(totals)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _numbers(dealt: "Synchronized[Any]", games: int) -> Iterator[int]:
    while True:
        with dealt.get_lock():
            number = dealt.value
            dealt.value = number + 1
        if number >= games:
            return
        yield number


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
