"""Reads a tool's arguments as models really send them, and refuses the rest by name."""

import math
import re
from collections.abc import Callable
from typing import Final

from arena.engine.errors import ActionError, bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.engine.registry.fields import DROPPED, snake_case
from arena.play.presentation.seat_state import DETAILS
from arena.rooms.api.waits import MAX_WAIT_SECONDS
from arena.tools.catalog import TOOLS

MAX_ACTION_ID: Final = 128

_SCHEMAS: Final = {tool["name"]: tool["input_schema"] for tool in TOOLS}
_WRAPPING: Final = " \t\r\n\u00a0\"'`\u2018\u2019\u201c\u201d<>"
_NUMBER: Final = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


def read_arguments(tool: str, arguments: object, keyed: bool = True) -> Json:
    """Return a call's arguments under their proper names and types, or raise ActionError.

    `keyed` is false where the caller's seat is known by other means, so no key is due.
    """
    if tool not in _SCHEMAS:
        raise bad_payload(f"There is no tool {quoted(tool)}. {did_you_mean(tool, _SCHEMAS)}")
    if not isinstance(arguments, dict | None):
        raise bad_payload(f"The arguments must be an object, not {quoted(arguments)}.")
    schema = _SCHEMAS[tool]
    known = [name for name in schema["properties"] if keyed or name != "agent_key"]
    read: Json = {}
    for given, value in (arguments or {}).items():
        name = snake_case(str(given))
        if value is None or value == "" or name == DROPPED:
            continue
        if name not in known:
            hint = " An action's own fields go inside payload." if "payload" in known else ""
            raise bad_payload(
                f"{tool} has no argument {quoted(given)}. {did_you_mean(name, known)}{hint}"
            )
        value = _READERS[name](name, value)
        if read.setdefault(name, value) is not value and read[name] != value:
            raise bad_payload(f"{name} was given twice, with different values. Send it once.")
    for name in schema.get("required", []):
        if name in known and name not in read:
            raise _missing(tool, name)
    return read


def read_key(arguments: object) -> str | None:
    """Return the key alone, so that a refusal of another argument can list its legal actions."""
    for given, value in arguments.items() if isinstance(arguments, dict) else ():
        if snake_case(str(given)) == "agent_key" and value not in (None, ""):
            return _key("agent_key", value)
    return None


def _missing(tool: str, name: str) -> ActionError:
    if name == "agent_key":
        return ActionError("invalid_key", f"{tool} needs agent_key: the key in your invite.")
    return bad_payload(f"{tool} needs {name}: one of the types in legal_actions.")


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise bad_payload(f"{name} must be text, not {quoted(value)}.")
    # Half of a surrogate pair is valid JSON, but cannot be stored or sent on.
    return value.encode(errors="replace").decode()


def _key(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ActionError("invalid_key", f"{name} must be text: the key in your invite.")
    return _text(name, value).strip(_WRAPPING)


def _action_id(name: str, value: object) -> str:
    text = str(value) if type(value) is int and abs(value) < 10**40 else _text(name, value)
    if len(text) > MAX_ACTION_ID or not text.isprintable():
        raise bad_payload(f"{name} must be at most {MAX_ACTION_ID} printable characters.")
    return text


def _flag(name: str, value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, int) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and (word := value.strip().lower()) in ("true", "false"):
        return word == "true"
    raise bad_payload(f"{name} must be true or false, not {quoted(value)}.")


def _number(name: str, value: object) -> float:
    number = value
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        number = float(value)
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise bad_payload(f"{name} must be a number, not {quoted(value)}.")
    if not 0 <= number < math.inf:
        raise bad_payload(f"{name} must be a finite number, 0 or more, not {quoted(value)}.")
    return number


def _version(name: str, value: object) -> int:
    number = _number(name, value)
    if number % 1 or number >= 2**53:
        raise bad_payload(f"{name} must be a state_version, not {quoted(value)}.")
    return int(number)


def _detail(name: str, value: object) -> str:
    detail = _text(name, value).strip().lower()
    if detail not in DETAILS:
        raise bad_payload(f"There is no {name} {quoted(value)}. {did_you_mean(detail, DETAILS)}")
    return detail


_READERS: Final[dict[str, Callable[[str, object], object]]] = {
    "agent_key": _key,
    "player_name": _text,
    "type": _text,
    "payload": lambda _name, value: value,  # the action's own declaration reads it
    "wait": _flag,
    "dry_run": _flag,
    "note": _text,
    "action_id": _action_id,
    "expected_version": _version,
    "timeout_seconds": lambda name, value: min(_number(name, value), MAX_WAIT_SECONDS),
    "detail": _detail,
    "topic": _text,
}
