"""The difference between two public states: a list of [path, value] to set and [path] to delete."""

from collections.abc import Iterable
from typing import Any

from arena.engine.model.definition import Json

Change = list[Any]
_MISSING = object()


def changes_between(old: Json, new: Json) -> list[Change]:
    """Return the changes that turn `old` into `new`."""
    found: list[Change] = []
    _compare(old, new, [], found)
    return found


def _compare(old: Any, new: Any, path: list[Any], found: list[Change]) -> None:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            was = old.get(key, _MISSING)
            if was != value:
                _compare(was, value, [*path, key], found)
        if not old.keys() <= new.keys():
            found += [[[*path, key]] for key in old if key not in new]
    elif isinstance(old, list) and isinstance(new, list) and _same_rows(old, new):
        for index, value in enumerate(new):
            if old[index] != value:
                _compare(old[index], value, [*path, index], found)
    else:
        found.append([path, new])


def _same_rows(old: list[Any], new: list[Any]) -> bool:
    return len(old) == len(new) > 0 and isinstance(new[0], dict)


def apply_changes(state: Json, changes: Iterable[Change]) -> Json:
    """Return the state after the changes. It shares what did not change, and alters neither."""
    for path, *value in changes:
        state = _with(state, path, value)
    return state


def _with(part: Any, path: list[Any], value: list[Any]) -> Any:
    part, key = part.copy(), path[0]
    if len(path) > 1:
        part[key] = _with(part[key], path[1:], value)
    elif value:
        part[key] = value[0]
    else:
        del part[key]
    return part
