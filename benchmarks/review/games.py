"""Plays the benchmark's games, and keeps each piece of work so that a run can be resumed."""

from collections.abc import Callable, Mapping, Sequence
from multiprocessing import Pool
from pathlib import Path

from arena import Action, Bot, Game
from arena.engine.model.definition import Json
from arena.files.durable import JsonLinesFile
from arena.play.options import unattended_options
from arena.records.record import Record
from arena.records.steps import Move, StepBuilder
from arena.records.writing import record_from_steps
from benchmarks.matches import definition_of
from bots.simulator.one_game import play_out

NAMES = ("Ada", "Bo", "Cy", "Di")


def new_game(seed: str, game: str = "mortgage", rounds: int = 100) -> Game:
    definition = definition_of(game)
    return Game(definition, NAMES, seed, unattended_options(definition, {"round_limit": rounds}))


def moves_to_the_end(position: Game, bots: Sequence[type[Bot]]) -> list[Move]:
    """Return the moves that the bots make from a position, which is left as it is."""
    moves: list[Move] = []

    def note(game: Game, seat: str, action: Action) -> None:
        moves.append(Move(seat, action.type, game.last_action.payload))

    play_out(position.copy(), bots, note)
    return moves


def record_of(start: Game, moves: Sequence[Move]) -> Record:
    builder = StepBuilder(start.copy())
    builder.add(moves)
    return record_from_steps(builder, start.seed)


def results_of(tasks: Mapping[str, Callable[[], Json]], path: Path, jobs: int) -> list[Json]:
    """Return each task's result, in order. Only those that `path` does not hold yet are run."""
    file = JsonLinesFile(path)
    results = dict(file.read(tuple))
    left = [task for task in tasks.items() if task[0] not in results]
    with Pool(jobs) as pool:
        for name, result in pool.imap_unordered(_run, left):
            results[name] = result
            file.add([name, result])
    return [results[name] for name in tasks]


def _run(task: tuple[str, Callable[[], Json]]) -> tuple[str, Json]:
    return task[0], task[1]()
