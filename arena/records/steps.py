"""Moves, and the steps that tell what each one did."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.records.changes import changes_between


class Move(NamedTuple):
    """An action as it was made: for which seat, by whom, and when."""

    seat: str
    type: str
    payload: Any = None
    by: str = "player"  # or "stand_in", "orders", "clock", "host"
    note: str | None = None
    time: float | None = None


def encode(value: object) -> bytes:
    """Serialise a value as compact JSON."""
    return orjson.dumps(value, _as_list, orjson.OPT_NON_STR_KEYS)


def _as_list(value: object) -> list[object]:
    if isinstance(value, tuple):  # orjson takes plain tuples, but not named ones
        return list(value)
    raise TypeError(f"{type(value).__name__} is not JSON")


def make_step(game: Game, move: Move, events: list[Json], before: Json, after: Json) -> Json:
    """Return the step for the move that `game` has just applied, between two public states."""
    action, shown = game.last_action, game.last_action_public
    step = {
        "version": game.version,
        "seat": move.seat,
        "by": move.by,
        "type": action.type,
        "payload": action.payload,
        "events": [_described(game, event) for event in events],
        "changes": changes_between(before, after),
        "time": move.time,
    }
    if shown.payload != action.payload:
        step["public_payload"] = shown.payload
    if move.note:
        step["note"] = move.note
    return step


def _described(game: Game, event: Json) -> Json:
    words = {"words": event["text"]} if "text" in event else {}
    return {**event, **words, "text": game.describe(event)}


def events_of(step: Json) -> list[Json]:
    """Return a step's events as the engine made them, without their sentences."""
    return [
        {"text" if key == "words" else key: value for key, value in event.items() if key != "text"}
        for event in step["events"]
    ]


def move_of(step: Json) -> Move:
    """Return the move that a step records."""
    return Move(
        step["seat"], step["type"], step["payload"], step["by"], step.get("note"), step.get("time")
    )


def public_part(step: Json, with_note: bool) -> Json:
    """Return a step without its secret payload, and without its note unless asked."""
    shown = dict(step)
    if "public_payload" in shown:
        shown["payload"] = shown.pop("public_payload")
    if not with_note:
        shown.pop("note", None)
    return shown


class StepBuilder:
    """Makes the steps for bare moves, by playing them on a game of its own."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.start = self.public = game.public()
        self.steps: list[Json] = []

    def add(self, moves: Iterable[Move]) -> None:
        """Play the moves, and append their steps to `steps`."""
        for move in moves:
            self.add_played(move, self.game.apply(move.seat, move.type, move.payload))

    def add_played(self, move: Move, events: list[Json]) -> None:
        """Append the step for a move that has just been applied to `game`."""
        before, self.public = self.public, self.game.public()
        self.steps.append(make_step(self.game, move, events, before, self.public))
