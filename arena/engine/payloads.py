"""Reads an action's payload against the game: amounts, text, tiles and parties."""

from typing import Any, Final

from arena.engine.errors import ActionError, bad_payload, did_you_mean, quoted
from arena.engine.model.deeds import TILE_INDEX
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal, send
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, PartyKind, Player
from arena.engine.registry.fields import (
    DROPPED,
    Field,
    is_filler,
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
# What to send in a field, where the name of its kind does not say.
_KIND_WORDS: Final = {
    "corp": "a ticker",
    "levels": "a count for each tile",
    "loan": "a loan's id",
    "loans": "a list of loans' ids",
    "offer": "an offer's id",
    "option": "one of the choice's options",
    "ticker": "a name for the corporation",
}


def read_object(
    table: Table, fields: dict[str, Field], given: Any, forgiving: bool = False
) -> Json:
    """Read a payload by its fields. Raises ActionError for one that is unknown, bad or missing.

    `forgiving` is for what a player sends: a filler that cannot be read counts as left out.
    """
    if not isinstance(given, dict):
        empty = given in (None, "", "null") or (forgiving and is_filler(given))
        given = {} if empty else parse_if_json(given)
        if not isinstance(given, dict):
            raise bad_payload(send(f"an object such as {{}}, not {quoted(given)}."))
    values: Json = {}
    for key, value in given.items():
        field = fields.get(key)
        name: str = snake_case(str(key)) if field is None else key
        if value is None or (isinstance(value, str) and not value) or name == DROPPED:
            continue
        if field is None and (field := fields.get(name)) is None:
            if forgiving and is_filler(value) and value not in (0, "0"):
                continue  # but not for false: {"accept": false} must not accept
            known = [n for n, f in fields.items() if not f.only_with or table.options[f.only_with]]
            hint = did_you_mean(name, known) if known else "Send none."
            raise bad_payload(f"There is no field {quoted(key)}.", hint)
        if name in values:
            raise bad_payload(f"{name} is given twice.", send("it once."))
        if forgiving and field.kind == "offer" and not field.required and is_filler(value):
            continue  # any word reads as an offer's id
        try:
            values[name] = field.read(table, value)
        except ActionError as error:
            if forgiving and field.kind == "flag" and value in (0, 1, "0", "1"):
                values[name] = value in (1, "1")
            elif not (forgiving and _counts_as_left_out(field, value)):
                raise error.in_field(name) from None
    if len(values) < len(fields):
        _need_required(fields, values)
    return values


def _need_required(fields: dict[str, Field], values: Json) -> None:
    for name, field in fields.items():
        if field.required and name not in values:
            raise refusal(
                "The field {field:words} ({kind}) is missing.",
                code="bad_payload",
                field=name,
                kind=_KIND_WORDS.get(field.kind, field.kind),
            )


def _is_zero(value: Any) -> bool:
    """Return whether a value is 0, as a number or as text, and not false."""
    return value is not False and value in (0, "0")


def _counts_as_left_out(field: Field, value: Any) -> bool:
    return not field.required and is_filler(value) and not (field.keeps_zero and _is_zero(value))


def warn_of_zeros(table: Table, fields: dict[str, Field], given: Any, values: Json) -> None:
    """Warn of each number that was sent as 0 and read as left out: it may have been meant."""
    sent = parse_if_json(given)
    for key, value in sent.items() if isinstance(sent, dict) else ():
        name = snake_case(str(key))
        is_number = name in fields and fields[name].kind in ("money", "count")
        if is_number and name not in values and _is_zero(value):
            table.warn("A 0 for {field:words} counts as left out.", field=name)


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
    if isinstance(value, str) and value in table.board.by_id:
        return table.board.by_id[value]
    tile = table.board.find(value if isinstance(value, str) else read_word(value))
    if tile is None:
        raise bad_payload(
            f"No single tile is {quoted(value)}.", did_you_mean(value, table.board.by_id)
        )
    return tile


def read_tiles(table: Table, value: Any) -> tuple[Tile, ...]:
    """Read a list of distinct tiles, in board order."""
    named = read_list(value)
    if len(named) == 1:
        return (read_tile(table, named[0]),)
    return tuple(_in_order(list({read_tile(table, one) for one in named}), len(named)))


def _in_order(distinct: list[Tile], named: int) -> list[Tile]:
    if len(distinct) < named:
        raise bad_payload("A tile is named twice.", "Name each once.")
    return sorted(distinct, key=TILE_INDEX)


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
    if len(value) == 1 and all(counts.values()):
        return counts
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
    if isinstance(value, str) and value in table.state.parties and value not in (BANK, POOL):
        return table.state.parties[value]
    nouns = " or ".join(["player", *[kind.noun for kind in table.rules.party_kinds]])
    return _party_among(_traders(table), value, nouns)


def _read_player(table: Table, value: Any) -> Party:
    return _party_among(list(table.state.players), value, "player")


def read_party_of_kind(table: Table, value: Any, kind: PartyKind) -> Party:
    """Find the party of this kind that an id means."""
    named = table.state.parties.get(value) if isinstance(value, str) else None
    if named is not None and named.kind is kind:
        return named
    parties = [party for party in table.state.parties.values() if party.kind is kind]
    return _party_among(parties, value, kind.noun)


def id_of(thing: Any) -> str:
    return str(thing.id)


def ids_of(things: Any) -> list[str]:
    return [thing.id for thing in things]


MONEY: Final = Field("money", _read_amount, dollars)
# For an amount that means "all of it" or "the usual price" when it is left out.
OPTIONAL_MONEY: Final = Field("money", _read_amount, dollars, required=False, keeps_zero=True)
TEXT: Final = Field("text", _read_text)
TILE: Final = Field("tile", read_tile, id_of)
TILES: Final = Field("tiles", _read_some_tiles, ids_of)
LEVELS: Final = Field("levels", _read_levels, lambda levels: {t.id: n for t, n in levels.items()})
PLAYER: Final = Field("player", _read_player, id_of)
PARTY: Final = Field("party", _read_party, id_of)
