"""Reads an action's payload against the game: amounts, text, tiles and parties."""

from typing import Any, Final

from arena.engine.errors import ActionError, bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal, send
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, PartyKind, Player
from arena.engine.registry.fields import (
    DROPPED,
    Field,
    parse_if_json,
    read_cents,
    read_count,
    read_list,
    read_word,
    snake_case,
)
from arena.engine.table import Table
from arena.engine.text import clean_text

MAX_TEXT: Final = 280


def read_object(table: Table, fields: dict[str, Field], given: Any) -> Json:
    """Read a payload by its fields. Raises ActionError for one that is unknown, bad or missing."""
    if not isinstance(given, dict):
        given = {} if given in (None, "", "null") else parse_if_json(given)
        if not isinstance(given, dict):
            raise bad_payload(send(f"an object such as {{}}, not {quoted(given)}."))
    values: Json = {}
    for key, value in given.items():
        name = key if key in fields else snake_case(str(key))
        if value is None or value == "" or name == DROPPED:
            continue
        if name not in fields:
            hint = did_you_mean(name, fields) if fields else "Send none."
            raise bad_payload(f"There is no field {quoted(key)}.", hint)
        if name in values:
            raise bad_payload(f"{name} is given twice.", send("it once."))
        try:
            values[name] = fields[name].read(table, value)
        except ActionError as error:
            raise error.in_field(name) from None
    for name, field in fields.items():
        if field.required and name not in values:
            raise refusal(
                "The field {field:words} ({kind}) is missing.",
                code="bad_payload",
                field=name,
                kind=field.kind,
            )
    return values


def _read_amount(table: Table, value: Any) -> int:
    amount = read_cents(value)
    if not amount:
        raise bad_payload("An amount must be at least $0.01.")
    return amount


def _read_text(table: Table, value: Any) -> str:
    if not isinstance(value, str):
        raise bad_payload(send(f"text, not {quoted(value)}."))
    text = clean_text(value)
    if len(text) > MAX_TEXT:
        raise bad_payload(f"That is {len(text):,} characters.", f"Cut it to {MAX_TEXT}.")
    return text


def read_tile(table: Table, value: Any) -> Tile:
    """Find the tile that an id or a name means."""
    tile = table.board.find(value if isinstance(value, str) else read_word(value))
    if tile is None:
        raise bad_payload(
            f"No single tile is {quoted(value)}.", did_you_mean(value, table.board.by_id)
        )
    return tile


def read_tiles(table: Table, value: Any) -> tuple[Tile, ...]:
    """Read a list of distinct tiles, in board order."""
    named = read_list(value)
    return tuple(_in_order(list({read_tile(table, one) for one in named}), len(named)))


def _in_order(distinct: list[Tile], named: int) -> list[Tile]:
    if len(distinct) < named:
        raise bad_payload("A tile is named twice.", "Name each once.")
    return distinct if named == 1 else sorted(distinct, key=lambda tile: tile.index)


def _read_some_tiles(table: Table, value: Any) -> tuple[Tile, ...]:
    tiles = read_tiles(table, value)
    if not tiles:
        raise bad_payload("Name at least one tile.")
    return tiles


def _read_levels(table: Table, value: Any) -> dict[Tile, int]:
    value = parse_if_json(value)
    if not isinstance(value, dict):
        return dict.fromkeys(_read_some_tiles(table, value), 1)
    counts = {read_tile(table, name): read_count(count) for name, count in value.items()}
    levels = {tile: counts[tile] for tile in _in_order(list(counts), len(value)) if counts[tile]}
    if not levels:
        raise bad_payload('Map at least one tile to a count above 0: {"TILE": 1}.')
    return levels


def _party_among(parties: list[Party], value: Any, noun: str) -> Party:
    word = read_word(value)
    for party in parties:
        if party.id == word:
            return party
    by_id = [party for party in parties if party.id.lower() == word.lower()]
    by_name = [p for p in parties if isinstance(p, Player) and p.name.lower() == word.lower()]
    # A seat id always means that seat, whatever a rival has called themselves.
    found = by_id if by_id and isinstance(by_id[0], Player) else by_id + by_name
    if len(found) > 1:
        raise bad_payload(
            f"{quoted(value)} could be {' or '.join(p.id for p in found)}.", "Use one."
        )
    if not found:
        hint = did_you_mean(word, [party.id for party in parties])
        raise bad_payload(f"There is no {noun} {quoted(value)}.", hint)
    return found[0]


def _traders(table: Table) -> list[Party]:
    return [party for party in table.state.parties.values() if party.id not in (BANK, POOL)]


def _read_party(table: Table, value: Any) -> Party:
    if isinstance(value, str) and value in table.state.seats:
        return table.state.seats[value]
    nouns = " or ".join(["player", *[kind.noun for kind in table.rules.party_kinds]])
    return _party_among(_traders(table), value, nouns)


def _read_player(table: Table, value: Any) -> Party:
    return _party_among(list(table.state.players), value, "player")


def read_party_of_kind(table: Table, value: Any, kind: PartyKind) -> Party:
    """Find the party of this kind that an id means."""
    parties = [party for party in table.state.parties.values() if party.kind is kind]
    return _party_among(parties, value, kind.noun)


def id_of(thing: Any) -> str:
    return str(thing.id)


def ids_of(things: Any) -> list[str]:
    return [thing.id for thing in things]


MONEY: Final = Field("money", _read_amount, dollars)
TEXT: Final = Field("text", _read_text)
TILE: Final = Field("tile", read_tile, id_of)
TILES: Final = Field("tiles", _read_some_tiles, ids_of)
LEVELS: Final = Field("levels", _read_levels, lambda levels: {t.id: n for t, n in levels.items()})
PLAYER: Final = Field("player", _read_player, id_of)
PARTY: Final = Field("party", _read_party, id_of)
