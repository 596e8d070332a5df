"""Answering offers, and making those that bring a group together."""

from math import ceil, floor
from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view import values
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import common_moves
from bots.reference.strategy.wanted_trades import WantedTrade
from bots.reference.valuation import shares
from bots.reference.valuation.exchanges import TradeSide, rival_weight_of
from bots.reference.valuation.holdings import Holdings, holdings_of, time_left

MARGIN: Final = 0.05  # of an average deed: the least gain worth a trade
PRICE_STEP: Final = 0.025  # of an average deed: prices are multiples of this
SWEETENERS: Final = (0.05, 0.2, 0.35)  # of its own gain, given away in turn


class Trader:
    """Answers and prices offers for one decision. It uses no credit and distrusts shares."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.holdings: Holdings = holdings_of(view, view.seat)
        self.average_price = self.holdings.board.average_price

    def funds(self, party: str) -> float:
        """Return a party's cash plus what it could raise."""
        return self.view.cash_of(party) + holdings_of(self.view, party).mortgage_funds(self.view)

    def to_spend(self) -> float:
        """Return the most that it would pay now."""
        return max(0.0, min(self.view.cash, self.funds(self.view.seat) - self.reserve()))

    def reserve(self) -> float:
        return self.holdings.reserve(self.view)

    def before_paying(self, price: float, why: str) -> Action | None:
        """Return the move that must come first to have the cash, if any."""
        return None

    def worth_of_shares(self, corp: values.CorporationInfo, count: float) -> float:
        """Return what shares are worth to receive.

        A chairman can strip a corporation, so a minority stake is marked down.
        """
        return count * shares.share_price(self.view, corp, 0) * 0.8

    def cost_of_shares(self, corp: values.CorporationInfo, count: int) -> float:
        """Return what it loses by parting with shares."""
        return shares.cost_of_selling(self.view, corp, count, shares.CONTROL_TURNS / 2)

    def answer(self) -> Action:
        """Accept, counter or decline the offer that awaits the seat."""
        view = self.view
        offer = common_moves.offer_to_answer(view)
        incoming, outgoing = self._deeds_in(offer.give), self._deeds_in(offer.get)
        owners = self.holdings.owners
        stale = [deed for deed in incoming if owners[deed.place] != offer.sender]
        if stale or [deed for deed in outgoing if owners[deed.place] != offer.to]:
            return common_moves.decline(offer)
        theirs = TradeSide(view, offer.sender, outgoing, incoming, self.funds(offer.sender))
        mine = TradeSide(
            view, offer.to, [] if offer.into else incoming, outgoing, self.funds(offer.to)
        )
        mine.book += self._worth_of_extras(offer, incoming) - MARGIN * self.average_price * (
            1 if offer.get else 0
        )
        cash = offer.give.get("cash", 0) - offer.get.get("cash", 0)
        affordable = cash >= 0 or offer.to != view.seat or -cash <= self.to_spend()
        if affordable and mine.gain(theirs, cash, rival_weight_of(view)) >= 0:
            accepted = common_moves.accept(view, offer)
            if accepted is not None:
                return accepted
        return self._counter(offer, mine, theirs, cash) or common_moves.decline(offer)

    def _deeds_in(self, bundle: Json) -> list[DeedTerms]:
        return [self.view.plots[tile] for tile in bundle.get("properties", [])]

    def _worth_of_extras(self, offer: values.OfferInfo, incoming: list[DeedTerms]) -> float:
        """Return the net worth of all in an offer but cash and deeds for the addressee."""
        view = self.view
        worth = 0.0
        for item, count in offer.give.get("items", {}).items():
            worth += count * view.item_value(item) * 0.8
        for item, count in offer.get.get("items", {}).items():
            worth -= count * max(view.item_value(item) * 1.25, view.options["jail_fine"])
        if not view.options["corporations"]:
            return worth
        corps = {corp.ticker: corp for corp in view.corporations}
        if not {*offer.give.get("shares", {}), *offer.get.get("shares", {})} <= set(corps):
            return float("-inf")
        for ticker, count in offer.give.get("shares", {}).items():
            worth += self.worth_of_shares(corps[ticker], count)
        for ticker, count in offer.get.get("shares", {}).items():
            if offer.to == ticker:
                worth -= shares.cost_of_issuing(view, corps[ticker], count)
            else:
                worth -= self.cost_of_shares(corps[ticker], count)
        if "new_shares_worth" in offer.give:
            worth += offer.give["new_shares_worth"] / 2
        if "new_shares_worth" in offer.get:
            corp = corps[offer.to]
            count = offer.get["new_shares_worth"] * corp.total_shares / max(corp.nav, 0.01)
            worth -= shares.cost_of_issuing(view, corp, count)
        if offer.into in corps:
            corp = corps[offer.into]
            stake = view.me.shares.get(corp.ticker, 0) / corp.total_shares
            worth += stake * sum([view.book_value(deed.id) for deed in incoming])
        return worth

    def _counter(
        self, offer: values.OfferInfo, mine: TradeSide, theirs: TradeSide, cash: float
    ) -> Action | None:
        """Return a counter-offer of the same deeds at its own price, at most once a turn."""
        view = self.view
        parts = {*offer.give, *offer.get}
        if (
            view.offers_left < self.holdings.board.offers_per_turn
            or parts not in ({"properties"}, {"properties", "cash"})
            or offer.to != view.seat
            or offer.into is not None
            or view.actions_used >= common_moves.MAX_ACTIONS
        ):
            return None
        rival_weight = rival_weight_of(view)
        most = view.cash_of(offer.sender) - theirs.fees
        least = max(cash, mine.fees - self.to_spend())
        if least > most or mine.gain(theirs, most, rival_weight) < 0:
            return None
        price = self._round_up(mine.least_price(theirs, least, most, rival_weight))
        if price > most or theirs.gain(mine, -price, 0) < 0:
            return None
        payload = offer_payload(
            offer.sender, self._deeds_in(offer.get), self._deeds_in(offer.give), -price
        )
        note = "Not at that price, but I have one."
        return common_moves.if_allowed(
            view, Action("propose_trade", payload | {"counters": offer.id}, note)
        )

    def _round_up(self, price: float) -> float:
        step = max(1, round(PRICE_STEP * self.average_price))
        return step * ceil(price / step)

    def make_offer(self, trade: WantedTrade) -> Action | None:
        """Return an offer for a wanted trade, or the move that raises the cash for it.

        Return None if no price suits both sides.
        """
        view, rival = self.view, trade.rival
        most = self.to_spend()
        if most < trade.least_cash:
            return None
        rival_weight = rival_weight_of(view)
        mine = TradeSide(view, view.seat, trade.wanted, trade.given, self.funds(view.seat))
        theirs = TradeSide(view, rival, trade.given, trade.wanted, self.funds(rival))
        mine.book += (
            trade.deadlock_bonus * time_left(view, self.holdings.board)
            - MARGIN * self.average_price
        )
        theirs.book -= MARGIN * self.average_price
        most -= mine.fees
        least = 0.0
        if trade.given:
            least = theirs.fees - max(0.0, view.cash_of(rival) - self.reserve())
        if least > most or theirs.gain(mine, most, rival_weight) < 0:
            return None
        asked = theirs.least_price(mine, least, most, rival_weight)
        gain = mine.gain(theirs, -asked, rival_weight)
        if gain < 0:
            return None
        sweetener = gain * SWEETENERS[view.round % len(SWEETENERS)]
        price = min(self._round_up(asked + sweetener), floor(most))
        if mine.gain(theirs, -price, rival_weight) < 0:
            return None
        names = " and ".join([deed.name for deed in trade.wanted])
        first = self.before_paying(price + mine.fees, f"to bid for {names}")
        payload = offer_payload(rival, trade.given, trade.wanted, price)
        note = f"I need {names} for {trade.group.name}."
        return first or common_moves.if_allowed(view, Action("propose_trade", payload, note))


def offer_payload(to: str, given: list[DeedTerms], wanted: list[DeedTerms], price: float) -> Json:
    """Return the payload of `propose_trade`. A negative `price` is cash asked for."""
    return {"to": to, "give": _bundle(given, price), "get": _bundle(wanted, -price)}


def _bundle(deeds: list[DeedTerms], cash: float) -> Json:
    bundle: Json = {"properties": [deed.id for deed in deeds]} if deeds else {}
    if cash > 0:
        bundle["cash"] = cash
    return bundle
