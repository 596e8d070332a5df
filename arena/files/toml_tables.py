"""Reads TOML into tables that know the line of each key and report a bad value there."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Final

from arena.engine.errors import did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.files.problems import FileLine
from arena.files.text import read_or_report

KeyPath = tuple[str | int, ...]

_PART: Final = r"""[\w-]+|"[^"]*"|'[^']*'"""
_KEY: Final = rf"(?:{_PART})(?:\s*\.\s*(?:{_PART}))*"
_HEADER: Final = re.compile(rf"\s*(\[\[?)\s*({_KEY})\s*\]\]?\s*(#.*)?$")
_ASSIGNMENT: Final = re.compile(rf"\s*({_KEY})\s*=")


def key_lines(text: str) -> dict[KeyPath, int]:
    """Return the line on which each table and key first stands. tomllib keeps no positions."""
    lines: dict[KeyPath, int] = {}
    seen: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table = ()
            names = _parts(header[2])
            for depth, name in enumerate(names, 1):
                table += (name,)
                if header[1] == "[[" and depth == len(names):
                    seen[table] += 1
                if seen[table]:
                    table += (seen[table] - 1,)
            path = table
        elif assignment := _ASSIGNMENT.match(line):
            path = table + _parts(assignment[1])
        else:
            continue
        for length in range(1, len(path) + 1):
            lines.setdefault(path[:length], number)
    return lines


def _parts(key: str) -> tuple[str, ...]:
    return tuple(part.strip("\"'") for part in re.findall(_PART, key))


@dataclass(frozen=True, slots=True)
class TomlTable:
    """A table of a TOML file. Each getter reports a bad value and returns the default."""

    values: Json
    place: FileLine
    lines: dict[KeyPath, int]
    path: KeyPath = ()

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def at(self, *keys: str | int) -> FileLine:
        """Return the line of a key, or else of the nearest table around it."""
        for length in range(len(keys), 0, -1):
            if line := self.lines.get(self.path + keys[:length]):
                return self.place.on_line(line)
        return self.place

    def allow(self, known: Collection[str]) -> None:
        """Report every key that is not among the known ones."""
        for key in self:
            if key not in known:
                self.at(key).report(f"Unknown key {quoted(key)}.", did_you_mean(key, known))

    def require(self, *keys: str) -> None:
        """Report each of these keys that is missing or blank."""
        for key in keys:
            if not str(self.values.get(key, "")).strip():
                self.at(key).report(f"{key} is missing.", f'Fill it in: {key} = "..."')

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if isinstance(value, str):
            return value.strip()
        self.refuse(key, "text in quotes")
        return default

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key, default)
        if value in choices or value == default:
            return value
        self.at(key).report(f"Unknown {key} {quoted(value)}.", did_you_mean(value, choices))
        return default

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            self.refuse(key, "true or false")
        return value is True

    def number(self, key: str, default: float, low: float, high: float) -> float:
        value: float = self.values.get(key, default)
        if key not in self or (type(value) in (int, float) and low <= value <= high):
            return value
        self.refuse(key, f"a number from {low:,} to {high:,}")
        return default

    def whole_number(self, key: str, default: int, low: int, high: int) -> int:
        value: int = self.values.get(key, default)
        if key not in self or (type(value) is int and low <= value <= high):
            return value
        self.refuse(key, f"a whole number from {low:,} to {high:,}")
        return default

    def list_of(self, key: str, kind: type, wanted: str) -> list[Any]:
        """Return a list of values of one type. A lone value counts as a list of one."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if all(type(each) is kind for each in values):
            return values
        self.refuse(key, wanted)
        return []

    def table(self, key: str) -> "TomlTable":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.refuse(key, f"a table, headed [{'.'.join(map(str, (*self.path, key)))}]")
            value = {}
        return TomlTable(value, self.at(key), self.lines, (*self.path, key))

    def tables(self, key: str) -> list["TomlTable"]:
        values = self.list_of(key, dict, f"tables, each headed [[{key}]]")
        return [
            TomlTable(value, self.at(key, i), self.lines, (*self.path, key, i))
            for i, value in enumerate(values)
        ]

    def is_storable(self, key: str) -> bool:
        """Return whether the value can be stored as JSON, and report it if not.

        TOML's dates, inf and nan cannot.
        """
        try:
            json.dumps(self.values[key], allow_nan=False)
        except (TypeError, ValueError):
            self.refuse(key, "text, a number, true or false, or a list or table of those")
            return False
        return True

    def refuse(self, key: str, wanted: str) -> None:
        """Report that the key's value will not do, and what is wanted in its place."""
        self.at(key).report(f"{key} cannot be {quoted(self.values[key])}.", f"Write {wanted}.")


def read_toml(place: FileLine) -> TomlTable | None:
    """Return the top table of the place's file, or report why it is unreadable and return None."""
    text = read_or_report(place)
    if text is None:
        return None
    text = re.sub(r"(?m)^[\xa0 ]+|[\xa0 ]+$|\xa0(?==)|(?<==)\xa0", " ", text)
    try:
        return TomlTable(tomllib.loads(text), place, key_lines(text))
    except RecursionError:
        place.report("The values are nested too deeply.", "Flatten them.")
    except ValueError as error:
        lines = text.split("\n")
        # Before Python 3.14, tomllib gives the line only in its message.
        found = re.search(r"\(at line (\d+)", str(error))
        line = int(found[1]) if found else len(lines)
        cause = f"This is not TOML: {str(error).partition(' (at ')[0]}."
        place.on_line(line).report(cause, _syntax_fix(lines[line - 1], str(error)))
    return None


def _syntax_fix(line: str, error: str) -> str:
    if "overwrite" in error or "twice" in error:
        return "This key or table is a duplicate: rename or remove it."
    if re.search("=\\s*\\[?[\u201c\u201d\u201e\u2018\u2019]", line):
        return 'Replace the curly quotes with straight ones (").'
    if "\\" in line:
        return "Write a path with forward slashes, or in 'single quotes'."
    if re.search(r"=\s*(True|False|TRUE|FALSE|yes|no|on|off)\b", line):
        return "Write true or false, in small letters."
    if re.search(r"=\s*(\$|\d+[,%])", line):
        return "Write a number bare, with no $, % or comma: 1200 or 12.5."
    return 'Write key = value, with text in "straight quotes".'
