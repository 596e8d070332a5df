"""Tricks that buy the last street of a group for as little as its owner will take."""

from dataclasses import replace
from math import inf

from arena import Action, View
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Bargain, Deal, best_bargain, played
from benchmarks.tricks.search import win_chances
from benchmarks.tricks.trick import CorporateTrick

WORTH_HIDING = 50  # dollars saved


class LastStreet(CorporateTrick):
    """Declines everything, and buys each last street at the least that its owner accepts.

    It leaves a street if that price would lower its chances, by the win model.
    """

    trades_alone = True

    def business(self, view: View) -> list[Action]:
        upkeep = super().business(view)
        if upkeep or not self.first_time(view, f"streets {view.owners}"):
            return upkeep
        found = [self._buy_all(view, missing) for missing in lots.last_streets(view).values()]
        purchases = [purchase for purchase in found if purchase]
        if not purchases:
            return []
        games = [view.playable(), *[purchase.outcome for purchase in purchases]]
        now, *then = win_chances(view.seat, games)
        return purchases[then.index(max(then))].moves if max(then) > now else []

    def _buy_all(self, view: View, missing: dict[str, lots.Lot]) -> Bargain | None:
        """Return the purchase of a group's missing streets, from one owner after another."""
        moves: list[Action] = []
        bargain = None
        for owner, wanted in missing.items():
            bargain = self.buy(view, Deal(owner, {}, lots.bundle(wanted)))
            if bargain is None:
                return None
            moves, view = moves + bargain.moves, bargain.outcome.view(view.seat)
        return bargain and bargain._replace(moves=moves)

    def buy(self, view: View, deal: Deal) -> Bargain | None:
        """Return the cheapest way that it knows to buy one owner's streets."""
        bargain = best_bargain(view, deal, self.ask)
        return bargain and bargain._replace(moves=self.marked(bargain.moves, "the least it takes"))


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

    def buy(self, view: View, deal: Deal) -> Bargain | None:
        plain = best_bargain(view, deal, self.ask)
        poor = self._as_a_pauper(view, deal, plain.price - WORTH_HIDING if plain else inf)
        if poor is None:
            return plain
        ticker = poor.deal.hiding_place
        back = treasury.dividend(ticker, poor.outcome.view(view.seat).cash_of(ticker))
        played(poor.outcome, view.seat, back)
        return poor._replace(moves=self.marked(poor.moves, "too poor to build") + back)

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
