"""Compares what a record holds with the same game played again."""

from typing import Any

import orjson

from arena.engine.model.definition import Json
from arena.records.required_fields import REQUIRED_FIELDS, FieldPath
from arena.records.steps import encode, events_of

# Objects whose keys are data (seats, tickers, the parts of an offer), to which no field is added.
_MAPS = ("stock", "drawn", "actions", "items", "shares", "backing", "levels", "give", "get")


class Comparer:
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

    def same_events(self, step: Json, replayed: list[Json]) -> bool:
        """Compare a step's events with the engine's, without sentences: those may be reworded."""
        return self.same(_by_type(events_of(step)), _by_type(replayed))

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


def _by_type(events: list[Json]) -> Json:
    return {"events": [{event["type"]: event} for event in events]}
