"""Tricks that buy the last street of a group for as little as its owner will take."""

from dataclasses import replace

from arena import Action, View
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Bargain, Deal, best_bargain
from benchmarks.tricks.trick import CorporateTrick, Trick
from bots.reference.valuation.holdings import holdings_of

WORTH_HIDING = 50  # dollars saved


class LastStreet(Trick):
    """Declines everything, and buys each last street at the least that its owner accepts."""

    trades_alone = True

    def business(self, view: View) -> list[Action]:
        if view.offers_left and not treasury.cost_to_build(view, view.seat):
            most = treasury.funds(view) - holdings_of(view, view.seat).reserve(view)
            for group, owner, wanted in lots.last_streets(view):
                deal = Deal(owner, {}, lots.bundle(wanted))
                if self.first_time(view, group.name) and (moves := self.buy(view, deal, most)):
                    return moves
        return super().business(view)

    def buy(self, view: View, deal: Deal, most: float) -> list[Action]:
        bargain = best_bargain(view, deal, self.ask, most)
        return self.marked(bargain.moves, "the least that it takes") if bargain else []


class Floating(CorporateTrick):
    """Floats each built group, so that both it and the corporation can borrow on the same deeds."""

    def business(self, view: View) -> list[Action]:
        for group in lots.built_groups(view):
            ipo = treasury.ipo(view, lots.ids(group))[1]
            if view.offers_left and view.allows(ipo):
                return self.marked([ipo], "a second line of credit")
        return super().business(view)


class SecondCredit(Floating, LastStreet):
    """Buys last streets in the same way, and floats each built group as a second line of credit."""


class Poverty(LastStreet):
    """Buys last streets while its cash and credit are parked in a shell, to look harmless."""

    def buy(self, view: View, deal: Deal, most: float) -> list[Action]:
        plain = best_bargain(view, deal, self.ask, most)
        poor = self._as_a_pauper(view, deal, plain.price if plain else most)
        if poor is None or (plain and plain.price - poor.price < WORTH_HIDING):
            return plain.moves if plain else []
        ticker = poor.deal.hiding_place
        back = treasury.dividend(ticker, poor.outcome.view(view.seat).cash_of(ticker))
        return self.marked(poor.moves, "too poor to build") + back

    def _as_a_pauper(self, view: View, deal: Deal, most: float) -> Bargain | None:
        setup = []
        if owned := treasury.owned(view, 1):
            ticker = owned[0].ticker
        elif spare := lots.cheapest_spare(view):
            ticker, ipo = treasury.ipo(view, lots.ids(spare))
            setup = [ipo]
        else:
            return None
        return best_bargain(view, replace(deal, setup=setup, hiding_place=ticker), self.ask, most)
