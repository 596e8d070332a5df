"""Builds `Definition.look`: all that a page needs to draw a game, as plain data."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final
from urllib.parse import quote

from arena.engine.errors import did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.files.toml_tables import TomlTable, read_toml
from arena.loader.board.rows import Row
from arena.loader.catalog import assets_of
from arena.loader.cells import keyword, number, squeezed
from arena.loader.draft import DraftGame
from arena.loader.extends import GameSource
from arena.loader.look import layout
from arena.loader.look.layout import CELL, Drawing, Frame
from arena.loader.look.themes import colour_names, themes

_COLOUR: Final = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


def make_look(draft: DraftGame) -> Json:
    """Return a game's layout, colours and art, reporting the problems in them."""
    source = draft.source
    shape = source.settings_for("layout").choice("layout", layout.SHAPES, "square")
    assets = [
        (path, f"/game-assets/{layer.id}/{quote(path)}")
        for layer in source.layers
        for path in assets_of(layer.folder)
    ]
    look = {
        "layout": shape,
        "theme": source.settings_for("theme").choice("theme", themes(), ""),
        "palette": _palette(source),
        "colours": _group_colours(draft),
        "art": {Path(path).stem: url for path, url in assets if path.startswith("art/")},
        "decorations": [url for path, url in assets if path == "decorations.js"],
    }
    if draft.rows and source.complete:
        look |= _geometry(draft, shape)
    return {name: value for name, value in look.items() if value}


def _geometry(draft: DraftGame, shape: str) -> Json:
    loops = _loops(draft)
    rows = [row for loop in loops for row in loop]
    drawing = _drawing(draft.source, shape, [len(loop) for loop in loops])
    frames = drawing.frames
    placed = set()
    for i, row in enumerate(rows):
        if frame := _frame_from_cells(row, required=shape == "free"):
            frames[i] = frame
            placed.add(i)
    if shape != "free" or len(placed) == len(rows):
        for later, earlier in {j: i for i, j in layout.overlaps(frames, placed)}.items():
            moved, other = (later, earlier) if later in placed else (earlier, later)
            cause = f"{rows[moved].id} overlaps {rows[other].id} (line {rows[other].place.line})."
            rows[moved].place.report(cause, "Change its x or y: a tile is 1 wide and 1 high.")
    at = {row.id: frame for row, frame in zip(rows, frames, strict=True)}
    if shape == "free":
        steps = [(loop[i - 1].id, row.id) for loop in loops for i, row in enumerate(loop)]
        drawing.links = [(at[one][:2], at[other][:2]) for one, other in steps]
    centre = drawing.centre or layout.open_middle(frames)
    return {
        "view": _rounded(layout.view_box([*frames, centre])),
        "centre": _rounded(centre[:4]),
        "frames": {tile_id: _rounded(frame) for tile_id, frame in at.items()},
        "dividers": [_rounded(box[:4]) for box in drawing.dividers],
        "links": [_rounded((*start, *end)) for start, end in drawing.links],
    }


def _loops(draft: DraftGame) -> list[list[Row]]:
    """Return the rows of each loop, outermost first."""
    found = list(dict.fromkeys(row.loop for row in draft.rows))
    settings = draft.source.settings_for("loops")
    written = settings.list_of("loops", str, 'loop names, such as ["outer", "inner"]')
    listed = list(dict.fromkeys(map(keyword, written)))
    for name in listed:
        if name not in found:
            settings.at("loops").report(
                f"No tile is on loop {quoted(name)}.", did_you_mean(name, found)
            )
    for row in draft.rows if listed else ():
        if row.loop not in listed:
            cause = f"Loop {quoted(row.loop)} is not among the loops of game.toml."
            row.place.report(cause, did_you_mean(row.loop, listed))
    order = dict.fromkeys(name for name in listed + found if name in found)
    return [[row for row in draft.rows if row.loop == name] for name in order]


def _drawing(source: GameSource, shape: str, loops: list[int]) -> Drawing:
    unplaced = Drawing([Frame(0, 0, CELL, CELL)] * sum(loops))
    if shape == "free":
        return unplaced
    bands = _bands(source.settings_for("bands"), loops) if shape in ("rings", "squares") else loops
    if shape in ("ring", "rings"):
        return layout.rings(bands, one_walk=len(loops) == 1)
    if min(bands) < 4:
        cause = f"A {shape} layout needs four tiles to a track, and one has {min(bands)}."
        source.settings_for("layout").at("layout").report(
            cause, 'Add tiles, or set layout = "ring".'
        )
        return unplaced
    aspect = source.settings_for("aspect").number("aspect", 1.6, 1, 4)
    return layout.squares(bands, aspect if shape == "rectangle" else 1)


def _bands(settings: TomlTable, loops: list[int]) -> list[int]:
    bands: list[int] = settings.list_of("bands", int, "tile counts, such as [12, 10, 8]")
    if bands and (sum(bands) != sum(loops) or min(bands) < 1):
        cause = f"bands {bands} do not share out the board's {sum(loops)} tiles."
        settings.at("bands").report(cause, f"Give counts above zero that add up to {sum(loops)}.")
        return loops
    return bands or loops


def _frame_from_cells(row: Row, required: bool) -> Frame | None:
    x, y, angle = (row.read(column, number, 0.0) for column in ("x", "y", "angle"))
    if row.text("x") and row.text("y"):
        return Frame(x * CELL, y * CELL, CELL, CELL, angle % 360)
    if required or row.text("x") or row.text("y") or angle:
        row.place.report("This tile has no position.", "Fill in both its x and its y.")
    return None


def _rounded(values: Iterable[float]) -> list[float]:
    rounded = (round(value, 1) for value in values)
    return [int(value) if value == int(value) else value for value in rounded]


def _group_colours(draft: DraftGame) -> dict[str, str]:
    groups = dict.fromkeys(tile.group for tile in draft.definition.tiles if tile.group)
    by_letters = {squeezed(group): group for group in groups}
    colours = {}
    for key, table in draft.source.merged("colours").items():
        is_own = table.place.file == draft.source.own.settings.place.file
        if group := key if key in groups else by_letters.get(squeezed(key)):
            colours[group] = _colour(table, key)
        elif is_own and draft.rows:
            table.at(key).report(f"No tile has the group {quoted(key)}.", did_you_mean(key, groups))
    return colours


def _palette(source: GameSource) -> Json:
    """Read theme.toml: colours laid over every theme, the dark ones or the light ones."""
    palette: Json = {}
    for layer in source.layers:
        if (place := layer.file("theme.toml")) and (file := read_toml(place)):
            file.allow(("all", "dark", "light"))
            for scheme in ("all", "dark", "light"):
                table = file.table(scheme)
                table.allow(colour_names())
                for name in table:
                    palette.setdefault(scheme, {})[name] = _colour(table, name)
    return palette


def _colour(table: TomlTable, key: str) -> str:
    colour = str(table.values[key])
    if not _COLOUR.fullmatch(colour):
        table.refuse(key, 'a colour such as "#1f9e96"')
    return colour
