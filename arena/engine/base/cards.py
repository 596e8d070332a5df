"""Drawing from a deck, and the standard card effects."""

from typing import Any, Final

from arena.engine.base.jail import JAIL_CARD, send_to_jail
from arena.engine.base.movement import advance, land, route_to, walk
from arena.engine.errors import bad_payload, did_you_mean, quoted
from arena.engine.ledger.items import move_item
from arena.engine.ledger.payments import charge, fine, pay
from arena.engine.model.definition import Card, Json, Tile
from arena.engine.model.parties import Player
from arena.engine.model.pending import KeptCard
from arena.engine.payloads import MONEY, TILE, read_object
from arena.engine.registry.fields import Field, count, optional, read_cents, read_choice
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_MAX_CARDS_PER_MOVE: Final = 20  # cards that lead to card tiles could otherwise go on for ever


class _CardCache:
    """What has been worked out for the cards of one set of rules."""

    def __init__(self, rules: Rules) -> None:
        decks = rules.definition.decks
        self.by_id = {name: {card.id: card for card in decks[name][::-1]} for name in decks}
        self.args: dict[Card, Json] = {}
        self.routes: dict[tuple[int, str, str], list[Tile]] = {}  # by start, wanted id and kind


def card_args(table: Table, card: Card) -> Json:
    """Return a card's arguments as its effect takes them. Raises ActionError if it is broken."""
    rules = table.rules
    known = rules.once(_CardCache).args
    args = known.get(card)
    if args is None:
        if card.effect not in rules.card_effects:
            hint = did_you_mean(card.effect, rules.card_effects)
            raise bad_payload(f"There is no effect {quoted(card.effect)}.", hint)
        args = known[card] = read_object(table, rules.card_effects[card.effect].fields, card.args)
    return args


def cards_left(table: Table, deck: str) -> list[str]:
    """Return the cards left to draw, in the deck's written order."""
    state = table.state
    left = table.board.decks[deck][:]
    for gone in state.drawn.get(deck, ()):
        left.remove(gone)
    for kept in state.kept:
        if kept.deck == deck:
            left.remove(kept.card)
    return left


def _has_drawn_its_fill(events: list[Json]) -> bool:
    if len(events) < _MAX_CARDS_PER_MOVE:
        return False
    return len([event for event in events if event["type"] == "drew"]) >= _MAX_CARDS_PER_MOVE


def draw_card(table: Table, player: Player, deck: str) -> None:
    """Draw a card and play it. An empty deck is reshuffled first."""
    state = table.state
    left = cards_left(table, deck)
    if not left:
        state.drawn[deck] = ()
        left = cards_left(table, deck)
    if not left or _has_drawn_its_fill(table.events):
        return
    id = table.chance.draw(deck, left)
    card = table.rules.once(_CardCache).by_id[deck][id]
    event = {"type": "drew", "seat": player.id, "deck": deck, "card": id, "text": card.text}
    table.events.append(event)
    if id in left:  # a script may ask for a card that is already out
        state.drawn[deck] = (*state.drawn.get(deck, ()), id)
    play = table.rules.card_effects[card.effect].play
    item = play(table, player, **card_args(table, card))
    if item is not None:
        keep_card(table, KeptCard(player.id, item, deck, id))


def keep_card(table: Table, card: KeptCard) -> None:
    """Give a drawn card to its holder as an item, so that it stays out of the deck."""
    state = table.state
    move_item(table, table.bank, table.party(card.holder), card.item)
    drawn = list(state.drawn.get(card.deck, ()))
    if card.card in drawn:
        drawn.remove(card.card)
        state.drawn[card.deck] = tuple(drawn)
        state.kept.append(card)


def _draw_here(table: Table, player: Player, tile: Tile) -> None:
    draw_card(table, player, tile.kind)


def _route(table: Table, player: Player, id: str, kind: str) -> list[Tile]:
    """Return the route to the nearest tile with that id or of that kind."""
    known, key = table.rules.once(_CardCache).routes, (player.at, id, kind)
    if key not in known or table.rules.next_tile is not None:
        known[key] = route_to(table, table.tile_of(player), lambda t: t.id == id or t.kind == kind)
    return known[key]


def _advance_to(table: Table, player: Player, tile: Tile) -> None:
    route = _route(table, player, tile.id, "")
    if route:
        walk(table, player, route)
        land(table, player)


def _advance_to_nearest(
    table: Table, player: Player, kind: str, rent_factor: int = 1, roll_factor: int = 0
) -> None:
    route = _route(table, player, "", kind)
    if route:
        walk(table, player, route)
        land(table, player, rent_factor, roll_factor)


def _move_back(table: Table, player: Player, steps: int) -> None:
    advance(table, player, -steps)


def _keep_jail_card(table: Table, player: Player) -> str:
    return JAIL_CARD


def _repairs(table: Table, player: Player, per: dict[str, int]) -> None:
    bill = 0
    for tile in table.deeds.held_by(player.id):
        if table.deeds.level[tile.index]:
            rung, pieces = table.board.pieces(tile, table.deeds.level[tile.index])
            bill += pieces * per.get(rung.name, per.get(rung.repairs_as, 0))
    fine(table, player, bill, "card")


def _pay(table: Table, player: Player, amount: int) -> None:
    fine(table, player, amount, "card")


def _collect(table: Table, player: Player, amount: int) -> None:
    pay(table, table.bank, player, amount, "card")


def _pay_each(table: Table, player: Player, amount: int) -> None:
    for rival in table.rivals(player):
        charge(table, player, rival, amount, "card")


def _collect_from_each(table: Table, player: Player, amount: int) -> None:
    for rival in table.rivals(player):
        charge(table, rival, player, amount, "card")


def _read_kind(table: Table, value: Any) -> str:
    return str(read_choice(value, tuple(dict.fromkeys(tile.kind for tile in table.board.tiles))))


def _read_rates(table: Table, value: Any) -> dict[str, int]:
    if not isinstance(value, dict):
        raise bad_payload("Map buildings to amounts, as in {house = 25, hotel = 100}.")
    return {name: read_cents(amount) for name, amount in value.items()}


def register(rules: Rules) -> None:
    for deck in rules.definition.decks:
        rules.tile_type(deck, "Draw a card.", on_land=_draw_here)
    amount = {"amount": MONEY}
    factor = optional(count(1, 1000))
    effect = rules.card_effect
    effect("advance_to", "Go forward to a tile.", _advance_to, {"tile": TILE})
    effect(
        "advance_to_nearest",
        "Go forward to the nearest tile of a kind. Its rent is multiplied by rent_factor, "
        "or is roll_factor times the roll.",
        _advance_to_nearest,
        {"kind": Field("kind", _read_kind), "rent_factor": factor, "roll_factor": factor},
    )
    effect("move_back", "Go back, earning nothing.", _move_back, {"steps": count(1, 1000)})
    effect("go_to_jail", "Go to jail.", send_to_jail)
    effect("keep_jail_card", "Keep the card until it frees you from jail.", _keep_jail_card)
    effect("repairs", "Pay for each building.", _repairs, {"per": Field("rates", _read_rates)})
    effect("pay", "Pay the bank.", _pay, amount)
    effect("collect", "Collect from the bank.", _collect, amount)
    effect("pay_each", "Pay every rival.", _pay_each, amount)
    effect("collect_from_each", "Collect from every rival.", _collect_from_each, amount)
    rules.event("drew", "{seat:party} drew {text:card}", importance="routine")
