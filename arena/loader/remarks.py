"""What `arena games check` tells an author beyond problems: how a game was read, and warnings."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import pairwise
from typing import Final

from arena.engine.errors import quoted
from arena.engine.model.board import BoardMap
from arena.engine.model.definition import Tile
from arena.engine.text import plural
from arena.files.problems import FileLine, Problem
from arena.files.text import read_text
from arena.loader.board.columns import whole_number
from arena.loader.board.reading import DraftBoard
from arena.loader.board.vocabulary import DEED_KINDS, kind_meant
from arena.loader.draft import DraftGame

_NAMED: Final = 3  # tiles, in one warning
_THOUSANDS: Final = re.compile(r"""^[^#"'\n]*?[=\[,] *([1-9]\d{0,2}\.\d00)(?![\d_eE])""")


def reading_notes(board: DraftBoard) -> list[Problem]:
    """Say which heading and kind was taken for which, and name the columns that nothing reads."""
    columns = board.columns
    if columns is None:
        return []
    notes = [f"Read {columns.headings_of(column)} as {column}." for column in columns.taken]
    if kinds := [f"{word} as {kind}" for word, kind in board.kinds_taken.items()]:
        notes.append(f"Among the kinds, read {', '.join(kinds)}.")
    unread = list(map(quoted, columns.unread.values()))
    headings = columns.sheet.headings
    filled = {i for _, cells in columns.tile_lines() for i, cell in enumerate(cells) if cell}
    unread += [
        f"{i + 1} (no heading)" for i, text in enumerate(headings) if i in filled and not text
    ]
    if unread:
        notes.append(f"Nothing reads the column{'s' * (len(unread) > 1)} {', '.join(unread)}.")
    return [_at(columns.sheet.header, note, "") for note in notes]


def warnings_for(draft: DraftGame) -> list[Problem]:
    """Return what is allowed in a game that loads, but is unlikely to be what its author meant."""
    board = BoardMap(draft.definition)
    found = [*_order(draft), *_thousands(draft), *_unused(draft)]
    for tiles, cause, fix in (*_sets(board), *_tiers(board), *_tiles(board)):
        if tiles:
            more = f" and {len(tiles) - _NAMED} more" * (len(tiles) > _NAMED)
            names = ", ".join(tile.id for tile in tiles[:_NAMED]) + more
            found.append(_at(draft.rows[tiles[0].index].place, f"{cause}: {names}.", fix))
    # What a game inherits is for the other game's author to mend.
    return sorted(each for each in found if each.file.parent == draft.source.own.folder)


def _at(place: FileLine, cause: str, fix: str) -> Problem:
    return Problem(place.file, place.line, cause, fix)


_Finding = tuple[list[Tile], str, str]  # the tiles concerned, if any, the cause and the fix


def _sets(board: BoardMap) -> Iterator[_Finding]:
    streets = [tile for tile in board.deeds if tile.kind == "street"]
    if len(streets) > 1:
        yield (
            [tile for tile in streets if not tile.group],
            "A street with no group is a whole set by itself",
            "Give the streets of a set the same group.",
        )
    for name, deeds in board.groups.items():
        others = [tile.group for tile in board.deeds if tile.group not in ("", name)]
        if len(deeds) == 1 and deeds[0].group and (close := _spelt_like(name, others)):
            yield deeds, f"The group {name} has one deed", f"Did you mean {close}?"
        if len(kinds := sorted({tile.kind for tile in deeds} & set(DEED_KINDS))) > 1:
            cause = f"The group {name} is one set of {' and '.join(kinds)} tiles"
            yield deeds, cause, "Give each kind a group of its own."
    if len(streets) > 1 and all(t.group and len(board.group[t.index]) == 1 for t in streets):
        yield streets, "No two streets share a group", "Give the streets of a set the same one."


def _spelt_like(name: str, others: Iterable[str]) -> str:
    """Return a group whose name differs from this one by a slip, and not only by a number."""
    digits = re.findall(r"\d+", name)
    alike = {other for other in others if re.findall(r"\d+", other) == digits}
    return "".join(get_close_matches(name, sorted(alike)[:50], 1, 0.75))


def _tiers(board: BoardMap) -> Iterator[_Finding]:
    spare: dict[tuple[str, str], list[Tile]] = {}
    for tile in board.deeds:
        tiers = board.tier(tile, len(board.ladder[tile.index]))
        held = 1 if tile.kind == "street" else len(board.group[tile.index])
        if tile.kind not in DEED_KINDS or len(tile.rents) <= tiers + held:
            continue
        if tile.kind == "street":
            why = f"a street can be built up {plural(tiers, 'step')}"
            fix = "Add [[buildings]] to game.toml, raise a building's fit, or drop those rents."
        else:
            why = f"its group has {plural(held, 'deed')}"
            fix = f"Give every {tile.kind} the same group, or drop those rents."
        cause = f"Only the first {plural(tiers + held, 'rent')} can apply, since {why}"
        spare.setdefault((cause.replace("first 1 rent", "first rent"), fix), []).append(tile)
    for (cause, fix), tiles in spare.items():
        yield tiles, cause, fix
    yield (
        [
            t
            for t in board.deeds
            if t.kind in DEED_KINDS and any(a > b for a, b in pairwise(t.rents))
        ],
        "A rent is lower than the one before it",
        "Check their order.",
    )
    yield (
        [t for t in board.deeds if t.kind in DEED_KINDS and t.rents and t.rents[0] > 100 * t.price],
        "The first rent is over 100 times the price",
        "If that is several rents, separate them by |.",
    )


def _tiles(board: BoardMap) -> Iterator[_Finding]:
    plain = ("go", "tax", "jail", "go_to_jail", "free_parking", *board.decks)
    yield (
        [tile for tile in board.tiles if tile.kind in plain and any(tile.rents)],
        "Nothing reads the rent of a tile that cannot be owned",
        "A tax, a salary or the jail's fine goes under amount.",
    )
    yield (
        [t for t in board.tiles if t.kind == "jail" and kind_meant(t.name, ["go_to_jail"])],
        "A tile of the kind jail sends nobody to jail",
        "Make its kind go_to_jail.",
    )
    names = [tile.name for tile in board.deeds]
    yield (
        [t for t in board.deeds if t.kind == "street" and names.count(t.name) > 1],
        "Streets share a name",
        "Remove a row that is there twice, or rename it.",
    )


def _order(draft: DraftGame) -> Iterator[Problem]:
    columns = draft.board.columns
    assert columns is not None
    yield from columns.doubts
    header, ids = columns.sheet.header, [row.id for row in draft.rows]
    if "index" in columns.taken:
        for one, other in pairwise(draft.rows):
            low, high = (row.index for row in (one, other))
            if one.loop == other.loop and high - low > 1:
                cause = f"{columns.headings_of('index')} goes from {low:g} to {high:g}."
                yield _at(other.place, cause, "The tiles are neighbours: add any that are missing.")
                return
    elif (
        "index" not in columns.places
        and all(map(str.isdecimal, ids))
        and ids != sorted(ids, key=int)
    ):
        cause = "The tiles are walked in the order of the rows, not of their ids."
        yield _at(header, cause, "Add an index column to give another order.")
    elif "index" not in columns.places:
        for place, heading in columns.unread.items():
            if place not in columns.candidates("index") and _is_other_order(columns.values(place)):
                cause = f"The tiles are walked in the order of the rows, not of {quoted(heading)}."
                fix = "If that gives their order, head it index; if not, add an empty index column."
                yield _at(header, cause, fix)
                return


def _is_other_order(cells: list[str]) -> bool:
    """Return whether some cells number the rows from 0 or from 1, but not from top to bottom."""
    numbers = list(map(whole_number, cells))
    counted = list(range(0 not in numbers, len(numbers) + (0 not in numbers)))
    return numbers != counted and set(numbers) == set(counted)


def _thousands(draft: DraftGame) -> Iterator[Problem]:
    """Warn of a figure such as 1.500 in a TOML file, where a point always marks decimals."""
    for place in filter(None, map(draft.source.own.file, ("game.toml", "decks.toml"))):
        for number, line in enumerate(read_text(place.file).split("\n"), 1):
            if found := _THOUSANDS.match(line):
                cause = f"{found[1]} is read as {float(found[1]):g}."
                yield _at(
                    place.on_line(number),
                    cause,
                    f"For thousands, write {found[1].replace('.', '')}.",
                )


def _unused(draft: DraftGame) -> Iterator[Problem]:
    game = draft.definition
    kinds = {tile.kind for tile in game.tiles}
    for rung, table in zip(game.ladder, draft.rungs, strict=True):
        if kinds.isdisjoint(rung.on):
            yield _at(table.place, f"No tile can take a {rung.name}.", "Check its `on`.")
    if not any(layer.file("rules.py") for layer in draft.source.layers):  # which may draw cards
        for name in game.decks.keys() - kinds:
            fix = "Give a tile that kind, or remove the deck."
            yield _at(draft.decks[name], f"No tile draws from the deck {name}.", fix)
