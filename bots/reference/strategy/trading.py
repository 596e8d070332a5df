"""Answering offers, and making those that bring a group together."""

from math import ceil, floor
from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view import values
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import common_moves
from bots.reference.strategy.wanted_trades import Want
from bots.reference.valuation import shares
from bots.reference.valuation.exchanges import Side, spite_of
from bots.reference.valuation.holdings import Holdings, holdings_of, time_left

MARGIN: Final = 0.05  # of an average deed: the least gain worth a trade
PRICE_STEP: Final = 0.025
SWEETENERS: Final = (0.05, 0.2, 0.35)  # of its own gain, given away in turn


class Trader:
    """One decision's trading. The base class keeps no credit and distrusts shares."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.estate: Holdings = holdings_of(view, view.seat)
        self.unit = self.estate.survey.unit

    def funds(self, party: str) -> float:
        """What a party could lay its hands on."""
        return self.view.cash_of(party) + holdings_of(self.view, party).to_raise(self.view)

    def to_spend(self) -> float:
        """The most that it would pay now."""
        return max(0.0, min(self.view.cash, self.funds(self.view.seat) - self.reserve()))

    def reserve(self) -> float:
        return self.estate.reserve(self.view)

    def before_paying(self, price: float, why: str) -> Action | None:
        """What must be done first to have the cash."""
        return None

    def worth_of_shares(self, corp: values.CorporationInfo, count: float) -> float:
        """A chairman can strip a corporation, so a minority stake is marked down."""
        return count * shares.share_price(self.view, corp, 0) * 0.8

    def cost_of_shares(self, corp: values.CorporationInfo, count: int) -> float:
        return shares.cost_of_selling(self.view, corp, count, shares.CONTROL_TURNS / 2)

    def answer(self) -> Action:
        view = self.view
        offer = common_moves.offer_to_answer(view)
        comes, goes = self._plots(offer.give), self._plots(offer.get)
        owners = self.estate.owners
        stale = [plot for plot in comes if owners[plot.place] != offer.sender]
        if stale or [plot for plot in goes if owners[plot.place] != offer.to]:
            return common_moves.decline(offer)
        theirs = Side(view, offer.sender, goes, comes, self.funds(offer.sender))
        mine = Side(view, offer.to, [] if offer.into else comes, goes, self.funds(offer.to))
        mine.book += self._paper(offer, comes) - MARGIN * self.unit * (1 if offer.get else 0)
        cash = offer.give.get("cash", 0) - offer.get.get("cash", 0)
        affordable = cash >= 0 or offer.to != view.seat or -cash <= self.to_spend()
        if affordable and mine.gain(theirs, cash, spite_of(view)) >= 0:
            accepted = common_moves.accept(view, offer)
            if accepted is not None:
                return accepted
        return self._counter(offer, mine, theirs, cash) or common_moves.decline(offer)

    def _plots(self, bundle: Json) -> list[DeedTerms]:
        return [self.view.plots[tile] for tile in bundle.get("properties", [])]

    def _paper(self, offer: values.OfferInfo, comes: list[DeedTerms]) -> float:
        """The worth of all in an offer that is neither cash nor a deed for the addressee."""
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
            worth += stake * sum([view.book_value(plot.id) for plot in comes])
        return worth

    def _counter(
        self, offer: values.OfferInfo, mine: Side, theirs: Side, cash: float
    ) -> Action | None:
        """The same deeds at its own price, once a turn."""
        view = self.view
        parts = {*offer.give, *offer.get}
        if (
            view.offers_left < self.estate.survey.offers_per_turn
            or parts not in ({"properties"}, {"properties", "cash"})
            or offer.to != view.seat
            or offer.into is not None
            or view.actions_used >= common_moves.BUSY
        ):
            return None
        spite = spite_of(view)
        most = view.cash_of(offer.sender) - theirs.fees
        least = max(cash, mine.fees - self.to_spend())
        if least > most or mine.gain(theirs, most, spite) < 0:
            return None
        price = self._rounded(mine.least_price(theirs, least, most, spite))
        if price > most or theirs.gain(mine, -price, 0) < 0:
            return None
        payload = terms(offer.sender, self._plots(offer.get), self._plots(offer.give), -price)
        note = "Not at that price, but I have one."
        return common_moves.allowed(
            view, Action("propose_trade", payload | {"counters": offer.id}, note)
        )

    def _rounded(self, price: float) -> float:
        step = max(1, round(PRICE_STEP * self.unit))
        return step * ceil(price / step)

    def bid_for(self, want: Want) -> Action | None:
        view, rival = self.view, want.rival
        most = self.to_spend()
        if most < want.least:
            return None
        spite = spite_of(view)
        mine = Side(view, view.seat, want.wanted, want.given, self.funds(view.seat))
        theirs = Side(view, rival, want.given, want.wanted, self.funds(rival))
        mine.book += want.relief * time_left(view, self.estate.survey) - MARGIN * self.unit
        theirs.book -= MARGIN * self.unit
        most -= mine.fees
        least = 0.0
        if want.given:
            least = theirs.fees - max(0.0, view.cash_of(rival) - self.reserve())
        if least > most or theirs.gain(mine, most, spite) < 0:
            return None
        asked = theirs.least_price(mine, least, most, spite)
        gain = mine.gain(theirs, -asked, spite)
        if gain < 0:
            return None
        sweetener = gain * SWEETENERS[view.round % len(SWEETENERS)]
        price = min(self._rounded(asked + sweetener), floor(most))
        if mine.gain(theirs, -price, spite) < 0:
            return None
        names = " and ".join([plot.name for plot in want.wanted])
        first = self.before_paying(price + mine.fees, f"to bid for {names}")
        payload = terms(rival, want.given, want.wanted, price)
        note = f"I need {names} for {want.group.name}."
        return first or common_moves.allowed(view, Action("propose_trade", payload, note))


def terms(to: str, given: list[DeedTerms], wanted: list[DeedTerms], price: float) -> Json:
    return {"to": to, "give": _bundle(given, price), "get": _bundle(wanted, -price)}


def _bundle(plots: list[DeedTerms], cash: float) -> Json:
    bundle: Json = {"properties": [plot.id for plot in plots]} if plots else {}
    if cash > 0:
        bundle["cash"] = cash
    return bundle
