"""Wording offers and counter-offers, and knowing which have been turned down."""

from functools import lru_cache
from math import ceil, floor
from random import Random
from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view.deed_terms import DeedTerms
from arena.play.view.values import OfferInfo, Terms
from bots.reference.strategy import common_moves
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.ownership import PLAIN_PARTS, at_price, net_cash, turned_round

PRICE_STEP: Final = 0.025  # of an average deed: prices are multiples of this
# A counter-offer asks this much above the least price, as a part of it or of an average deed.
LEAST_MARKUP: Final = 0.08
MOST_MARKUP: Final = 0.3


def terms_of(offer: OfferInfo) -> Terms:
    return Terms(offer.sender, offer.to, offer.give, offer.get, offer.into)


def deed_terms(sender: str, to: str, given: list[DeedTerms], wanted: list[DeedTerms]) -> Terms:
    """Return the terms of an exchange of deeds, with no price yet."""
    return Terms(sender, to, _bundle(given), _bundle(wanted))


def _bundle(deeds: list[DeedTerms]) -> Json:
    return {"properties": [deed.id for deed in deeds]} if deeds else {}


def proposal(view: View, terms: Terms, note: str | None = None, counters: str = "") -> Action:
    """Return the move that makes an offer, for the seat or a corporation that it chairs."""
    payload: Json = {"to": terms.to, "give": terms.give, "get": terms.get}
    if counters:
        payload["counters"] = counters
    return Action("propose_trade", common_moves.payload_for(view, terms.sender, payload), note)


def propose(view: View, terms: Terms, note: str, counters: str = "") -> Action | None:
    """Return the `proposal`, or None if it would be refused or has been declined."""
    if was_declined(view, terms):
        return None
    return common_moves.if_allowed(view, proposal(view, terms, note, counters))


def was_declined(view: View, terms: Terms) -> bool:
    """Return whether the addressee has turned down these goods in this turn, at no worse price."""
    return any(
        net_cash(old) >= net_cash(terms) and _goods(old) == _goods(terms) for old in view.declined
    )


def _goods(terms: Terms) -> str:
    """Return a text that is the same for the same parties and goods, in any order."""
    goods = at_price(terms, 0)
    sides = [
        sorted([(part, sorted(what) if part == "properties" else what) for part, what in s.items()])
        for s in (goods.give, goods.get)
    ]
    return f"{terms.sender} {terms.to} {sides}"


def round_up(view: View, price: float) -> int:
    step: int = max(1, round(PRICE_STEP * board_values_of(view).average_price))
    return step * ceil(price / step)


def can_counter(view: View, offer: OfferInfo) -> bool:
    """Return whether an offer has goods to put a price on, and the seat an offer left to do it."""
    goods = at_price(counter_terms(view, offer), 0)
    return (
        bool(goods.give or goods.get)
        and view.offers_left > 0
        and view.actions_used < common_moves.MAX_ACTIONS
    )


def counter_terms(view: View, offer: OfferInfo) -> Terms:
    """Return an offer's terms, less what a counter-offer cannot safely ask for.

    A chairman could empty or dilute a corporation after the price is named, and then accept. So
    it leaves out shares in any that the seat does not chair.
    """
    give = {part: what for part, what in offer.give.items() if part in PLAIN_PARTS}
    chaired = view.chaired
    shares = {ticker: n for ticker, n in offer.give.get("shares", {}).items() if ticker in chaired}
    return Terms(offer.sender, offer.to, {**give, "shares": shares} if shares else give, offer.get)


def mortgage_risk(view: View, terms: Terms) -> float:
    """Return what it would lose if the sender mortgaged their deeds, and only then accepted."""
    if not board_values_of(view).mortgages or view.mover != view.chairman_of(terms.sender):
        return 0.0
    deeds = [view.plots[tile] for tile in terms.give.get("properties", [])]
    return sum(
        [deed.redemption for deed in deeds if not view.deed_record.mortgaged[deed.place]], 0.0
    )


def asking_price(view: View, terms: Terms, least: float, most: float, seed: int) -> int | None:
    """Return a price above `least` and no more than `most`, or None if there is none.

    The markup is secret, so the price does not give `least` away. It is the same for the same
    goods, so asking again tells nothing more.
    """
    markup = _markup(f"{seed} {_goods(terms)}")
    price = least + markup * max(abs(least), board_values_of(view).average_price)
    if not at_price(terms, 0).get:  # it is buying, and does not ask to be paid
        most = min(most, least / 2, -1)
    asked = min(round_up(view, price), floor(most))
    return asked if asked > least else None


@lru_cache(maxsize=64)  # the same goods are asked for again and again, and seeding is slow
def _markup(seed: str) -> float:
    return Random(seed).uniform(LEAST_MARKUP, MOST_MARKUP)


def counter_offer(view: View, offer: OfferInfo, terms: Terms) -> Action | None:
    """Return the answer that it would accept `terms` instead, or None if it cannot be made."""
    return propose(view, turned_round(terms), "Not at that price, but I have one.", offer.id)
