"""Turns a game's files into a definition, remembering the line that each part came from."""

from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Final

from arena.engine.errors import did_you_mean, quoted
from arena.engine.model.definition import Card, Definition, Rung, Tile
from arena.engine.model.money import cents
from arena.engine.setup import register_modules
from arena.files.problems import FileLine
from arena.files.toml_tables import TomlTable, read_toml
from arena.loader import limits
from arena.loader.board.reading import DraftBoard, read_board
from arena.loader.board.rows import Row
from arena.loader.cells import ID, ID_RULE, keyword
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
    board: DraftBoard
    rungs: list[TomlTable]
    decks: dict[str, FileLine]
    cards: dict[str, dict[str, TomlTable]]
    options: dict[str, TomlTable]
    decks_read: bool
    code_loaded: bool

    @property
    def rows(self) -> list[Row]:
        return self.board.rows


def make_draft(source: GameSource) -> DraftGame:
    """Build a definition from a game's files, reporting bad values and going on without them."""
    own = source.own
    rungs = source.settings_for("buildings").tables("buildings")
    if len(rungs) > limits.MAX_BUILDINGS:
        cause = f"There are {len(rungs):,} kinds of building."
        rungs[limits.MAX_BUILDINGS].place.report(cause, f"Keep to {limits.MAX_BUILDINGS}.")
        rungs = []
    ladder = tuple(map(_rung, rungs))
    decks: dict[str, FileLine] = {}
    cards, decks_read = _cards(source, decks)
    options = _options(source)
    code = [(layer.id, layer.file("rules.py")) for layer in source.layers]
    plugins = [load_plugin(game_id, place) for game_id, place in code if place]
    game = Definition(
        id=own.id,
        name=own.settings.text("name") or own.id,
        blurb=own.settings.text("blurb"),
        tiles=(),
        anchors={},
        options={name: table.values[name] for name, table in options.items()},
        decks=dict.fromkeys(cards, ()),
        plugins=(find_plugin("speed_die"), *filter(None, plugins)),
    )
    needs_building_cost = any(rung.cost is None for rung in ladder)
    board = read_board(source, needs_building_cost, partial(_known_kinds, game))
    game.tiles = tuple(row.tile(index) for index, row in enumerate(board.rows))
    anchors = {name: table.text(name) for name, table in source.merged("anchors").items()}
    game.anchors = {name: board.id_meant(word) for name, word in anchors.items() if word}
    game.junctions = _junctions(source.settings_for("junctions"), board)
    game.ladder = ladder
    if source.layers_from("decks.toml")[0] is not own:  # a board need not use every inherited deck
        kept = {tile.kind for tile in game.tiles} | set(map(_name, own.settings.table("cards")))
        cards = {name: deck for name, deck in cards.items() if name in kept}
    game.decks = {name: tuple(_card(*c) for c in deck.items()) for name, deck in cards.items()}
    return DraftGame(game, source, board, rungs, decks, cards, options, decks_read, all(plugins))


def _name(written: str) -> str:
    """Return the name of a deck or a building: "Community Chest" is community_chest."""
    return written if ID.match(written) or not ID.match(keyword(written)) else keyword(written)


def _known_kinds(game: Definition, rows: list[Row]) -> list[str]:
    """Return the kinds that a game's decks and rules register, before its tiles are settled."""
    tiles = tuple(Tile(i, row.id, row.text("name"), row.kind) for i, row in enumerate(rows))
    for options in (game.options, {}):  # a bad option is reported later
        with suppress(Exception):
            bare = replace(game, tiles=tiles, anchors={"start": tiles[0].id}, options=options)
            return list(register_modules(bare, {}).tile_types)
    return [row.kind for row in rows]  # its rules.py needs the finished board


def _rung(table: TomlTable) -> Rung:
    table.allow([each.name for each in fields(Rung)])
    table.require("name")
    name = _name(table.text("name"))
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
    source: GameSource, places: dict[str, FileLine]
) -> tuple[dict[str, dict[str, TomlTable]], bool]:
    """Return each deck's cards and whether decks.toml could be read, and fill in `places`."""
    layers = source.layers_from("decks.toml")
    place = layers[0].file("decks.toml")
    file = read_toml(place) if place else None
    changes = [layer.settings.table("cards") for layer in layers]
    decks: dict[str, dict[str, TomlTable]] = {}
    for table in changes if file is None else [file, *changes]:
        for written in table:
            name = _name(written)
            deck, cards = decks.setdefault(name, {}), table.table(written)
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
            stocks = [
                f"{_name(rung.text('name'))}_stock" for rung in layer.settings.tables("buildings")
            ]
        table = layer.settings.table("options")
        options |= {name: table for name in table if table.is_storable(name)}
    return options


def _junctions(settings: TomlTable, board: DraftBoard) -> tuple[tuple[str, str], ...]:
    wanted = 'pairs of tile ids, such as [["north-gate", "south-gate"]]'
    pairs = settings.list_of("junctions", list, wanted)
    if len(pairs) > limits.MAX_TILES or any(
        [type(half) for half in pair] != [str, str] for pair in pairs
    ):
        settings.refuse("junctions", wanted)
        return ()
    return tuple((board.id_meant(one), board.id_meant(other)) for one, other in pairs)
