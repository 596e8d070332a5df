"""Turns a sheet's lines into rows, one for each tile, in walking order."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, TypeVar

from arena.engine.errors import quoted
from arena.engine.model.definition import Tile
from arena.files.problems import FileLine
from arena.loader.board.columns import Columns, cell_at
from arena.loader.board.figures import amounts, is_bare_list, rents
from arena.loader.cells import ID, ID_RULE, BadCell, is_blank, is_zero, keyword, money, number, slug
from arena.loader.limits import MAX_TILES

_FIGURES: Final = ("price", "building_cost", "rents", "amount")
_NO_AMOUNTS: Final[tuple[tuple[int, ...], float]] = ((), 0)

T = TypeVar("T")


@dataclass(slots=True)
class Row:
    """A tile's cells, still as text. Reading a bad one reports it and gives the default."""

    cells: dict[str, str]
    place: FileLine
    has_bad_cell: bool = False  # what follows from a refused cell is not worth reporting
    kind: str = field(init=False)

    def __post_init__(self) -> None:
        self.kind = keyword(self.text("kind"))

    @property
    def id(self) -> str:
        return self.text("id").lower() or slug(self.text("name"))

    @property
    def loop(self) -> str:
        return keyword(self.text("loop")) or "main"

    @property
    def index(self) -> float:
        return self.read("index", number, -1.0)

    def rent_count(self) -> int:
        """Return how many rents the row gives, without reporting a bad one."""
        try:
            return len(rents(self.text("rents"))) if self.text("rents") else 0
        except BadCell:
            return 0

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
                fix = f"Fill in its {column} cell, or remove a row that is no tile."
                self.place.report(f"This tile has no {column}.", fix)
        if not ID.match(self.id) and (self.text("id") or self.text("name")):
            self.place.report(f"{quoted(self.id)} cannot be a tile's id.", ID_RULE)
        sums, percent = self.read("amount", amounts, _NO_AMOUNTS)
        return Tile(
            index,
            self.id,
            self.text("name"),
            self.kind,
            self.loop,
            keyword(self.text("group")),
            self.read("price", money, 0),
            self.read("building_cost", money, 0),
            self.read("rents", rents, ()),
            sums,
            percent,
        )


def read_rows(columns: Columns) -> list[Row]:
    """Return the rows in walking order, loop by loop, or none if there are too few or too many."""
    lines, width = columns.tile_lines(), len(columns.sheet.headings)
    if not 2 <= len(lines) <= MAX_TILES:
        fix = f"Give it 2 to {MAX_TILES:,}."
        columns.sheet.header.report(f"The board has {len(lines):,} tiles.", fix)
        return []
    rows = []
    for place, cells in lines:
        row = Row({column: _cell(columns, column, cells) for column in columns.places}, place)
        if any("\n" in cell and len(cells) < width for cell in cells):
            place.report("A quote opened on this line is never closed.", "Close or remove it.")
        elif re.fullmatch(r"[\[({][^\])}]*", row.text("rents")):
            fix = 'Separate them by | (2|10), or put the whole list in quotes ("[2, 10]").'
            place.report("The list of rents is split over several cells.", fix)
            row.cells |= dict.fromkeys(_FIGURES, "")
            row.has_bad_cell = True
        elif any(cells[width:]) or (len(cells) > width and _has_split_amount(cells)):
            fix = 'Put a cell that holds a comma in quotes ("$1,200"), or leave the comma out.'
            place.report(f"This row has {len(cells)} cells for {width} columns.", fix)
            row.has_bad_cell = True
        rows.append(row)
    _bracket_bare_lists(rows)
    loops = dict.fromkeys(row.loop for row in rows)
    heading = columns.headings_of("index") if "index" in columns.taken else "index"
    return [
        row for loop in loops for row in _in_order([r for r in rows if r.loop == loop], heading)
    ]


def _cell(columns: Columns, column: str, cells: list[str]) -> str:
    """Return a row's text for one of our columns. Rents in several columns are joined."""
    parts = [cell_at(cells, place) for place in columns.places[column]]
    if column not in _FIGURES:
        return parts[0]
    # Other programs fill every cell that does not apply with 0.
    zero_is_blank = column in columns.taken and (column == "amount" or len(parts) > 1)
    while parts and (is_blank(parts[-1]) or (zero_is_blank and is_zero(parts[-1]))):
        parts.pop()
    return "|".join(parts)


def _bracket_bare_lists(rows: list[Row]) -> None:
    """Read "4,10" as two rents, not as $4.10, on a board that lists other rents in that way."""
    for mark in ", ":
        if any(is_bare_list(row.text("rents"), mark) for row in rows):
            for row in rows:
                if re.fullmatch(rf"\d+({mark}[1-9]\d*)+", row.text("rents")):
                    row.cells["rents"] = f"[{row.text('rents')}]"


def _has_split_amount(cells: list[str]) -> bool:
    """Return whether an unquoted 1,200 seems to have pushed an empty last cell off the row."""
    return bool(re.search(r"(^|[\t|$])\d{1,3}\t\d{3}(\t|\||$)", "\t".join(cells)))


def _in_order(rows: list[Row], heading: str) -> list[Row]:
    """Sort a loop's rows by index, so that sorting the sheet changes nothing.

    If no tile has an index, the rows keep their order.
    """
    if not any(row.text("index") for row in rows):
        return rows
    indexes = [row.index for row in rows]
    taken: dict[float, Row] = {}
    fix = f"Give each tile of a loop its own {heading}, or empty the column to go by row order."
    for index, row in zip(indexes, rows, strict=True):
        if not row.text("index"):
            row.place.report(f"This tile has no {heading}.", fix)
        elif index in taken and not row.has_bad_cell:
            row.place.report(f"Index {index} is also on line {taken[index].place.line}.", fix)
        taken.setdefault(index, row)
    return [row for _, row in sorted(zip(indexes, rows, strict=True), key=lambda pair: pair[0])]
