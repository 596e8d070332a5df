"""Reads board.csv, which has one tile a row."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Final, TypeVar

from arena.engine.errors import quoted
from arena.engine.model.definition import Tile
from arena.files.problems import FileLine
from arena.files.text import read_or_report
from arena.loader.cells import ID, ID_RULE, BadCell, keyword, money, number, slug
from arena.loader.limits import MAX_TILES

COLUMNS: Final = (
    *("loop", "index", "id", "name", "kind", "group"),
    *("price", "building_cost", "rents", "amount", "x", "y", "angle"),
)
_HEADINGS: Final = {column.replace("_", ""): column for column in COLUMNS}

_NO_AMOUNTS: Final[tuple[tuple[int, ...], float]] = ((), 0)

T = TypeVar("T")


@dataclass(slots=True)
class Row:
    """A tile's cells, still as text. Reading a bad one reports it and gives the default."""

    cells: dict[str, str]
    place: FileLine
    has_bad_cell: bool = False  # what follows from a refused cell is not worth reporting

    @property
    def id(self) -> str:
        return self.text("id").lower() or slug(self.text("name"))

    @property
    def loop(self) -> str:
        return keyword(self.text("loop")) or "main"

    def text(self, column: str) -> str:
        return " ".join(self.cells.get(column, "").split())

    def read(self, column: str, parse: Callable[[str], T], default: T) -> T:
        """Return a parsed cell, or the default if it is empty or bad."""
        try:
            return parse(self.text(column)) if self.text(column) else default
        except BadCell as bad:
            self.place.report(f"{column}: {bad.args[0]}", bad.args[1])
            self.has_bad_cell = True
            return default

    def tile(self, index: int) -> Tile:
        """Make the row's tile, reporting whatever is missing or bad."""
        for column in ("name", "kind"):
            if not self.text(column):
                self.place.report(f"This tile has no {column}.", f"Fill in its {column} cell.")
        if not ID.match(self.id) and (self.text("id") or self.text("name")):
            self.place.report(f"{quoted(self.id)} cannot be a tile's id.", ID_RULE)
        amounts, percent = self.read("amount", _amounts, _NO_AMOUNTS)
        return Tile(
            index,
            self.id,
            self.text("name"),
            keyword(self.text("kind")),
            self.loop,
            keyword(self.text("group")),
            self.read("price", money, 0),
            self.read("building_cost", money, 0),
            self.read("rents", lambda cell: tuple(map(money, cell.split("|"))), ()),
            amounts,
            percent,
        )


def _amounts(cell: str) -> tuple[tuple[int, ...], float]:
    parts = [part.strip() for part in cell.split("|")]
    percents = [number(part[:-1]) for part in parts if part.endswith("%")]
    if len(percents) > 1 or not all(0 <= percent <= 100 for percent in percents):
        raise BadCell(f"{quoted(cell)} cannot be used.", "Give one percentage, from 0% to 100%.")
    return tuple(money(part) for part in parts if not part.endswith("%")), sum(percents)


def read_board(place: FileLine) -> list[Row] | None:
    """Return the rows in walking order, loop by loop, or None if the file gives no board."""
    text = read_or_report(place)
    if text is None:
        return None
    for delimiter in ",;\t":
        try:
            records = _records(text, delimiter, place)
        except csv.Error as error:
            place.report(f"This is not CSV: {error}.", "Look for a quote that is never closed.")
            return None
        for position, (line, cells) in enumerate(records):
            if len({"id", "name", "kind"} & {_column(cell) for cell in cells}) >= 2:
                return _rows(line, cells, records[position + 1 :])
    fix = f"Head the columns {', '.join(COLUMNS[:10])}, separated by commas, semicolons or tabs."
    place.report("No row of column headings was found.", fix)
    return None


def _records(text: str, delimiter: str, place: FileLine) -> list[tuple[FileLine, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    records, line = [], 1
    for cells in reader:
        cells = [re.sub("[\u200b\ufeff\x1a]", "", cell).strip() for cell in cells]
        if any(cells) and not cells[0].startswith("# "):
            records.append((place.on_line(line), cells))
        line = reader.line_num + 1
    return records


def _column(heading: str) -> str:
    return _HEADINGS.get(re.sub(r"\(.*\)|[\s_-]", "", heading.lower()), "")


def _rows(
    header: FileLine, headings: list[str], records: list[tuple[FileLine, list[str]]]
) -> list[Row] | None:
    columns = [_column(heading) for heading in headings]
    absent = [column for column in COLUMNS if column not in columns]
    for heading, column in zip(headings, columns, strict=True):
        # Authors keep notes and sums in columns of their own, so only a near miss is refused.
        if not column and (meant := get_close_matches(heading.lower(), absent, 1, 0.7)):
            header.report(f"Unknown column {quoted(heading)}.", f"Did you mean {meant[0]}?")
        elif column and columns.count(column) > 1:
            header.report(f"There are two {column} columns.", "Remove one.")
    if missing := [column for column in ("name", "kind") if column not in columns]:
        header.report(f"There is no {missing[0]} column.", "Add it.")
        return None
    rows = []
    for place, cells in records:
        row = Row({c: cell for c, cell in zip(columns, cells, strict=False) if c}, place)
        if cells == headings or not any(row.cells.values()):
            continue
        if any("\n" in cell and len(cells) < len(columns) for cell in cells):
            place.report("A quote opened on this line is never closed.", "Close or remove it.")
        elif any(cells[len(columns) :]) or (len(cells) > len(columns) and _has_split_amount(cells)):
            fix = 'Put a cell that holds a comma in quotes ("$1,200"), or leave the comma out.'
            place.report(f"This row has {len(cells)} cells for {len(columns)} columns.", fix)
            row.has_bad_cell = True
        rows.append(row)
    if not 2 <= len(rows) <= MAX_TILES:
        header.report(f"The board has {len(rows):,} tiles.", f"Give it 2 to {MAX_TILES:,}.")
        return None
    loops = dict.fromkeys(row.loop for row in rows)
    return [row for loop in loops for row in _in_order([r for r in rows if r.loop == loop])]


def _has_split_amount(cells: list[str]) -> bool:
    """Return whether an unquoted 1,200 seems to have pushed an empty last cell off the row."""
    return bool(re.search(r"(^|[\t|$])\d{1,3}\t\d{3}(\t|\||$)", "\t".join(cells)))


def _in_order(rows: list[Row]) -> list[Row]:
    """Sort a loop's rows by index, so that sorting the sheet changes nothing.

    If no tile has an index, the rows keep their order.
    """
    if not any(row.text("index") for row in rows):
        return rows
    indexes = [row.read("index", number, -1.0) for row in rows]
    taken: dict[float, Row] = {}
    fix = "Give each tile of a loop its own index, or empty the column to go by row order."
    for index, row in zip(indexes, rows, strict=True):
        if not row.text("index"):
            row.place.report("This tile has no index.", fix)
        elif index in taken and not row.has_bad_cell:
            row.place.report(f"Index {index} is also on line {taken[index].place.line}.", fix)
        taken.setdefault(index, row)
    return [row for _, row in sorted(zip(indexes, rows, strict=True), key=lambda pair: pair[0])]
