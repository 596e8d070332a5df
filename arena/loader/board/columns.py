"""Works out which column of a sheet holds what.

Authors keep columns of their own, so another heading stands for ours only where ours is absent,
and only if the board cannot do without that column or its values can mean nothing else.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Final

from arena.engine.errors import quoted
from arena.files.problems import Problem
from arena.loader.board.sheet import Line, Sheet
from arena.loader.board.vocabulary import (
    COLUMNS,
    DEED_KINDS,
    HOTEL_LEVEL,
    OTHER_HEADINGS,
    heading_key,
    kind_meant,
    our_column,
    rent_level,
)
from arena.loader.cells import is_blank, keyword, squeezed

_MAX_CANDIDATES: Final = 5
_MAX_LONE_SET: Final = 4  # streets; more that all have one value are not told apart by it
_WHOLE: Final = re.compile(r"\d{1,6}(?:[.,]0+)?")
_PAINT: Final = re.compile(r"#|rgba?\(|hsl\(|0x|[0-9a-fA-F]{6}\Z")


@dataclass(slots=True)
class Columns:
    """Where each of our columns is in a sheet. Only `rents` can be in several places."""

    sheet: Sheet
    places: dict[str, list[int]] = field(default_factory=dict)
    taken: list[str] = field(default_factory=list)  # those found under another heading
    doubts: list[Problem] = field(default_factory=list)  # why a likely heading was passed over

    @property
    def is_foreign(self) -> bool:
        """Whether the sheet was made for another program, to judge by its headings."""
        return any(column in self.taken for column in ("name", "kind", "price", "rents"))

    @property
    def unread(self) -> dict[int, str]:
        """The headings of the columns that nothing reads, by their place."""
        read = {place for places in self.places.values() for place in places}
        return {i: text for i, text in enumerate(self.sheet.headings) if text and i not in read}

    def headings_of(self, column: str) -> str:
        return ", ".join(quoted(self.sheet.headings[i]) for i in self.places[column])

    def take(self, column: str, *places: int) -> None:
        self.places[column] = list(places)
        self.taken.append(column)

    def candidates(self, column: str) -> list[int]:
        """Return where an absent column may be under another heading, the likeliest first."""
        keys = {} if column in self.places else {i: heading_key(h) for i, h in self.unread.items()}
        return [i for wanted in OTHER_HEADINGS[column] for i, key in keys.items() if key == wanted]

    def tile_lines(self) -> list[Line]:
        """Return the lines that are tiles. A legend or a sum in an author's column is none."""
        telling = [c for c in self.places if c not in self.taken or c in ("name", "kind")]
        return [
            (place, cells)
            for place, cells in self.sheet.lines
            if cells != self.sheet.headings
            and any(cell_at(cells, self.places[c][0]) for c in telling)
        ]

    def values(self, place: int) -> list[str]:
        return [cell_at(cells, place) for _, cells in self.tile_lines()]

    def kinds(self) -> list[str]:
        """Return each tile's kind, if it is one of those that say which columns are needed."""
        wanted = (*DEED_KINDS, "tax", "go")
        return [kind_meant(kind, wanted) for kind in self.values(self.places["kind"][0])]

    def doubt(self, place: int, column: str, why: str) -> None:
        header, heading = self.sheet.header, quoted(self.sheet.headings[place])
        cause = f"{heading} is not read as {column}, since {why}."
        fix = f"If it should be, head it {column}; if not, add an empty {column} column."
        self.doubts.append(Problem(header.file, header.line, cause, fix))


