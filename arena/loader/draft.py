"""Turns a game's files into a definition, remembering the line that each part came from."""

from dataclasses import dataclass, fields
from typing import Final

from arena.engine.errors import did_you_mean, quoted
from arena.engine.model.definition import Card, Definition, Rung
from arena.engine.model.money import cents
from arena.files.problems import FileLine
from arena.files.toml_tables import TomlTable, read_toml
from arena.loader import limits
from arena.loader.board_csv import COLUMNS, Row, read_board
from arena.loader.cells import ID, ID_RULE
from arena.loader.extends import GameSource
from arena.loader.plugins import find_plugin, load_plugin

_CARD_KEYS: Final = ("text", "effect", "copies")


@dataclass(frozen=True, slots=True)
class DraftGame:
    """A definition that is yet to be checked, with the row or table that each part came from.

    The rows and rungs stand in the same order as the definition's tiles and ladder.
    """

    definition: Definition
    source: GameSource
    rows: list[Row]  # empty if the board could not be read
    rungs: list[TomlTable]
    decks: dict[str, FileLine]
    cards: dict[str, dict[str, TomlTable]]
    options: dict[str, TomlTable]
    decks_read: bool
    code_loaded: bool


def make_draft(source: GameSource) -> DraftGame:
    """Build a definition from a game's files, reporting bad values and going on without them."""
    own = source.own
    rows = _rows(source)
    tiles = tuple(row.tile(index) for index, row in enumerate(rows))
    rungs = source.settings_for("buildings").tables("buildings")
    if len(rungs) > limits.MAX_BUILDINGS:
        cause = f"There are {len(rungs):,} kinds of building."
        rungs[limits.MAX_BUILDINGS].place.report(cause, f"Keep to {limits.MAX_BUILDINGS}.")
        rungs = []
    ladder = tuple(map(_rung, rungs))
    decks: dict[str, FileLine] = {}
    cards, decks_read = _cards(source, {tile.kind for tile in tiles}, decks)
    options = _options(source)
    code = [(layer.id, layer.file("rules.py")) for layer in source.layers]
    plugins = [load_plugin(game_id, place) for game_id, place in code if place]
    anchors = {name: table.text(name) for name, table in source.merged("anchors").items()}
    definition = Definition(
        id=own.id,
        name=own.settings.text("name") or own.id,
        blurb=own.settings.text("blurb"),
        tiles=tiles,
        anchors={name: tile_id for name, tile_id in anchors.items() if tile_id},
        options={name: table.values[name] for name, table in options.items()},
        junctions=_junctions(source.settings_for("junctions")),
        ladder=ladder,
        decks={name: tuple(_card(*c) for c in deck.items()) for name, deck in cards.items()},
        plugins=(find_plugin("speed_die"), *filter(None, plugins)),
    )
    return DraftGame(
        definition, source, rows, rungs, decks, cards, options, decks_read, all(plugins)
    )


def _rows(source: GameSource) -> list[Row]:
    layers = source.layers_from("board.csv")
    place = layers[0].file("board.csv")
    if place is None and source.complete:
        fix = 'Add one, or take another game\'s with a line such as: extends = "classic"'
        source.own.settings.place.report("The folder has no board.csv.", fix)
    rows = (read_board(place) if place else None) or []
    for layer in layers if rows else ():
        changes = layer.settings.table("tiles")
        for tile_id in changes:
            ids = [row.id for row in rows]
            if tile_id in ids:
                rows[ids.index(tile_id)] = _amended(
                    rows[ids.index(tile_id)], changes.table(tile_id)
                )
            else:
                changes.at(tile_id).report(
                    f"No tile is {quoted(tile_id)}.", did_you_mean(tile_id, ids)
                )
    return rows


def _amended(row: Row, changes: TomlTable) -> Row:
    """Return a row with the changes that a game.toml makes to it.

    A tile given another kind keeps only its name and its place on the board.
    """
    changes.allow(COLUMNS[2:])
    cells = row.cells | {"id": row.id}
    if changes.values.get("kind", row.text("kind")) != row.text("kind"):
        cells |= dict.fromkeys(("group", "price", "building_cost", "rents", "amount"), "")
    for column in COLUMNS[2:]:
        if (value := changes.values.get(column)) is not None:
            cells[column] = "|".join(map(str, value)) if isinstance(value, list) else str(value)
    return Row(cells, changes.place)


