"""Makes a record, or its header and result, from a game."""

from arena.engine.model.definition import Json
from arena.play.game import RULES_VERSION, Game
from arena.records.record import MARK, PLAIN_FORMAT, RECORD_FORMAT, Record
from arena.records.steps import StepBuilder


def rules_of(game: Game) -> Json:
    """Return the part of a header that all games with one definition and options share."""
    definition = game.definition.to_json()
    beyond = {key: part for key, part in game.reference().items() if definition.get(key) != part}
    return {"rules_version": RULES_VERSION, "options": game.options, "reference": beyond}


def build_header(
    name: str, seed: str, hash: str, definition: Json, rules: Json, start: Json
) -> Json:
    """Put a record's header together from its parts, as a stored room keeps them."""
    return {
        "record": MARK,
        "format": PLAIN_FORMAT,
        "name": name,
        "players": [player["name"] for player in start["players"]],
        "seed": seed,
        "seed_hash": hash,
        **rules,
        "definition": definition,
        "start": start,
    }


def header_of_game(game: Game, name: str, start: Json) -> Json:
    """Return the header for a game whose first public state was `start`."""
    definition = game.definition.to_json()
    return build_header(name, game.seed, game.seed_hash, definition, rules_of(game), start)


def begun_at(header: Json, origin: Json) -> Json:
    """Return a header marked as that of a game that began at its `start`, taken from `origin`."""
    return header | {"format": RECORD_FORMAT, "from": origin}


def result_of(public: Json) -> Json:
    """Return a record's result, from the last public state."""
    return {key: public.get(key) for key in ("version", "ending", "standings")}


def record_from_steps(builder: StepBuilder, name: str) -> Record:
    """Return the record of the moves that a builder has taken in since the game's start."""
    header = header_of_game(builder.game, name, builder.start)
    return Record(header, builder.steps, result_of(builder.game.public()))