def cell_at(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def whole_number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _WHOLE.fullmatch(cell) else None


def find_columns(sheet: Sheet, needs_building_cost: bool) -> Columns | None:
    """Return what each column holds, or None if names or kinds are missing. Reports problems."""
    columns = Columns(sheet)
    for place, heading in enumerate(sheet.headings):
        if column := heading and our_column(heading):
            if column in columns.places:
                sheet.header.report(f"There are two {column} columns.", "Remove one.")
            columns.places[column] = [place]
    for column in ("name", "kind"):
        for place in columns.candidates(column):
            if not all(_WHOLE.fullmatch(cell_at(cells, place)) for _, cells in sheet.lines[:2]):
                columns.take(column, place)
                break
    if missing := [column for column in ("name", "kind") if column not in columns.places]:
        _refuse_near_misses(columns)
        report_absent(columns, missing[0])
        return None
    _take_figures(columns, needs_building_cost)
    _take_first_fitting(columns, "group")
    _take_first_fitting(columns, "index")
    _refuse_near_misses(columns)
    return columns


def report_absent(columns: Columns, column: str) -> None:
    """Report that the board needs a column which it lacks."""
    unread = ", ".join(map(quoted, list(columns.unread.values())[:12]))
    fix = f"Add it, or give that heading to one that nothing reads: {unread}."
    columns.sheet.header.report(f"There is no {column} column.", fix if unread else "Add it.")


def _refuse_near_misses(columns: Columns) -> None:
    absent = [column for column in COLUMNS if column not in columns.places]
    for heading in columns.unread.values():
        if meant := get_close_matches(heading.lower(), absent, 1, 0.7):
            cause = f"Unknown column {quoted(heading)}."
            columns.sheet.header.report(cause, f"Did you mean {meant[0]}?")


def _take_figures(columns: Columns, needs_building_cost: bool) -> None:
    kinds = set(columns.kinds())
    has_deeds = not kinds.isdisjoint(DEED_KINDS)
    if has_deeds and "rents" not in columns.places:
        _take_rents(columns)
    needed = {
        "price": has_deeds,
        "building_cost": has_deeds and needs_building_cost,
        "amount": "tax" in kinds,
    }
    for column, is_needed in needed.items():
        if (is_needed or columns.is_foreign) and (places := columns.candidates(column)):
            columns.take(column, places[0])


def _take_rents(columns: Columns) -> None:
    """Take one column of rents, or one for each building level."""
    found = [(rent_level(heading), place) for place, heading in columns.unread.items()]
    levels = sorted((level, place) for level, place in found if level is not None)
    if not any(0 < level < HOTEL_LEVEL for level, _ in levels):
        levels = [each for each in levels if not each[0]]  # a lone "Hotel" is as likely its cost
    if not levels:
        return
    columns.take("rents", *(place for _, place in levels))
    headings = columns.sheet.headings
    for (low, one), (high, other) in pairwise(levels):
        pair = f"{quoted(headings[one])} and {quoted(headings[other])}"
        if low == high:
            columns.sheet.header.report(f"{pair} give the same rent.", "Remove or rename one.")
        elif low + 1 < high < HOTEL_LEVEL:
            columns.sheet.header.report(f"There is no rent between {pair}.", "Add its column.")
    if levels[0][0] and "house" in squeezed(headings[levels[0][1]]):
        columns.sheet.header.report("No column gives a bare deed's rent.", "Head it rent.")


def _take_first_fitting(columns: Columns, column: str) -> None:
    why_not = _why_no_group if column == "group" else _why_no_index
    reasons = {}
    for place in columns.candidates(column)[:_MAX_CANDIDATES]:
        reasons[place] = why_not(columns, columns.values(place))
        if not reasons[place]:
            columns.take(column, place)
            return
    for place, why in reasons.items():
        columns.doubt(place, column, why)


def _why_no_group(columns: Columns, values: list[str]) -> str:
    """Return why these values do not look like the names of sets, or ""."""
    streets: Counter[str] = Counter()
    others = []
    for kind, value in zip(columns.kinds(), values, strict=True):
        if kind == "street" and not is_blank(value):
            streets[squeezed(value)] += 1
        elif kind not in DEED_KINDS:
            others.append(squeezed(value))
    if max(streets.values(), default=0) < 2:
        return "no two streets share a value in it"
    if len(streets) == 1 and streets.total() > _MAX_LONE_SET:
        return "it has only one value for all the streets"
    if streets.keys() <= {"yes", "no", "y", "n", "true", "false", "x"}:
        return "it says only yes or no"
    shared = [value for value in others if value in streets]
    if 2 * len(set(shared)) > len(streets) or 2 * len(shared) > len(others):
        return "tiles that cannot be owned have the same values as the streets"
    is_paint = all(_PAINT.match(value) or is_blank(value) for value in values)
    return "it holds colour codes" if is_paint and not columns.is_foreign else ""


def _why_no_index(columns: Columns, values: list[str]) -> str:
    """Return why these values do not look like the order of the tiles, or ""."""
    loops = columns.values(columns.places["loop"][0]) if "loop" in columns.places else []
    numbers = list(map(whole_number, values))
    keys = [(keyword(cell_at(loops, i)) or "main", number) for i, number in enumerate(numbers)]
    counts = Counter(key for key in keys if key[1] is not None)
    # In another program's sheet, a few gaps or repeats are mistakes to report at their lines.
    if len(counts) < len(values) * (0.7 if columns.is_foreign else 1):
        for (place, _), value, key in zip(columns.tile_lines(), values, keys, strict=True):
            if counts[key] != 1:
                fault = f"shares {value} with another" if counts[key] else "has no whole number"
                return f"line {place.line} {fault}"
    starts = [key for key, kind in zip(keys, columns.kinds(), strict=True) if kind == "go"]
    firsts = dict(sorted(counts, reverse=True))
    if starts and not columns.is_foreign and not any(firsts[loop] == n for loop, n in starts):
        return "the start does not have its lowest number"
    if not columns.is_foreign and _scatters_sets(columns, keys):
        return "the rows begin at the start and keep each set together, and it does not"
    placed = columns.values(columns.places["x"][0]) if "x" in columns.places else []
    return "some tiles are placed by x and y" if any(placed) and not all(placed) else ""


def _scatters_sets(columns: Columns, keys: list[tuple[str, float | None]]) -> bool:
    """Return whether the rows look like a board as they are, and do not once sorted by the keys."""
    kinds = columns.kinds()
    if "group" not in columns.places or kinds[:1] != ["go"]:
        return False
    tiles = zip(keys, kinds, columns.values(columns.places["group"][0]), strict=True)
    streets = [(key, squeezed(group)) for key, kind, group in tiles if kind == "street" and group]
    in_rows, in_order = (
        len(list(groupby(each, itemgetter(1)))) for each in (streets, sorted(streets))
    )
    return len({group for _, group in streets}) == in_rows < in_order / 2
