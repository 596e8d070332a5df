"""Reads a tool's arguments as models really send them, and refuses the rest by name."""

import math
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Final

from arena.engine.errors import ActionError, bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.engine.registry.fields import is_filler, is_null
from arena.play.presentation.seat_state import DETAILS
from arena.players.protocol import MAX_WAIT_SECONDS
from arena.tools.catalog import TOOLS
from arena.tools.client_habits import decoded, own_arguments, plain_entries, plain_payload

MAX_ACTION_ID: Final = 128
MAX_EXTRA: Final = 100  # arguments that a tool does not have

_SCHEMAS: Final = {tool["name"]: tool["input_schema"] for tool in TOOLS}
_FREE_TEXT: Final = ("player_name", "note")  # in which "none" is a word like any other
_MISSPELT: Final = 0.75  # how alike two names are: "wiat" is wait, but "trace_id" no action_id
_OTHER_NAMES: Final = {
    "key": "agent_key",
    "name": "player_name",
    "action": "type",
    "action_type": "type",
    "actions": "then",
    "moves": "then",
    "next": "then",
    "and_then": "then",
    "dry": "dry_run",
    "preview": "dry_run",
    "simulate": "dry_run",
    "wait_for_turn": "wait",
    "version": "expected_version",
    "state_version": "expected_version",
    "idempotency_key": "action_id",
    "timeout": "timeout_seconds",
    "seconds": "timeout_seconds",
}
_WRAPPING: Final = " \t\r\n\u00a0\"'`\u2018\u2019\u201c\u201d<>"
_NUMBER: Final = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


def read_arguments(tool: str, arguments: object, keyed: bool = True) -> Json:
    """Return a call's arguments under their proper names and types, or raise ActionError.

    Any that the tool does not have are gathered under "extra", for the reply to mention.
    `keyed` is false where the caller's seat is known by other means, so no key is due.
    """
    if tool not in _SCHEMAS:
        raise bad_payload(f"There is no tool {quoted(tool)}. {did_you_mean(tool, _SCHEMAS)}")
    arguments = decoded(arguments)
    if not isinstance(arguments, dict) and not is_filler(arguments):
        raise bad_payload(f"The arguments must be an object, not {quoted(arguments)}.")
    schema = _SCHEMAS[tool]
    known = schema["properties"]
    read: Json = {}
    fills_blanks = False
    for name, given in own_arguments(arguments, known):
        if given in (None, "") or (name not in _FREE_TEXT and is_null(given)):
            fills_blanks |= given == ""
        elif name not in known:
            _check_not_misspelt(tool, name, known)
            read.setdefault("extra", {})[name] = decoded(given)
            if len(read["extra"]) > MAX_EXTRA:  # a wrapper in text gets past the limit on fields
                raise bad_payload(f"{tool} takes only {', '.join(known)}.")
        elif keyed or name != "agent_key":
            _read_into(read, name, given, required=name in schema.get("required", ()))
    for entry in read.get("then", ()):
        if isinstance(entry, dict) and entry.get("agent_key") == read.get("agent_key", ""):
            del entry["agent_key"]  # the entry is written as a whole call
    if fills_blanks and read.get("expected_version") == 0:
        del read["expected_version"]  # only the room can tell whether a lone 0 is meant
    for name in schema.get("required", []):
        if name not in read and (keyed or name != "agent_key"):
            raise _missing(tool, name)
    return read


def read_key(arguments: object) -> str | None:
    """Return the key alone, so that a refusal of another argument can list its legal actions."""
    for name, value in own_arguments(arguments, ("agent_key",)):
        if name == "agent_key" and not is_filler(value):
            return _key(name, value)
    return None


def _read_into(read: Json, name: str, given: object, required: bool) -> None:
    try:
        value = _READERS[name](name, given)
    except ActionError:
        if is_filler(given) and not required:
            return
        raise
    if read.setdefault(name, value) is not value and read[name] != value:
        raise bad_payload(f"{name} was given twice, with different values. Send it once.")


def _check_not_misspelt(tool: str, name: str, known: Collection[str]) -> None:
    """Refuse an unknown argument if the call would not do what was meant without it."""
    close = get_close_matches(name[:80], known, n=1, cutoff=_MISSPELT)
    meant = _OTHER_NAMES.get(name, close[0] if close else None)
    if meant in known:
        raise bad_payload(f"{tool} has no argument {quoted(name)}. Did you mean {meant}?")
    if name in ("seat", "room"):
        raise bad_payload(f"{tool} has no argument {quoted(name)}: your key names your {name}.")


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
    word = value.strip().lower() if isinstance(value, str) else value
    if word in (0, 1, "0", "1", "false", "true", "no", "yes"):
        return word in (1, "1", "true", "yes")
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
    "payload": lambda _name, value: plain_payload(value),  # the action's own declaration reads it
    "then": lambda _name, value: plain_entries(value),  # each is read when its turn comes
    "wait": _flag,
    "dry_run": _flag,
    "note": _text,
    "action_id": _action_id,
    "expected_version": _version,
    "timeout_seconds": lambda name, value: min(_number(name, value), MAX_WAIT_SECONDS),
    "wait_id": lambda _name, value: value,  # it only makes the call differ from the last
    "detail": _detail,
    "topic": _text,
}