def _rung(table: TomlTable) -> Rung:
    table.allow([each.name for each in fields(Rung)])
    table.require("name")
    name = table.text("name")
    if name and not ID.match(name):
        table.at("name").report(f"{quoted(name)} cannot be a building's name.", ID_RULE)
    return Rung(
        name=name,
        on=tuple(table.list_of("on", str, 'tile kinds, such as ["street"]')) or ("street",),
        fit=table.whole_number("fit", 1, 1, limits.MAX_FIT),
        stock=table.whole_number("stock", 0, 0, limits.MAX_STOCK),
        cost=cents(table.number("cost", 0, 0, limits.MAX_DOLLARS)) if "cost" in table else None,
        refund=table.number("refund", 50, 0, 100),
        needs=table.choice("needs", ("deed", "majority", "group"), "group"),
        after_all=table.flag("after_all"),
        rent_factor=table.whole_number("rent_factor", 0, 0, limits.MAX_RENT_FACTOR),
        repairs_as=table.text("repairs_as"),
    )


def _cards(
    source: GameSource, kinds: set[str], places: dict[str, FileLine]
) -> tuple[dict[str, dict[str, TomlTable]], bool]:
    """Return each deck's cards and whether decks.toml could be read, and fill in `places`."""
    layers = source.layers_from("decks.toml")
    place = layers[0].file("decks.toml")
    file = read_toml(place) if place else None
    changes = [layer.settings.table("cards") for layer in layers]
    decks: dict[str, dict[str, TomlTable]] = {}
    for table in changes if file is None else [file, *changes]:
        for name in table:
            deck, cards = decks.setdefault(name, {}), table.table(name)
            places[name] = cards.place
            if not ID.match(name):
                cards.place.report(f"{quoted(name)} cannot be a deck's name.", ID_RULE)
            for card_id in cards:
                card = cards.table(card_id)
                if card.whole_number("copies", 1, 0, limits.MAX_COPIES) == 0:
                    if not deck.pop(card_id, None) and "effect" not in card:
                        cause = f"There is no card {quoted(card_id)} to remove."
                        card.place.report(cause, did_you_mean(card_id, deck))
                elif isinstance(cards.values[card_id], dict):
                    deck[card_id] = card
    if layers[0] is not source.own:  # a new board need not use every deck that it inherits
        decks = {name: deck for name, deck in decks.items() if name in kinds or name in changes[-1]}
    if (count := sum(map(len, decks.values()))) > limits.MAX_CARDS:
        where = place or source.own.settings.at("cards")
        where.report(f"There are {count:,} cards.", f"Keep to {limits.MAX_CARDS:,}.")
        return {}, False
    return decks, file is not None or place is None


def _card(card_id: str, table: TomlTable) -> Card:
    table.require("text", "effect")
    args = {
        key: table.values[key] for key in table if key not in _CARD_KEYS and table.is_storable(key)
    }
    copies = table.whole_number("copies", 1, 0, limits.MAX_COPIES)
    return Card(card_id, table.text("text"), table.text("effect"), args, copies)


def _options(source: GameSource) -> dict[str, TomlTable]:
    """Return the table that sets each option.

    A game that brings its own buildings does not inherit the stock of the old ones.
    """
    options: dict[str, TomlTable] = {}
    stocks: list[str] = []
    for layer in source.layers:
        if "buildings" in layer.settings:
            options = {name: table for name, table in options.items() if name not in stocks}
            stocks = [f"{rung.text('name')}_stock" for rung in layer.settings.tables("buildings")]
        table = layer.settings.table("options")
        options |= {name: table for name in table if table.is_storable(name)}
    return options


def _junctions(settings: TomlTable) -> tuple[tuple[str, str], ...]:
    wanted = 'pairs of tile ids, such as [["north-gate", "south-gate"]]'
    pairs = settings.list_of("junctions", list, wanted)
    if any([type(half) for half in pair] != [str, str] for pair in pairs):
        settings.refuse("junctions", wanted)
        return ()
    return tuple((one, other) for one, other in pairs)
