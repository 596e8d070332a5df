"""Answering offers, and making those that bring a group together."""

from math import floor, inf
from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view.deed_terms import DeedTerms
from arena.play.view.values import OfferInfo, Terms
from bots.reference.strategy import common_moves, offers
from bots.reference.strategy.wanted_trades import WantedTrade
from bots.reference.valuation.exchanges import TradeSide, rival_weight_of
from bots.reference.valuation.holdings import Holdings, holdings_of, time_left
from bots.reference.valuation.ownership import (
    PLAIN_PARTS,
    Stakes,
    at_price,
    can_be_valued,
    net_cash,
)
from bots.reference.valuation.shares import corporate_sides

MARGIN: Final = 0.05  # of an average deed: the least gain worth a trade
SWEETENERS: Final = (0.05, 0.2, 0.35)  # of its own gain, given away in turn
TRUST: Final = 0.8  # of their NAV: what shares are worth to get, since they cannot be spent


class Trader:
    """Answers and prices offers for one decision. It uses no credit and distrusts shares.

    `seed` keeps the markup on its counter-offers secret.
    """

    def __init__(self, view: View, seed: int = 0) -> None:
        self.view = view
        self.seed = seed
        self.holdings: Holdings = holdings_of(view, view.seat)
        self.average_price = self.holdings.board.average_price

    def funds(self, seat: str) -> float:
        """Return a seat's cash and its corporations', plus what it could raise."""
        view = self.view
        funds = view.cash_of(seat) + holdings_of(view, seat).mortgage_funds(view)
        if self.holdings.board.corporations:
            funds += sum([view.cash_of(t) for t in view.tickers if view.chairman_of(t) == seat])
        return funds

    def to_spend(self) -> float:
        """Return the most that it would pay now."""
        view = self.view
        spare = view.cash + self.holdings.mortgage_funds(view) - self.reserve()
        return max(0.0, min(view.cash, spare))

    def reserve(self) -> float:
        return self.holdings.reserve(self.view)

    def before_paying(self, price: float, why: str) -> Action | None:
        """Return the move that must come first to have the cash, if any."""
        return None

    def trust(self, corp: Stakes, seat: str, price: float) -> float:
        """Return the part of its NAV that a stake is worth to a seat which pays `price` for it."""
        return TRUST

    def sides(self, terms: Terms) -> tuple[TradeSide, TradeSide]:
        """Return what the addressee and the sender would gain, the addressee's margin taken off."""
        view = self.view
        seat, rival = view.chairman_of(terms.to), view.chairman_of(terms.sender)
        incoming, outgoing = self._deeds_in(terms.give), self._deeds_in(terms.get)
        if self._is_plain(terms, incoming + outgoing):
            mine = TradeSide(view, seat, incoming, outgoing, self.funds(seat))
            theirs = TradeSide(view, rival, outgoing, incoming, self.funds(rival))
        else:
            funds, price = (self.funds(seat), self.funds(rival)), -net_cash(terms)
            mine, theirs = corporate_sides(view, terms, funds, lambda c: self.trust(c, seat, price))
        for item, count in terms.give.get("items", {}).items():
            mine.book += count * view.item_value(item) * 0.8
        for item, count in terms.get.get("items", {}).items():
            mine.book -= count * max(view.item_value(item) * 1.25, view.options["jail_fine"])
        if terms.get:
            mine.book -= MARGIN * self.average_price
        return mine, theirs

    def _deeds_in(self, bundle: Json) -> list[DeedTerms]:
        return [self.view.plots[tile] for tile in bundle.get("properties", [])]

    def _is_plain(self, terms: Terms, deeds: list[DeedTerms]) -> bool:
        """Return whether no corporation has a part in a deal, or a deed in any of its groups."""
        board, owners = self.holdings.board, self.view.deed_record.owner
        if not board.corporations:
            return True
        parties = {owners[place] for deed in deeds for place in board.group_at[deed.place].places}
        parties |= {terms.sender, terms.to, terms.into or ""}
        return PLAIN_PARTS.issuperset([*terms.give, *terms.get]) and all(
            self.view.chairman_of(party) == party for party in parties if party
        )

    def gain(self, terms: Terms) -> float:
        """Return what the addressee gains by accepting, less a part of what the sender does."""
        mine, theirs = self.sides(terms)
        return mine.gain(theirs, net_cash(terms), rival_weight_of(self.view))

    def answer(self) -> Action:
        """Accept, counter or decline the offer that awaits the seat."""
        view = self.view
        offer = common_moves.offer_to_answer(view)
        terms = offers.terms_of(offer)
        if not can_be_valued(view, terms):
            return common_moves.decline(offer)
        if self.is_acceptable(terms):
            accepted = common_moves.accept(view, offer)
            if accepted is not None:
                return accepted
        counter = self.counter(offer) if offers.can_counter(view, offer) else None
        return counter or common_moves.decline(offer)

    def is_acceptable(self, terms: Terms) -> bool:
        """Return whether it can spare what an offer asks, and would gain by it."""
        view, cash = self.view, net_cash(terms)
        if cash < 0 and -cash > self._budget(terms.to):
            return False
        if cash < 0 and self.would_inherit(view.seat, view.chairman_of(terms.sender)):
            return False
        return self.gain(terms) >= 0 and cash >= self.least_cash(terms)

    def least_cash(self, terms: Terms) -> float:
        """Return the least cash that it would take for some goods, however it values them."""
        return -inf

    def _budget(self, party: str) -> float:
        """Return the most that it would pay now from its own cash, or from a treasury."""
        view = self.view
        if party == view.seat:
            return self.to_spend()
        return max(0.0, view.cash_of(party) - view.debt_of(party))

    def would_inherit(self, seat: str, debtor: str) -> bool:
        """Return whether a rival cannot pay what they owe a seat, which would then get it all."""
        view = self.view
        short = view.shortfall(debtor)
        if not short or short <= Trader.funds(self, debtor) + view.can_borrow(debtor):
            return False
        return len(view.rival_seats) == 1 or any(
            view.chairman_of(creditor) == seat for creditor in view.creditors_of(debtor)
        )

    def counter(self, offer: OfferInfo) -> Action | None:
        """Return a counter-offer above its least price, or None if the sender lacks the cash."""
        terms = self.asking_terms(offers.counter_terms(self.view, offer))
        return None if terms is None else offers.counter_offer(self.view, offer, terms)

    def asking_terms(self, terms: Terms) -> Terms | None:
        """Return the same goods at the price that it would ask, or None."""
        view = self.view
        mine, theirs = self.sides(terms)
        mine.book -= offers.mortgage_risk(view, terms)
        rival_weight = rival_weight_of(view)
        most = view.cash_of(terms.sender) - theirs.fees
        least = max(net_cash(terms), mine.fees - self._budget(terms.to), self.least_cash(terms))
        if least > most or mine.gain(theirs, most, rival_weight) < 0:
            return None
        least = mine.least_price(theirs, least, most, rival_weight)
        price = offers.asking_price(view, terms, least, most, self.seed)
        asked = None if price is None else at_price(terms, price)
        return asked if asked is not None and self.is_acceptable(asked) else None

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
        price = min(offers.round_up(view, asked + sweetener), floor(most))
        if mine.gain(theirs, -price, rival_weight) < 0:
            return None
        names = " and ".join([deed.name for deed in trade.wanted])
        terms = at_price(offers.deed_terms(view.seat, rival, trade.given, trade.wanted), price)
        first = self.before_paying(price + mine.fees, f"to bid for {names}")
        return first or offers.propose(view, terms, f"I need {names} for {trade.group.name}.")
