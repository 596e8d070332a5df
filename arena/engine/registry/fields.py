"""The type of a payload field, and readers for numbers, flags and words.

A reader takes whatever has one meaning, and refuses the rest by name.
"""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Final

from arena.engine.errors import bad_payload, quoted
from arena.engine.model.messages import send
from arena.engine.model.money import DOLLAR, MAX_CENTS, usd
from arena.engine.model.state import AnyTable

MAX_COUNT: Final = 10**12
_NUMBER: Final = re.compile(r"-?\$?-?(\d{1,3}(,\d{3}){1,6}|\d{1,20})?(\.\d{1,20})?", re.ASCII)
_CAPITAL: Final = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
DROPPED: Final = "test_dice"  # sent by clients written for games that let a request set dice
_NULL_WORDS: Final = ("", "null", "none", "undefined")


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True, slots=True)
class Field:
    """How one field of a payload is read, and written back to JSON."""

    kind: str  # picks the control on a generated form
    read: Callable[[AnyTable, Any], Any]
    write: Callable[[Any], Any] = _same  # back to JSON, for records
    required: bool = True
    choices: tuple[Any, ...] = ()
    only_with: str = ""  # described to players only while this option is on
    keeps_zero: bool = False  # 0 never counts as left out, because that would mean more


def optional(field: Field) -> Field:
    """Return the same field, which may be left out."""
    return replace(field, required=False)


def snake_case(name: str) -> str:
    return _CAPITAL.sub("_", name.strip()).lower().replace("-", "_").replace(" ", "_")


def is_null(value: Any) -> bool:
    """Return whether a value is null, or text that a client writes in place of null."""
    return value is None or (isinstance(value, str) and value.strip().lower() in _NULL_WORDS)


def is_filler(value: Any) -> bool:
    """Return whether a value is one that clients put in a field which they have no use for."""
    if isinstance(value, list):
        return all(is_null(item) for item in value)
    return is_null(value) or value in (0, "0", {}, "{}", "[]")


def parse_if_json(value: Any) -> Any:
    """Parse an object or a list that was sent as a JSON string, as models often do."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise bad_payload(f"{quoted(value)} is not valid JSON.") from None
    return value


def read_number(value: Any, span: str = "") -> float:
    """Read a number that is not negative, also from text such as "$1,200".

    `span`, such as "from 1 to 10", is what a refusal suggests.
    """
    number = value
    if isinstance(value, str):
        text = value.strip()
        if _NUMBER.fullmatch(text) and text[-1:].isdigit() and text.count("-") < 2:
            number = float(text.replace("$", "").replace(",", ""))
    if isinstance(number, bool) or not isinstance(number, (int, float)):
        raise bad_payload(
            f"{quoted(value)} is not a number.", send(f"one {span or 'such as 200'}.")
        )
    if number < 0:
        raise bad_payload(
            f"{quoted(value)} is negative.", send(f"one {span}." if span else "a positive number.")
        )
    if number > MAX_COUNT or math.isnan(number):
        raise bad_payload(f"{quoted(value)} is not a finite number up to {MAX_COUNT:,}.")
    return float(number)


def read_cents(value: Any, span: str = "") -> int:
    """Read dollars, and return cents."""
    if type(value) is int and 0 <= value * DOLLAR <= MAX_CENTS:
        return value * DOLLAR
    is_plain = type(value) is float and 0 <= value <= MAX_COUNT
    number: float = value if is_plain else read_number(value, span)
    exact = number * DOLLAR
    amount = round(exact)
    if amount > MAX_CENTS:
        raise bad_payload(f"Amounts go up to {usd(MAX_CENTS)}.")
    if abs(exact - amount) > 1e-4:  # forgives binary noise such as 0.1 + 0.2
        raise bad_payload(f"{quoted(value)} has a third decimal.", "Round it to the cent.")
    return amount


def read_count(value: Any, low: int = 0, high: int = MAX_COUNT) -> int:
    if type(value) is int and 0 <= low <= value <= high <= MAX_COUNT:
        return value
    number = read_number(value, "" if high == MAX_COUNT else f"from {low} to {high:,}")
    if number != int(number) or not low <= number <= high:
        span = f"from {low}" if high == MAX_COUNT else f"from {low} to {high:,}"
        raise bad_payload(f"{quoted(value)} is not a whole number {span}.")
    return int(number)


def read_flag(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    word = value.strip().lower() if isinstance(value, str) else ""
    if word not in ("true", "false", "on", "off", "yes", "no"):
        raise bad_payload(f"{quoted(value)} is neither true nor false.")
    return word in ("true", "on", "yes")


def read_word(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, (str, int)):
        raise bad_payload(send(f"a name or an id, not {quoted(value)}."))
    return (value if isinstance(value, str) else quoted(value)).strip().strip("\"'").strip()


def read_choice(value: Any, choices: tuple[Any, ...]) -> Any:
    for choice in choices:
        if type(choice) is type(value) and choice == value:
            return choice
    word = read_word(int(value) if isinstance(value, float) and value.is_integer() else value)
    for choice in choices:
        if str(choice).lower() == word.lower():
            return choice
    raise bad_payload(f"{quoted(value)} is not one of {', '.join(map(str, choices))}.")


def read_list(value: Any) -> list[Any]:
    """Read a list. A lone value counts as a list of one."""
    value = parse_if_json(value)
    return list(value) if isinstance(value, (list, tuple)) else [value]


def count(low: int = 1, high: int = MAX_COUNT) -> Field:
    """Make a field for a whole number in a range."""
    return Field("count", lambda table, value: read_count(value, low, high))


def one_of(*choices: Any) -> Field:
    """Make a field for one of these values."""
    return Field("choice", lambda table, value: read_choice(value, choices), choices=choices)


COUNT: Final = count()
FLAG: Final = Field("flag", lambda table, value: read_flag(value))
