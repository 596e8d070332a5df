"""Undoes what clients do to a call on its way from the model: prefixes, wrappers and additions."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Final

from arena.engine.errors import bad_payload
from arena.engine.registry.fields import DROPPED, is_filler, is_null, snake_case
from arena.tools.catalog import PAYLOAD_AS_TEXT, TOOLS

_NAMES: Final = tuple(tool["name"] for tool in TOOLS)
# As in "functions.take_action", "mcp__arena__take_action" and "take_action<|channel|>commentary".
_DECORATED_NAME: Final = re.compile(rf"(?:.*[\W_])?({'|'.join(_NAMES)})\s*(?:<\|.*)?")
_WRAPPERS: Final = frozenset(
    {"arguments", "args", "kwargs", "params", "parameters", "properties", "input", "tool_input"}
)
# What n8n, Cline, Gemini CLI and Cursor add for their own use. No model means anything by these.
_ADDED: Final = frozenset(
    {"tool", "tool_call_id", "session_id", "chat_input"}
    | {"task_progress", "wait_for_previous", "random_string", DROPPED}
)
_ENTRY: Final = ("type", "payload")
_WORD: Final = re.compile(r"[\w-]+")
_MAX_DEPTH: Final = 3  # of wrappers, and of JSON inside JSON
_MAX_BRACKETS: Final = 100  # text escapes the limit on a request's depth, and printing recurses


def tool_name(called: str) -> str:
    """Return the tool that a name means, without a client's prefix. Any other is left as it is."""
    match = None if called in _NAMES else _DECORATED_NAME.fullmatch(called[:200])
    return match[1] if match else called


def decoded(value: object, kind: type | tuple[type, ...] = dict) -> object:
    """Return the object that a text holds as JSON, even if encoded twice, or else the value."""
    inner = value
    with suppress(ValueError):
        for _ in range(_MAX_DEPTH):
            if isinstance(inner, str) and inner.count("{") + inner.count("[") <= _MAX_BRACKETS:
                inner = json.loads(inner)
    return inner if isinstance(inner, kind) else value


def own_arguments(
    arguments: object, known: Collection[str], depth: int = _MAX_DEPTH
) -> Iterator[tuple[str, object]]:
    """Yield the model's own arguments by their names in snake case, out of any wrapper."""
    for given, value in arguments.items() if isinstance(arguments, dict) else ():
        name = given if given in known else snake_case(str(given))
        if name in _WRAPPERS and depth and _holds_any(inner := decoded(value), known):
            yield from own_arguments(inner, known, depth - 1)
        elif name in known or not _is_added(name, value):
            yield name, value


def _holds_any(wrapper: object, known: Collection[str]) -> bool:
    names = map(snake_case, wrapper) if isinstance(wrapper, dict) else ()
    return any(name in known or name in _WRAPPERS - {"properties"} for name in names)


def _is_added(name: str, value: object) -> bool:
    return (
        name in _ADDED
        or name.startswith("_")
        or (name, value) == ("action", "sendMessage")  # n8n's chat
        or (name in _WRAPPERS and is_filler(value))
    )


def plain_payload(payload: object) -> object:
    """Return a payload as one object, where it came as JSON text or has that in its `json`."""
    payload = decoded(payload)
    if not isinstance(payload, dict) or PAYLOAD_AS_TEXT not in payload:
        return payload
    fields = dict(payload)
    inner = decoded(fields.pop(PAYLOAD_AS_TEXT))
    if is_filler(inner):
        return fields
    if not isinstance(inner, dict):
        return payload if fields else inner  # for the game to refuse by name
    agrees = all(fields.get(name, value) == value for name, value in inner.items())
    return fields | inner if agrees else payload


def plain_entries(then: object) -> list[object]:
    """Return `then` as a list of objects, where it or they came as text, or as fillers.

    A lone entry counts as a list of one, and a lone word as an entry's type.
    """
    listed = decoded(then, (list, dict))
    is_word = isinstance(listed, str) and _WORD.fullmatch(listed) and not is_filler(listed)
    if not (is_word or isinstance(listed, list | dict)):
        raise bad_payload('then must be a list such as [{"type":"end_turn"}]. No move was made.')
    entries = [_plain_entry(entry) for entry in (listed if isinstance(listed, list) else [listed])]
    while entries and is_filler(entries[-1]):
        entries.pop()
    return entries


def _plain_entry(given: object) -> object:
    entry = decoded(given)
    if isinstance(entry, str) and _WORD.fullmatch(entry) and not is_filler(entry):
        return {"type": entry}
    if not isinstance(entry, dict):
        return entry
    fields = {name: value for name, value in own_arguments(entry, _ENTRY) if not is_null(value)}
    if not is_filler(payload := plain_payload(fields.pop("payload", None))):
        fields["payload"] = payload
    return fields
