"""Many games, on one core or all. The result does not depend on how many."""

import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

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
from bots.simulator.workers import YOUNG_OBJECTS, play_in_workers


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
            play_in_workers(partial(BatchPlayer, batch), batch.games, jobs, totals, progress)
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


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
