"""Plays several moves of one seat in order, and stops where the seat should look again."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from arena.engine import referee
from arena.engine.errors import ActionError, quoted
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.pending import Decision
from arena.engine.registry.actions import Action
from arena.engine.table import Table

MAX_THEN: Final = 8
END_OF_LIST: Final = "end_of_list"
REFUSAL: Final = "refusal"
CHANCE: Final = "roll_or_card"
ANOTHER_SEAT: Final = "another_seat"

# An entry that cannot be read is its refusal, which is raised only when its turn comes.
Entry = Action | ActionError


class Progress(NamedTuple):
    """How far a list of moves got."""

    done: int  # the first move included
    stopped_because: str
    refusal: ActionError | None = None

    def to_json(self) -> Json:
        return {"done": self.done, "stopped_because": self.stopped_because}


def play_in_order(
    table: Table, seat: str, moves: Sequence[Entry], play: Callable[[Action], Table]
) -> Progress:
    """Make each move by `play`, which returns the table after it.

    A refusal of the first move is raised. That of a later one is returned, and names its entry.
    """
    for done, move in enumerate(moves):
        more = done + 1 < len(moves)
        before = (_chance_used(table), _owed_by_others(table, seat)) if more else None
        try:
            if isinstance(move, ActionError):
                raise move
            table = play(move)
        except NeedsChanceError:  # in a preview
            return Progress(done + 1, CHANCE if more else END_OF_LIST)
        except ActionError as error:
            if not done:
                raise
            return Progress(done, REFUSAL, _in_entry(error, done, move))
        if before and (reason := _reason_to_stop(table, seat, *before)):
            return Progress(done + 1, reason)
    return Progress(len(moves), END_OF_LIST)


def _chance_used(table: Table) -> int:
    """Return a count that goes up with each roll and card, scripted ones included."""
    return sum(table.chance.counts.values()) - sum(map(len, table.chance.script.values()))


def _owed_by_others(table: Table, seat: str) -> set[Decision]:
    return {decision for decision in referee.open_decisions(table) if decision.seat != seat}


def _reason_to_stop(table: Table, seat: str, chance: int, owed: set[Decision]) -> str:
    if table.state.ending is not None:
        return "game_ended"
    if table.state.seats[seat].out or seat in table.state.resigning:
        return "you_are_bankrupt"
    if _chance_used(table) != chance:
        return CHANCE
    return "" if _owed_by_others(table, seat) <= owed else ANOTHER_SEAT


def _in_entry(error: ActionError, entry: int, move: Entry) -> ActionError:
    named = f", {quoted(move.type)}," if isinstance(move, Action) else ""
    message = f"Entry {entry} of then{named} is refused. {error.message}"
    refusal = ActionError(error.code, message, error.details, error.field)
    refusal.short, refusal.advice = error.short, error.advice
    refusal.progress = {"entry": entry} | Progress(entry, REFUSAL).to_json()
    return refusal
