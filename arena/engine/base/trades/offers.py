"""How offers are counted, found and closed."""

from typing import Any

from arena.engine.errors import not_allowed, quoted
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Offer
from arena.engine.registry.fields import Field, read_word
from arena.engine.table import Table
from arena.engine.text import plural


def _read_id(table: Table, value: Any) -> str:
    word = read_word(value).upper()
    return f"T{word}" if word.isdigit() else word


OFFER = Field("offer", _read_id)


def find_offer(table: Table, id: str) -> Offer:
    for offer in table.state.offers:
        if offer.id == id:
            return offer
    ids = ", ".join(offer.id for offer in table.state.offers) or "none"
    raise not_allowed(f"No offer {quoted(id)} is open; it may have closed. Open offers: {ids}.")


def has_offers_left(table: Table, player: Player) -> bool:
    """Return whether the player may make another offer in this turn."""
    allowed: int = table.options["offers_per_turn"]
    return table.state.turn.offers.count(player.id) < allowed


def need_offer_allowed(table: Table, player: Player, terms: str) -> None:
    """Refuse an offer beyond the turn's allowance, or on terms refused in this turn."""
    if not has_offers_left(table, player):
        allowed = table.options["offers_per_turn"]
        raise not_allowed(f"You may make {plural(allowed, 'offer')} a turn.", "Wait for the next.")
    if terms in table.state.turn.refused:
        raise not_allowed("Those terms were refused in this turn.", "Change them, or wait a turn.")


def count_offer(table: Table, player: Player) -> None:
    """Use up one of the player's offers, and the next serial number."""
    table.state.serial += 1
    table.state.turn.offers += (player.id,)
    if not has_offers_left(table, player):
        allowed = plural(table.options["offers_per_turn"], "offer")
        table.warn(f"This is your last offer until the next turn: a turn allows {allowed}.")


def close_offer(table: Table, offer: Offer, how: str) -> None:
    """Close an offer without a trade. `how` says why, for the log."""
    state = table.state
    state.offers = [other for other in state.offers if other.id != offer.id]
    if how in ("declined", "countered"):
        state.turn.refused += (offer.terms(),)
    table.emit("offer_closed", offer=offer.id, how=how, by=offer.giver, to=offer.to)


def close_offers_of(table: Table, party: Party) -> None:
    for offer in table.state.offers:
        if party.id in (offer.giver, offer.to, offer.into):
            close_offer(table, offer, "lapsed")


def expire_old_offers(table: Table) -> None:
    for offer in table.state.offers:
        if offer.round < table.state.round:
            close_offer(table, offer, "expired")
