"""The difference between two public states: a list of [path, value] to set and [path] to delete."""

from collections.abc import Iterable
from typing import Any

from arena.engine.model.definition import Json
from arena.files.bounded import MAX_DEPTH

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
    copies: dict[int, Any] = {}  # by id, so that a part is copied once however often it changes

    def own(part: Any) -> Any:
        if id(part) not in copies:
            part = part.copy()
            copies[id(part)] = part
        return part

    for path, *value in changes:
        if len(path) > MAX_DEPTH:
            raise ValueError("The path of a change is too long.")
        part = state = own(state)
        for key in path[:-1]:
            part[key] = own(part[key])
            part = part[key]
        if value:
            part[path[-1]] = value[0]
        else:
            del part[path[-1]]
    return state
