"""The position that `arena simulate --from` plays on from."""

from dataclasses import dataclass

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.saving import load_table
from arena.play.game import Game, definition_from_json, playable_rules
from arena.play.options import UNATTENDED_ROUNDS, resolve_options
from arena.records.record import Record


@dataclass(frozen=True, slots=True)
class Position:
    """A game at one move, with no secret, as JSON that a worker can be sent."""

    definition: Json
    options: Json
    public: Json

    @property
    def players(self) -> list[Json]:
        return list(self.public["players"])

    def game(self) -> Game:
        """Return the game there. It cannot roll until it is given dice."""
        rules = playable_rules(definition_from_json(self.definition), self.options)
        return Game.at(load_table(rules, self.public, secrets=None))


def position_in(record: Record, version: int, options: Json) -> Position:
    """Return a record's position at a version, with `options` changed. Raises ArenaError."""
    last = len(record.steps)
    if not 0 <= version <= last:
        raise ArenaError(f"This game has no move {version}. Choose from 0 to {last - 1}.")
    game = record.game_at(version)
    if game.over:
        raise ArenaError(f"The game is over at move {version}. Choose from 0 to {version - 1}.")
    if others := [name for name in options if name != "round_limit"]:
        raise ArenaError(
            f"--set {others[0]} cannot go with --from, as a position keeps its rules. "
            "Only round_limit and decision_seconds can be set."
        )
    limit = game.options["round_limit"] or game.round + UNATTENDED_ROUNDS
    wanted = resolve_options(game.definition, game.options | {"round_limit": limit} | options)
    if 0 < wanted["round_limit"] < game.round:
        raise ArenaError(
            f"Move {version} is in round {game.round}. Set round_limit to that or more."
        )
    return Position(game.definition.to_json(), wanted, game.public())
