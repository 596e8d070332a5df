"""A seat's secret instructions on offers: which to decline, and which counters to accept."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from typing import Final

from arena.engine.base.trades.terms import book_value, deal_of, real_worth
from arena.engine.errors import ActionError, Wording, bad_payload
from arena.engine.model.money import cents
from arena.engine.model.parties import Player
from arena.engine.model.pending import Bundle, Offer
from arena.engine.registry.actions import Action
from arena.engine.registry.fields import count
from arena.engine.registry.orders import OrderKind
from arena.engine.table import Table

REMEMBERED: Final = 20  # declined offers, for each seat
_CEILING_ON_A_SALE: Final = Wording(
    "up_to is the most cash that you would pay, but this offer asks for cash.",
    "This offer asks for cash, so it cannot have a most that you would pay.",
)


def _fingerprint(table: Table, offer: Offer) -> str:
    """Return a short text that is the same for the same terms while deeds have the same owners."""
    return blake2b(f"{offer.terms()} {table.deeds.owner}".encode(), digest_size=6).hexdigest()


def _is_too_poor(table: Table, offer: Offer, percent: int) -> bool:
    worth = {"give": book_value(table, offer.give), "get": book_value(table, offer.get)}
    if offer.give.extras or offer.get.extras:  # these count at their worth, not a stated price
        with suppress(ActionError):  # the offer cannot be accepted as things stand
            for side, real in real_worth(table, offer, deal_of(table, offer)).items():
                worth[side] += cents(real) - sum(getattr(offer, side).extras.values())
    return 100 * worth["give"] < percent * worth["get"]


def note_declined(table: Table, player: Player, offer: Offer) -> None:
    """Remember that a seat with orders has declined an offer, other than by its percentage."""
    orders = table.secrets.orders.get(player.id)
    if orders and not _is_too_poor(table, offer, dict(orders.settings).get(DECLINING.name, 0)):
        mark = _fingerprint(table, offer)
        declined = (*[old for old in orders.declined if old != mark], mark)[-REMEMBERED:]
        table.secrets.orders[player.id] = orders._replace(declined=declined)


def _declines(table: Table, player: Player, percent: int) -> Iterator[Action]:
    declined = table.secrets.orders[player.id].declined
    for offer in table.state.offers:
        if table.party(offer.to).controller == player.id and (
            _is_too_poor(table, offer, percent) or _fingerprint(table, offer) in declined
        ):
            yield Action("decline_trade", {"offer": offer.id})


DECLINING: Final = OrderKind(
    "decline_below_percent",
    count(0, 1000),
    "decline offers giving under this % of the book value asked, and repeats of any you declined.",
    "offer",
    _declines,
)


def need_ceiling_fits(give: Bundle, get: Bundle) -> None:
    """Refuse `up_to` from a seller, who may take it for the least that they would accept."""
    if get.cash > give.cash:
        raise bad_payload(_CEILING_ON_A_SALE, "Leave it out.")


def set_ceiling(table: Table, offer: Offer, up_to: int) -> None:
    """Keep the most that a new offer's maker would pay, and forget those of closed offers."""
    if up_to < offer.give.cash - offer.get.cash:
        table.warn("Your ceiling is below your own offer, so it accepts no dearer counter.")
    old = table.secrets.offer_ceilings
    kept = {other.id: old[other.id] for other in table.state.offers if other.id in old}
    table.secrets.offer_ceilings = kept | {offer.id: up_to}


def meets_ceiling(table: Table, offer: Offer, counter: Offer) -> bool:
    """Return whether a counter is for the same goods, at a price within the offer's ceiling."""
    ceiling = table.secrets.offer_ceilings.get(offer.id)
    return (
        ceiling is not None
        and (counter.giver, counter.to, counter.into) == (offer.to, offer.giver, offer.into)
        and table.party(counter.to).controller == offer.by
        and replace(counter.give, cash=0) == replace(offer.get, cash=0)
        and replace(counter.get, cash=0) == replace(offer.give, cash=0)
        and counter.get.cash - counter.give.cash <= ceiling
    )
