"""Many games, on one core or all. The result does not depend on how many."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TextIO

import anyio

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.garbage_collection import collect_seldom
from arena.loader.loading import load_game
from arena.play.bot import Bot, seat_seed
from arena.play.game import Game
from arena.play.options import unattended_options
from arena.play.rules_clock import rules_clock
from arena.records.positions import rollout_dice, with_fresh_dice
from arena.testing import check_invariants
from bots.isolated.file_bot import FileBot, close_idle_processes
from bots.loading import find_bot, revision_of
from bots.runtime.bot_player import UNCLOCKED_SECONDS
from bots.simulator.file_seat import SimulatedSeat
from bots.simulator.one_game import GameCounts, play_out
from bots.simulator.position import Position
from bots.simulator.totals import IN_GAMES, WIN_PARTS, Totals
from bots.simulator.workers import play_in_workers


@dataclass(frozen=True, slots=True)
class Batch:
    """A run of games to simulate.

    Game n has the seed "SEED/n", and seats the bots n places further round the table. From a
    `position` they keep their seats, and game n has the dice of a rollout's game n.
    """

    game: str
    bots: tuple[str, ...]
    games: int
    seed: str
    options: Json = field(default_factory=dict)
    check: bool = False
    decision_seconds: float = UNCLOCKED_SECONDS  # for bots' files; 0 is no limit
    keeps_stdout_clear: bool = False  # what bots and rules print goes to standard error
    position: Position | None = None  # in place of `game` and `options`


class BatchPlayer:
    """Plays a batch's games in one process. Making one raises any mistake in the batch."""

    def __init__(self, batch: Batch, bots: Sequence[type[Bot] | FileBot] = ()) -> None:
        """`bots` are the batch's, if another process has found them already."""
        self.batch = batch
        with self._printing():
            with rules_clock():
                self.start = batch.position.game() if batch.position else None
                self.definition = self.start.definition if self.start else load_game(batch.game)
                self.options = unattended_options(self.definition, batch.options)
            self.bots = bots or [find_bot(name) for name in batch.bots]
            with rules_clock():
                self.has_own_rules = self.new_game(0)[0].view("p1").has_own_rules

    def new_game(self, number: int) -> tuple[Game, list[int]]:
        """Return game `number`, and each seat's place in the batch's bots."""
        size = len(self.bots)
        if self.start:
            dice = rollout_dice(self.batch.seed, number)
            return with_fresh_dice(self.start, dice), list(range(size))
        order = [(seat - number) % size for seat in range(size)]
        names = [f"Bot {place + 1}" for place in order]
        return Game(self.definition, names, f"{self.batch.seed}/{number}", self.options), order

    def play(self, number: int, totals: Totals) -> None:
        """Play game `number` and add it to `totals`."""
        began = time.process_time()
        with self._printing(), ExitStack() as stack:
            with rules_clock() if self.has_own_rules else nullcontext():
                game, order = self.new_game(number)
            bots: list[type[Bot] | SimulatedSeat] = []
            for seat, bot in zip(game.seats, (self.bots[i] for i in order), strict=True):
                if isinstance(bot, FileBot):
                    seed, seconds = seat_seed(game.seed, seat), self.batch.decision_seconds
                    bots.append(stack.enter_context(closing(SimulatedSeat(bot, seed, seconds))))
                else:
                    bots.append(bot)
            apart = [bot for bot in bots if isinstance(bot, SimulatedSeat)]
            game.keeps_log = False
            try:
                with rules_clock(lambda: None if any(b.is_busy for b in apart) else game.version):
                    result = play_out(game, bots, _check if self.batch.check else None)
            except (AssertionError, ArenaError) as broken:
                where = f"Game {number} (seed {game.seed}), after action {game.version}"
                raise ArenaError(f"{where}: {broken}") from None
        result.counts["actions"] -= self.start.version if self.start else 0
        spent = time.process_time() - began + sum(bot.cpu_seconds for bot in apart)
        totals.add(_totals_of(number, game, order, result, spent))

    def _printing(self) -> redirect_stdout[TextIO]:
        return redirect_stdout(sys.stderr if self.batch.keeps_stdout_clear else sys.stdout)


def _totals_of(
    number: int, game: Game, order: list[int], result: GameCounts, cpu_seconds: float
) -> Totals:
    totals = Totals(result.counts, cpu_seconds=cpu_seconds)
    ending = game.table.state.ending
    assert ending is not None
    seats = [i for i, seat in enumerate(game.seats) if ending.ranks[seat] == 1]
    totals.games_with.update([name for name in IN_GAMES if name in result.counts])
    totals.lengths[game.round] += 1
    totals.endings[ending.reason] += 1
    for seat in seats:
        totals.wins[order[seat], seat] += WIN_PARTS // len(seats)
    if result.first_fault:
        totals.first_fault = (number, f"In game {number}, {result.first_fault}")
    for (at, kind), first in result.first_of_kind.items():
        whose = order[game.seats.index(at)], kind
        totals.faults[whose] = result.faults[at, kind]
        totals.first_of_kind[whose] = (number, f"In game {number}, {first}")
    return totals


def _check(game: Game, seat: str, action: Action) -> None:
    check_invariants(game)


def simulate(
    batch: Batch, jobs: int = 1, progress: Callable[[int], object] = lambda games: None
) -> Totals:
    """Play a batch in `jobs` processes, and call `progress` with the number of games finished.

    Ctrl-C ends it early, with the games that had finished.
    """
    player = BatchPlayer(batch)
    totals = Totals(revisions=[revision_of(bot) for bot in player.bots])
    jobs = min(jobs, batch.games)
    with suppress(KeyboardInterrupt):
        if jobs > 1:
            close_idle_processes()
            prepare = partial(BatchPlayer, batch, player.bots)
            with _rare_garbage_collection():
                play_in_workers(prepare, batch.games, jobs, totals, progress)
            return totals
        with many_games():
            for number in range(batch.games):
                player.play(number, totals)
                progress(number + 1)
    close_idle_processes()
    return totals


def simulate_on_cluster(
    batch: Batch,
    address: str,
    jobs: int | None,
    progress: Callable[[int], object],
    notice: Callable[[str], None],
) -> Totals:
    """Play a batch on the Dask cluster at that address, with the same result as `simulate`."""
    from bots.simulator.cluster import play_on_cluster  # it loads the tournaments' code

    player = BatchPlayer(batch)
    totals = Totals(revisions=[revision_of(bot) for bot in player.bots])
    close_idle_processes()
    prepare = partial(BatchPlayer, batch, player.bots)
    with suppress(KeyboardInterrupt):
        anyio.run(play_on_cluster, prepare, batch.games, jobs, address, totals, progress, notice)
    return totals


@contextmanager
def many_games() -> Iterator[None]:
    """Set this process up to play one game after another, as `simulate` does.

    The games share one clock: setting its timers for each takes 2% of a compiled game.
    """
    with _rare_garbage_collection(), rules_clock(lambda: None):
        yield


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Run the garbage collector seldom.

    A game's events are freed when it ends; the collector need not search them meanwhile.
    """
    usual = gc.get_threshold()
    gc.freeze()
    collect_seldom()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*usual)


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
