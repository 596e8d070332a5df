"""Floating a corporation."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Final

from arena.engine.errors import bad_payload, not_allowed, quoted
from arena.engine.finance.corporations.charters import Charter, charters
from arena.engine.finance.corporations.party import CORPORATION
from arena.engine.ledger.permissions import need_deeds, need_no_claim
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import TILES, ids_of
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import Field, read_word
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

FIRST_SHARES: Final = 12_000
MAX_FLOATED: Final = 20  # by one player: empty shells would swell every agent's state
_RESERVED: Final = re.compile(r"P[1-8]|BANK")


def _read_ticker(table: Table, value: Any) -> str:
    word = read_word(value)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,7}", word):
        raise bad_payload(f"{quoted(value)} is not 1 to 8 letters and digits, a letter first.")
    return word.upper()


def need_unmortgaged(table: Table, tile: Tile) -> None:
    if table.deeds.mortgaged[tile.index]:
        raise refusal(
            "{tile:tile} is mortgaged and cannot enter a corporation.",
            "Unmortgage it.",
            tile=tile.id,
        )


def need_movable(table: Table, player: Player, tiles: tuple[Tile, ...]) -> None:
    """Refuse unless the player may put these deeds into a corporation."""
    need_no_claim(table, player, "move deeds into a corporation")
    need_deeds(table, player, tiles)
    for tile in tiles:
        need_unmortgaged(table, tile)
        left = [other.id for other in _moves_with(table, tile) if other not in tiles]
        if left:
            raise refusal("A group with buildings goes in whole.", "Add {tiles:tiles}.", tiles=left)


def _moves_with(table: Table, tile: Tile) -> Iterable[Tile]:
    return table.deeds.siblings(tile) if table.deeds.built_in_group(tile) else [tile]


def _create_ipo(table: Table, player: Player, ticker: str, properties: tuple[Tile, ...]) -> Effect:
    if _RESERVED.fullmatch(ticker) or ticker in table.state.parties:
        raise not_allowed(f"The ticker {ticker} is reserved or has been used.", "Pick another.")
    if len([c for c in charters(table).of.values() if c.founder == player.id]) >= MAX_FLOATED:
        raise not_allowed(
            f"A player floats {MAX_FLOATED} corporations a game.", "Add to one instead."
        )
    need_movable(table, player, properties)

    def found() -> None:
        table.add_party(Party(ticker, player.id, CORPORATION))
        charters(table).of[ticker] = Charter(player.id)
        player.shares[ticker] = FIRST_SHARES
        for tile in properties:
            table.deeds.hand_over(tile, ticker)
        table.emit("ipo", seat=player.id, corp=ticker, tiles=ids_of(properties))

    return found


def movable_lots(table: Table, player: Player) -> Iterator[list[str]]:
    """Yield each smallest set of the player's deeds that can go into a corporation."""
    for tile in table.deeds.held_by(player.id):
        if not table.deeds.mortgaged[tile.index]:
            yield ids_of(_moves_with(table, tile))


def need_a_lot(table: Table, player: Player) -> None:
    if next(movable_lots(table, player), None) is None:
        which = "unmortgaged deed" if table.deeds.held_by(player.id) else "deed"
        raise not_allowed(f"You have no {which} of your own to put in.")


def _ipos(table: Table, player: Player) -> Iterator[Json]:
    number = len(charters(table).of) + 1
    while f"CO{number}" in table.state.parties:
        number += 1
    for lot in movable_lots(table, player):
        yield {"ticker": f"CO{number}", "properties": lot}


ACTIONS = (
    ActionKind(
        "create_ipo",
        "Form a corporation from deeds of yours; you get all its shares and the chair.",
        _create_ipo,
        {"ticker": Field("ticker", _read_ticker), "properties": TILES},
        _ipos,
        needs=need_a_lot,
    ),
)


def register(rules: Rules) -> None:
    rules.event(
        "ipo",
        "{seat:party} floated {corp} with {tiles:tiles}",
        "{seat:party} will float {corp} with {tiles:tiles}",
        importance="major",
    )
