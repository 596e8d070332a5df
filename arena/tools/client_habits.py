"""Undoes what clients do to a call on its way from the model: prefixes, wrappers and additions."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Final

from arena.engine.registry.fields import DROPPED, is_filler, snake_case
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
_MAX_DEPTH: Final = 3  # of wrappers, and of JSON inside JSON
_MAX_BRACKETS: Final = 100  # text escapes the limit on a request's depth, and printing recurses


def tool_name(called: str) -> str:
    """Return the tool that a name means, without a client's prefix. Any other is left as it is."""
    match = None if called in _NAMES else _DECORATED_NAME.fullmatch(called[:200])
    return match[1] if match else called


def decoded(value: object) -> object:
    """Return the object that a text holds as JSON, even if encoded twice, or else the value."""
    inner = value
    with suppress(ValueError):
        for _ in range(_MAX_DEPTH):
            if isinstance(inner, str) and inner.count("{") + inner.count("[") <= _MAX_BRACKETS:
                inner = json.loads(inner)
    return inner if isinstance(inner, dict) else value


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
