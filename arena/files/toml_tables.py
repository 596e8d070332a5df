"""Reads TOML into tables that know the line of each key and report a bad value there."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import Final, Self

from arena.engine.model.definition import Json
from arena.files.bounded import is_too_deep
from arena.files.problems import FileLine
from arena.files.text import read_or_report
from arena.files.value_tables import KeyPath, ValueTable

_PART: Final = r"""[\w-]+|"[^"]*"|'[^']*'"""
_KEY: Final = rf"(?:{_PART})(?:\s*\.\s*(?:{_PART}))*"
_HEADER: Final = re.compile(rf"\s*(\[\[?)\s*({_KEY})\s*\]\]?\s*(#.*)?$")
_ASSIGNMENT: Final = re.compile(rf"\s*({_KEY})\s*=")
_MAX_DEPTH: Final = 32
# tomllib's time and memory grow with the square of the number of parts in a dotted key.
_DEEP_KEY: Final = re.compile(
    rf"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MAX_DEPTH}}}"""
)
_HUGE_NUMBER: Final = re.compile(r"[=\[,]\s*+0[xob][0-9A-Fa-f_]{1000}")  # too long to print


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
class TomlTable(ValueTable):
    """A table of a TOML file, which reports each bad value at its line."""

    place: FileLine
    lines: dict[KeyPath, int]

    def at(self, *keys: str | int) -> FileLine:
        """Return the line of a key, or else of the nearest table around it."""
        for length in range(len(keys), 0, -1):
            if line := self.lines.get(self.path + keys[:length]):
                return self.place.on_line(line)
        return self.place

    def report(self, keys: KeyPath, cause: str, fix: str) -> None:
        self.at(*keys).report(cause, fix)

    def inner(self, values: Json, *keys: str | int) -> Self:
        return type(self)(values, self.at(*keys), self.lines, path=self.path + keys)


def read_toml(place: FileLine) -> TomlTable | None:
    """Return the top table of the place's file, or report why it is unreadable and return None."""
    text = read_or_report(place)
    return None if text is None else parse_toml(text, place)


def parse_toml(text: str, place: FileLine) -> TomlTable | None:
    """Return the top table of a file's text, or report why it is not TOML and return None."""
    text = re.sub(r"(?m)^[\xa0 ]+|(?<![\xa0 ])[\xa0 ]++$|\xa0(?==)|(?<==)\xa0", " ", text)
    try:
        if _DEEP_KEY.search(text) or is_too_deep(values := tomllib.loads(text), _MAX_DEPTH):
            raise RecursionError
        if _HUGE_NUMBER.search(text):
            raise ValueError("a number has over 1,000 digits")
        return TomlTable(values, place, key_lines(text))
    except RecursionError:
        cause = f"The values are nested more than {_MAX_DEPTH} deep."
        place.on_line(1).report(cause, "Flatten them.")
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
