"""Makes a record, or its header and result, from a game."""

from collections.abc import Iterable, Sequence

from arena.engine.model.definition import Definition, Json
from arena.play.game import RULES_VERSION, Game
from arena.records.record import MARK, RECORD_FORMAT, Record
from arena.records.steps import Move, StepBuilder


def rules_of(game: Game) -> Json:
    """The part of a header that all games on one definition and one set of options share."""
    definition = game.definition.to_json()
    beyond = {key: part for key, part in game.reference().items() if definition.get(key) != part}
    return {"rules_version": RULES_VERSION, "options": game.options, "reference": beyond}


def header_of(name: str, seed: str, hash: str, definition: Json, rules: Json, start: Json) -> Json:
    return {
        "record": MARK,
        "format": RECORD_FORMAT,
        "name": name,
        "players": [player["name"] for player in start["players"]],
        "seed": seed,
        "seed_hash": hash,
        **rules,
        "definition": definition,
        "start": start,
    }


def header_for(game: Game, name: str, start: Json) -> Json:
    definition = game.definition.to_json()
    return header_of(name, game.seed, game.seed_hash, definition, rules_of(game), start)


def result_of(public: Json) -> Json:
    return {key: public.get(key) for key in ("version", "ending", "standings")}


def record_of(
    definition: Definition,
    players: Sequence[str],
    seed: int | str,
    options: Json | None,
    moves: Iterable[Move],
    name: str = "",
) -> Record:
    told = StepBuilder(Game(definition, players=list(players), seed=seed, options=options or {}))
    told.add(moves)
    header = header_for(told.game, name, told.start)
    return Record(header, told.steps, result_of(told.game.public()))
