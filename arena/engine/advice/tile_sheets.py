"""What one tile does in this position, with its real figures."""

from collections.abc import Iterator
from itertools import groupby

from arena.engine.base.rent import USUAL_ROLL, rent_of, rent_text
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import usd
from arena.engine.registry.kinds import Figure, Sheet
from arena.engine.table import Table
from arena.engine.text import plural


def tile_sheet(table: Table, tile: Tile) -> Json:
    """Return a tile's sheet: what it does, its `figures`, and a deed's `rents`."""
    kind = table.rules.tile_types[tile.kind]
    sheet = _plain_sheet(kind.description, tile) if kind.sheet is None else kind.sheet(table, tile)
    figures, rents = list(sheet.figures), []
    if kind.rent is not None:
        figures += _deed_figures(table, tile)
        rents = [*_rents_by_deeds(table, tile), *_rents_by_buildings(table, tile)]
    for other in table.board.halves[tile.index][1:]:
        figures.append(Figure("One space with", table.board.full_name(other)))
    return {
        "tile": tile.id,
        "name": table.board.full_name(tile),
        "about": sheet.about,
        "figures": list(map(_as_json, figures)),
        "rents": list(map(_as_json, rents)),
    }


def assumed_rolls(table: Table) -> dict[str, int]:
    """Return, for each deed whose rent follows the dice, the roll that a state's `rent` is for."""
    trial = table.public_copy()
    for tile in trial.board.deeds:
        trial.deeds.set(tile, trial.state.turn.seat, 0, False)
    return {
        tile.id: USUAL_ROLL
        for tile in trial.board.deeds
        if len({rent_of(trial, tile, roll) for roll in (2, USUAL_ROLL, 12)}) > 1
    }


def _as_json(figure: Figure) -> Json:
    return {name: value for name, value in figure._asdict().items() if value}


def _plain_sheet(about: str, tile: Tile) -> Sheet:
    amounts = [*map(usd, tile.amounts), *([f"{tile.percent}%"] if tile.percent else [])]
    return Sheet(about, [Figure("Amount", " / ".join(amounts))] if amounts else [])


def _deed_figures(table: Table, tile: Tile) -> Iterator[Figure]:
    yield Figure("Price", usd(tile.price))
    if table.deeds.owner[tile.index]:
        mortgaged = table.deeds.mortgaged[tile.index]
        yield Figure("Rent now", "None: mortgaged" if mortgaged else rent_text(table, tile))
    ladder = table.board.ladder[tile.index]
    for rung in dict.fromkeys(ladder):
        cost = table.board.step_cost(tile, ladder.index(rung))
        yield Figure(f"Each {_words(rung.name)}", usd(cost))
    yield from table.fire("deed_figure", tile)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _rent_with(table: Table, tile: Tile, held: int, level: int) -> str:
    """Return the tile's rent if its owner held so many of its group, with this level on it."""
    trial = table.public_copy()
    owner = table.deeds.owner[tile.index] or table.state.turn.seat
    others = [other for other in table.board.group[tile.index] if other is not tile]
    for place, other in enumerate(others, 2):
        trial.deeds.set(other, owner if place <= held else "", 0, False)
    trial.deeds.set(tile, owner, level, False)
    return rent_text(trial, tile)


def _standing(table: Table, tile: Tile) -> tuple[int, int]:
    """Return how many of its group the tile's owner holds, and its level: none if it earns none."""
    deeds = table.deeds
    if not deeds.owner[tile.index] or deeds.mortgaged[tile.index]:
        return 0, 0
    return len(deeds.siblings(tile)), deeds.level[tile.index]


def _rents_by_deeds(table: Table, tile: Tile) -> Iterator[Figure]:
    size = len(table.board.group[tile.index])
    held_now, level_now = _standing(table, tile)
    for rent, same in groupby(range(1, size + 1), lambda held: _rent_with(table, tile, held, 0)):
        counts = list(same)
        span = f"{counts[0]} to {counts[-1]}" if counts[1:] else f"{counts[0]}"
        label = "The deed" if size == 1 else f"{span} of the {size} deeds"
        yield Figure(label, rent, now=held_now in counts and not level_now)


def _rents_by_buildings(table: Table, tile: Tile) -> Iterator[Figure]:
    size = len(table.board.group[tile.index])
    held_now, level_now = _standing(table, tile)
    for level, rung in enumerate(table.board.ladder[tile.index], 1):
        label = plural(table.board.pieces(tile, level)[1], _words(rung.name))
        held = held_now if level == level_now else size
        if rung.needs == "deed":
            held = held_now or 1
            label += f", with {held} of the {size} deeds" if size > 1 else ""
        yield Figure(label, _rent_with(table, tile, held, level), now=level == level_now)
