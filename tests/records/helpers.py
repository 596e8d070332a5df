"""Makes the record of a game from its moves."""

from collections.abc import Iterable, Sequence

from arena.engine.model.definition import Definition, Json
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
