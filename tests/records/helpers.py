"""Makes the record of a game from its moves."""

from collections.abc import Iterable, Sequence

from arena.engine.model.definition import Definition, Json
from arena.loader.loading import load_game
from arena.play.game import Game
from arena.records.record import Record
from arena.records.steps import Move, StepBuilder
from arena.records.writing import record_from_steps


def record_of(
    definition: Definition,
    players: Sequence[str],
    seed: int | str,
    options: Json | None,
    moves: Iterable[Move],
    name: str = "",
) -> Record:
    """Play the moves from the seed, and return the game's record."""
    builder = StepBuilder(Game(definition, players=list(players), seed=seed, options=options or {}))
    builder.add(moves)
    return record_from_steps(builder, name)


def short_record() -> Record:
    """Return the record of two rounds of Classic, in which every decision takes its default."""
    builder = StepBuilder(Game(load_game("classic"), ["Ann", "Bo"], 1, {"round_limit": 2}))
    while seats := builder.game.to_act():
        action = builder.game.default_action(seats[0])
        builder.add([Move(seats[0], action.type, action.payload)])
    return record_from_steps(builder, "Short")
