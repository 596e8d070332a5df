"""A game set up in a chosen position, with chosen dice and cards to come."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from arena.engine.base.cards import cards_left, keep_card
from arena.engine.base.jail import JAIL_CARD
from arena.engine.errors import SetupError, did_you_mean, quoted
from arena.engine.ledger.cash import move_cash
from arena.engine.ledger.items import move_item
from arena.engine.model.definition import Definition
from arena.engine.model.money import cents
from arena.engine.model.parties import Player
from arena.engine.model.pending import KeptCard
from arena.engine.table import Table
from arena.loader.loading import load_game
from arena.play.game import Game

T = TypeVar("T")


def _find(name: str, known: Mapping[str, T], noun: str) -> T:
    if name not in known:
        raise SetupError(f"There is no {noun} {quoted(name)}. {did_you_mean(name, known)}")
    return known[name]


def _hand_out(table: Table, player: Player, item: str) -> None:
    """A jail card comes out of a deck, as it would in play."""
    _find(item, table.rules.items, "item")
    for deck, cards in table.rules.definition.decks.items():
        for card in cards:
            if (
                item == JAIL_CARD
                and card.effect == "keep_jail_card"
                and card.id in cards_left(table, deck)
            ):
                table.state.drawn[deck] = (*table.state.drawn.get(deck, ()), card.id)
                keep_card(table, KeptCard(player.id, item, deck, card.id))
                return
    move_item(table, table.bank, player, item)


def scenario(
    game: str | Path | Definition = "mortgage",
    *,
    players: int | Sequence[str] = 2,
    cash: Mapping[str, float] | None = None,
    owns: Mapping[str, Mapping[str, int] | Iterable[str]] | None = None,
    at: Mapping[str, str] | None = None,
    dice: Iterable[Sequence[Any]] = (),
    cards: Mapping[str, Iterable[str]] | None = None,
    options: Mapping[str, Any] | None = None,
    jailed: Iterable[str] = (),
    mortgaged: Iterable[str] = (),
    items: Mapping[str, Mapping[str, int]] | None = None,
    seed: int | str = 0,
) -> Game:
    """Return a game in a chosen position, on p1's turn.

    `dice` go to whoever throws next. After them, the seed takes over.
    """
    definition = game if isinstance(game, Definition) else load_game(game)
    names = [f"Player {n + 1}" for n in range(players)] if isinstance(players, int) else players
    made = Game(definition, names, seed, options)
    table = made.table
    seats, tiles = table.state.seats, table.board.by_id
    for seat, amount in (cash or {}).items():
        player = _find(seat, seats, "seat")
        move_cash(table, player, table.bank, player.cash, "start")
        move_cash(table, table.bank, player, cents(amount), "start")
    deeds = {tile.id: tile for tile in table.board.deeds}
    for seat, held in (owns or {}).items():
        for id, level in (held if isinstance(held, Mapping) else dict.fromkeys(held, 0)).items():
            tile = _find(id, deeds, "deed")
            top = len(table.board.ladder[tile.index])
            if not 0 <= level <= top:
                raise SetupError(f"{id} has levels 0 to {top}, not {level}.")
            table.deeds.set(tile, _find(seat, seats, "seat").id, level, False)
    for id in mortgaged:
        tile = _find(id, deeds, "deed")
        if not table.deeds.owner[tile.index]:
            raise SetupError(f"{id} cannot be mortgaged while unowned. Name it in owns too.")
        table.deeds.set(tile, table.deeds.owner[tile.index], 0, True)
    for seat, id in (at or {}).items():
        _find(seat, seats, "seat").at = _find(id, tiles, "tile").index
    for seat in jailed:
        player = _find(seat, seats, "seat")
        player.in_jail, player.at = True, tiles[_find("jail", definition.anchors, "anchor")].index
    for seat, counts in (items or {}).items():
        for item, count in counts.items():
            for _ in range(count):
                _hand_out(table, _find(seat, seats, "seat"), item)
    table.chance.script["dice"] = [list(faces) for faces in dice]
    for deck, ids in (cards or {}).items():
        known = {card.id: card.id for card in _find(deck, definition.decks, "deck")}
        table.chance.script[deck] = [_find(id, known, "card") for id in ids]
    return made
