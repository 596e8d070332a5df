"""Plays a record again from its seed and reports the first difference."""

from dataclasses import dataclass
from typing import Literal

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.registry.actions import HOST
from arena.files.bounded import SHAPE_ERRORS
from arena.records.changes import apply_changes
from arena.records.comparing import Comparer
from arena.records.errors import OtherRulesError, RecordError
from arena.records.positions import first_game
from arena.records.record import Record
from arena.records.steps import StepBuilder, events_of, move_of
from arena.records.writing import result_of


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
    try:
        game = first_game(record.header)
    except OtherRulesError as error:
        return Verdict("other_rules", str(error))
    except RecordError as error:
        return Verdict("differs", str(error))
    if difference := _first_difference(record, StepBuilder(game)):
        return Verdict("differs", difference)
    source = "the seed and the position it began at" if "from" in record.header else "the seed"
    return Verdict("verified", f"All {len(record.steps):,} steps follow from {source}.")


def _first_difference(record: Record, replay: StepBuilder) -> str | None:
    if replay.game.seed_hash != record.header["seed_hash"]:
        return "The seed does not match the hash that was published at the start."
    state: Json = record.header["start"]
    comparer = Comparer()
    same = comparer.same
    if not same(state, replay.start):
        return "The starting position is not the one that the header sets up."
    for number, step in enumerate(record.steps, 1):
        if step["version"] != number:
            return f"Step {number} is missing or out of order."
        if (step["seat"] == HOST) != (step["by"] == "host") and step["by"] != "clock":
            return f"Step {number} cannot have been made by {step['by']}."
        try:
            replay.add([move_of(step)])
            state = apply_changes(state, step["changes"])
            same_events = comparer.same_events(step, events_of(replay.steps.pop()))
        except ArenaError as error:
            return f"Step {number} is refused: {error}"
        except SHAPE_ERRORS:
            return f"Step {number} has changes that do not fit the state before it."
        if not same_events:
            return f"Step {number} has other events when played again."
        if not same(state, replay.public):
            return f"Step {number} leads to another state when played again."
    if not replay.game.over:
        return "The record stops before the game has ended."
    if not same(record.result, result_of(replay.public)):
        return "The result is not the one that the steps lead to."
    return None
