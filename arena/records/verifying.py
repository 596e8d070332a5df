"""Plays a record again from its seed and reports the first difference."""

from dataclasses import dataclass
from typing import Any, Literal

import orjson

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.registry.actions import HOST
from arena.files.bounded import SHAPE_ERRORS
from arena.play.game import RULES_VERSION, Game, definition_from_json
from arena.records.changes import apply_changes
from arena.records.record import Record
from arena.records.required_fields import REQUIRED_FIELDS, FieldPath
from arena.records.steps import StepBuilder, encode, events_of, move_of
from arena.records.writing import result_of

# Objects whose keys are data (seats, tickers, the parts of an offer), to which no field is added.
_MAPS = ("stock", "drawn", "actions", "items", "shares", "backing", "levels", "give", "get")


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a record follows from its seed, and a sentence that says so or says why not."""

    outcome: Literal["verified", "differs", "other_rules"]
    message: str

    @property
    def exit_code(self) -> int:
        return ("verified", "differs", "other_rules").index(self.outcome)


def verify(record: Record) -> Verdict:
    """Play a record again, and compare every step with what it holds."""
    header = record.header
    if header["rules_version"] != RULES_VERSION:
        return _other_rules(f"version {header['rules_version']!r}, not {RULES_VERSION!r}")
    try:
        definition = definition_from_json(header["definition"])
        if missing := [plugin.name for plugin in definition.plugins if plugin.register is None]:
            return _other_rules(f"{missing[0]!r} is not installed here")
        game = Game(definition, header["players"], header["seed"], header["options"])
    except (ArenaError, *SHAPE_ERRORS) as error:
        return Verdict("differs", f"The header does not describe a game: {error!r}")
    if difference := _first_difference(record, StepBuilder(game)):
        return Verdict("differs", difference)
    return Verdict("verified", f"All {len(record.steps):,} steps follow from the seed.")


def _other_rules(why: str) -> Verdict:
    return Verdict("other_rules", f"This game was played under other rules: {why}.")


class _Comparer:
    """Compares what a record holds with a replay, which may have fields that were added since.

    A field counts as added only if it is not required and the record has not held it so far.
    Leaving out any other is a difference, and so is leaving out an entry of a map.
    """

    def __init__(self) -> None:
        self._held = set(REQUIRED_FIELDS)

    def same(self, recorded: object, replayed: object) -> bool:
        lacking: set[FieldPath] = set()
        replayed = orjson.loads(encode(replayed))  # as it would be read from a file
        return self._same(recorded, replayed, (), lacking) and lacking.isdisjoint(self._held)

    def _same(self, old: Any, new: Any, path: FieldPath, lacking: set[FieldPath]) -> bool:
        if isinstance(old, list) and isinstance(new, list):
            pairs = zip(old, new, strict=False)
            return len(old) == len(new) and all(self._same(*pair, path, lacking) for pair in pairs)
        is_data = path and (path[-1] in _MAPS or path[:-1] == ("modules",))
        if is_data or not (isinstance(old, dict) and isinstance(new, dict)):
            return bool(old == new)
        if path == ("deeds",):  # a map whose entries have fields
            inner = (*path, "*")
            return old.keys() == new.keys() and all(
                self._same(old[key], new[key], inner, lacking) for key in old
            )
        self._held.update((*path, key) for key in old)
        lacking.update((*path, key) for key in new.keys() - old.keys())
        return all(
            key in new and self._same(old[key], new[key], (*path, key), lacking) for key in old
        )


def _by_type(step: Json) -> Json:
    """Return a step's events, each under its type, without sentences: those may be reworded."""
    return {"events": [{event["type"]: event} for event in events_of(step)]}


def _first_difference(record: Record, replay: StepBuilder) -> str | None:
    if replay.game.seed_hash != record.header["seed_hash"]:
        return "The seed does not match the hash that was published at the start."
    state: Json = record.header["start"]
    same = _Comparer().same
    if not same(state, replay.start):
        return "The starting position is not the one that the header sets up."
    for number, step in enumerate(record.steps, 1):
        if step["version"] != number:
            return f"Step {number} is missing or out of order."
        if (step["seat"] == HOST) != (step["by"] == "host") and step["by"] != "clock":
            return f"Step {number} cannot have been made by {step['by']}."
        try:
            replay.add([move_of(step)])
            state, events = apply_changes(state, step["changes"]), _by_type(step)
        except ArenaError as error:
            return f"Step {number} is refused: {error}"
        except SHAPE_ERRORS:
            return f"Step {number} has changes that do not fit the state before it."
        if not same(events, _by_type(replay.steps.pop())):
            return f"Step {number} has other events when played again."
        if not same(state, replay.public):
            return f"Step {number} leads to another state when played again."
    if not replay.game.over:
        return "The record stops before the game has ended."
    if not same(record.result, result_of(replay.public)):
        return "The result is not the one that the steps lead to."
    return None
