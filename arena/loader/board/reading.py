"""Reads a game's board: board.csv, and the changes that each game.toml makes to its tiles."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from arena.engine.errors import did_you_mean, quoted
from arena.files.toml_tables import TomlTable
from arena.loader.board.columns import Columns, find_columns
from arena.loader.board.meanings import settle_amounts, settle_groups, settle_ids, settle_kinds
from arena.loader.board.rows import Row, read_rows
from arena.loader.board.sheet import read_sheet
from arena.loader.board.vocabulary import COLUMNS
from arena.loader.cells import keyword, squeezed
from arena.loader.extends import GameSource


@dataclass(slots=True)
class DraftBoard:
    """A board's rows, and how its file was understood."""

    rows: list[Row] = field(default_factory=list)  # none if the board could not be read
    columns: Columns | None = None
    kinds_taken: dict[str, str] = field(default_factory=dict)  # ours, by the author's word

    def id_meant(self, word: str) -> str:
        """Return the id of the one tile that a word names, by id or name, or else the word."""
        if not squeezed(word) or any(row.id == word for row in self.rows):
            return word
        key = squeezed(word)
        found = {r.id for r in self.rows if key in (squeezed(r.id), squeezed(r.text("name")))}
        return found.pop() if len(found) == 1 else word


def read_board(
    source: GameSource, needs_building_cost: bool, kinds_for: Callable[[list[Row]], Collection[str]]
) -> DraftBoard:
    """Read the board, reporting its problems. `kinds_for` gives the kinds that the game knows."""
    layers = source.layers_from("board.csv")
    place = layers[0].file("board.csv")
    if place is None and source.complete:
        fix = 'Add one, or take another game\'s with a line such as: extends = "classic"'
        source.own.settings.place.report("The folder has no board.csv.", fix)
    sheet = read_sheet(place) if place else None
    columns = find_columns(sheet, needs_building_cost) if sheet else None
    if columns is None or not (rows := read_rows(columns)):
        return DraftBoard(columns=columns)
    board = DraftBoard(rows, columns, settle_kinds(rows, kinds_for(rows), columns))
    amendments = [layer.settings.table("tiles") for layer in layers]
    settle_groups(rows, columns)
    settle_ids(rows, {tile_id for changes in amendments for tile_id in changes})
    for changes in amendments:
        for word in changes:
            ids, tile_id = [row.id for row in rows], board.id_meant(word)
            if tile_id in ids:
                rows[ids.index(tile_id)] = _amended(rows[ids.index(tile_id)], changes.table(word))
            else:
                changes.at(word).report(f"No tile is {quoted(word)}.", did_you_mean(word, ids))
    settle_amounts(rows)
    return board


def _amended(row: Row, changes: TomlTable) -> Row:
    """Return a row with the changes that a game.toml makes to it.

    A tile given another kind keeps only its name and its place on the board.
    """
    changes.allow(COLUMNS[2:])
    cells = row.cells | {"id": row.id}
    kind = keyword(str(changes.values.get("kind", row.kind)))
    if is_new_kind := kind != keyword(row.kind):
        cells |= dict.fromkeys(("group", "price", "building_cost", "rents", "amount"), "")
    for column in COLUMNS[2:]:
        if (value := changes.values.get(column)) is not None:
            cells[column] = "|".join(map(str, value)) if isinstance(value, list) else str(value)
    amended = Row(cells, changes.place)
    amended.kind = kind if is_new_kind else row.kind
    return amended
