"""Finds the headings and the rows of a board's CSV file."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from arena.files.problems import FileLine
from arena.files.text import read_or_report
from arena.loader.board.vocabulary import COLUMNS, column_meant, our_column
from arena.loader.limits import MAX_TILES

_MAX_ROWS: Final = 20_000  # that are not blank: tiles, titles and notes
_MAX_COLUMNS: Final = 1000  # that hold anything
_INVISIBLE: Final = re.compile("[\u200b\ufeff\x1a]")

Line = tuple[FileLine, list[str]]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table of text: where its headings are, what they say, and the lines below them."""

    header: FileLine
    headings: list[str]
    lines: list[Line]


def read_sheet(place: FileLine) -> Sheet | None:
    """Return the table in a file, or report why it holds none and return None."""
    text = read_or_report(place)
    if text is None:
        return None
    try:
        sheet = _find(text, place, _has_our_headings) or _find(text, place, _has_other_headings)
    except csv.Error as error:
        place.report(f"This is not CSV: {error}.", "Look for a quote that is never closed.")
        return None
    except OverflowError as error:
        place.report(f"The file has over {error}.", f"A board has up to {MAX_TILES:,} tiles.")
        return None
    if sheet is None:
        fix = f"Head the columns {', '.join(COLUMNS[:10])}, "
        place.report(
            "No row of column headings was found.", fix + "separated by commas, semicolons or tabs."
        )
    return sheet


def _find(text: str, place: FileLine, is_header: Callable[[set[str]], bool]) -> Sheet | None:
    for delimiter in ",;\t":
        lines = _lines(text, delimiter, place)
        for position, (header, cells) in enumerate(lines):
            if is_header(set(cells)):
                return Sheet(header, cells, lines[position + 1 :])
    return None


def _has_our_headings(cells: set[str]) -> bool:
    return len({"id", "name", "kind"} & set(map(our_column, cells))) >= 2


def _has_other_headings(cells: set[str]) -> bool:
    columns = set(map(column_meant, cells)) - {""}
    return len(columns) >= 2 and not columns.isdisjoint(("name", "kind"))


def _lines(text: str, delimiter: str, place: FileLine) -> list[Line]:
    reader = csv.reader(
        io.StringIO(_INVISIBLE.sub("", text)), delimiter=delimiter, skipinitialspace=True
    )
    lines: list[Line] = []
    number = 1
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        if any(cells) and not cells[0].startswith("# "):
            lines.append((place.on_line(number), cells))
        if len(lines) > _MAX_ROWS:
            raise OverflowError(f"{_MAX_ROWS:,} rows")
        if len(cells) - cells.count("") > _MAX_COLUMNS:
            raise OverflowError(f"{_MAX_COLUMNS:,} columns")
        number = reader.line_num + 1
    return lines
