"""Answering an offer by the position that accepting it leads to, never by a number in it."""

from typing import Final

from arena import Action, Game, View
from arena.engine.saving import load_table
from arena.play.view import values
from bots.reference.learned import notes
from bots.reference.learned.deals import offers
from bots.reference.learned.deals.pricing import MOST_PAID, price, suits
from bots.reference.learned.judge import Judge, gain_of
from bots.reference.learned.positions import joined
from bots.reference.learned.reading import read_position, seat_index

UNFAMILIAR: Final = 0.1  # log-odds that a deal in shares must gain besides: it has seen few
ITEM_MARKUP: Final = 1.25


def acceptance(judge: Judge, offer: values.OfferInfo) -> Action | None:
    """Return the move that accepts an offer, or None if it should not be accepted."""
    view = judge.view
    accept = Action("accept_trade", {"offer": offer.id})
    if not view.allows(accept):
        return None
    if not offer.get and set(offer.give) == {"cash"} and offer.to == view.seat:
        return Action(accept.type, accept.payload, "I never refuse a gift.")
    game = _copy_of(view)
    game.apply(view.seat, accept.type, accept.payload)
    later = game.view(view.seat)
    if not _adds_up(judge, offer, later):
        return None
    positions = [judge.position, read_position(later, judge.floats)]
    if _shares_a_corporation(view) or _shares_a_corporation(later):
        positions += [read_position(each, judge.floats, wary=True) for each in (view, later)]
    arrays, parts = joined(positions)
    arrays.balance[judge.me, 1::2] -= _unseen_loss(view, offer) / judge.board.unit
    odds = judge.log_odds(arrays, parts)
    mine, theirs = odds[judge.me], odds[seat_index(view.chairman_of(offer.sender))]
    doubt = UNFAMILIAR * bool({"shares", "new_shares_worth"} & {*offer.give, *offer.get})
    if not suits(judge, mine[::2], mine[1::2] - doubt, theirs[::2], theirs[1::2]).all():
        return None
    given, got = (tuple(side.get("properties", ())) for side in (offer.get, offer.give))
    note = f"{notes.purpose(view, given, got, 'gives')} {notes.stakes(gain_of(*mine[:2]))}"
    return Action(accept.type, accept.payload, note)


def counter_offers(judge: Judge, offer: values.OfferInfo, funds: float) -> list[offers.Offer]:
    """Return the same deeds at a price that suits it, if there is one that was not yet refused."""
    view = judge.view
    terms = offers.plain_terms(offer.to, offer.sender, offer.get, offer.give)
    if terms is None or offer.into or offers.offers_left(view) < 1:
        return []
    if any(player.owes for player in view.players):
        return []
    exchange, asked = terms
    owners = [view.deed(tile).owner for tile in (*exchange.given, *exchange.got)]
    if not owners or owners != [offer.to] * len(exchange.given) + [offer.sender] * len(
        exchange.got
    ):
        return []
    prices = judge.recall(lambda: price(judge, [exchange], funds), "counter", exchange, funds)
    if prices is None:
        return []
    # It always names a price once, and haggles on only while that may come to something.
    least = offers.WORTH_ASKING if view.turn.my_offers else 0.0
    answered = [values.Terms(offer.sender, offer.to, offer.give, offer.get)]
    return [each for each in offers.ranked(judge, prices, least, answered) if each.paid < asked]


def _shares_a_corporation(view: View) -> bool:
    """Return whether the seat holds or chairs a corporation that is not all its own."""
    shares = view.me.shares
    return bool(shares or view.chaired) and any(
        shares.get(corp.ticker, 0) < corp.total_shares
        for corp in view.corporations
        if corp.ticker in shares or corp.chairman == view.seat
    )


def _copy_of(view: View) -> Game:
    """Return a copy of the game, under the standard rules if its own are not installed."""
    if view.can_play_ahead:
        return view.playable()
    return Game.at(load_table(view.rules, view.public(), None))


def _adds_up(judge: Judge, offer: values.OfferInfo, later: View) -> bool:
    """Return whether a deal passes plain bookkeeping, which no blind spot of a network can fool.

    Only new deeds justify a loss of net worth, and only up to a point, and not at the very end.
    """
    view = judge.view
    # A corporation with a loan due could default before the seat had a turn to rescue it.
    stakes = [
        ticker for ticker, count in later.me.shares.items() if count > view.me.shares.get(ticker, 0)
    ]
    if any(later.shortfall(ticker) for ticker in stakes):
        return False
    loss = view.net_worth() - later.net_worth()
    ending = 0 < view.options["round_limit"] <= view.round + 1
    gains_deeds = "properties" in offer.give and not ending
    return loss <= (MOST_PAID * judge.board.unit if gains_deeds else 0)


def _unseen_loss(view: View, offer: values.OfferInfo) -> float:
    """Return a price for what it gives up that the network does not see: items and other assets."""
    seen = {"cash", "properties", "shares", "new_shares_worth"}
    if set(offer.get) <= seen:
        return 0.0
    count: int = sum(offer.get.get("items", {}).values())
    plain = offer.get.get("cash", 0) + sum(map(view.book_value, offer.get.get("properties", ())))
    return float(ITEM_MARKUP * (offer.get_value - plain + count * view.options["jail_fine"]))
