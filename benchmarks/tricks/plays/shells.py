"""Tricks that pay in new shares of a corporation which owns next to nothing."""

from arena import Action, View
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Bargain, Deal, best_bargain, offered
from benchmarks.tricks.trick import CorporateTrick, Trick
from bots.reference.valuation.holdings import holdings_of

FACE_VALUE = 20_000


def swap_for_shell(trick: Trick, view: View, rival: str, wanted: lots.Lot) -> Bargain | None:
    """Return the swap of a shell's new shares for a rival's deeds, if the rival accepts it."""
    shell = lots.cheapest_spare(view)
    if not (shell and wanted and view.offers_left):
        return None
    ticker, ipo = treasury.ipo(view, lots.ids(shell))
    deal = Deal(
        rival, {"new_shares_worth": FACE_VALUE}, lots.bundle(wanted), {"corp": ticker}, [ipo]
    )
    return offered(view, deal, 0, trick.ask)


class Shell(Trick):
    """Swaps a shell's shares for one street of each of a rival's groups, which splits them."""

    def business(self, view: View) -> list[Action]:
        own = holdings_of(view, view.seat)
        for rival in view.rival_seats:
            if any(view.chairman_of(corp.ticker) == rival for corp in view.corporations):
                continue
            wanted = [
                lot[0]
                for group, lot in lots.lots_of(view, rival).items()
                if group.steps and (len(lot) > 1 or group not in own.counts)
            ]
            worth_it = len(wanted) > 1 or holdings_of(view, rival).groups
            if worth_it and (swap := swap_for_shell(self, view, rival, wanted)):
                return self.marked(swap.moves, "shares for a street of each group")
        return super().business(view)


class BuyBack(CorporateTrick):
    """Swaps a shell's shares for the streets that it needs, then buys the shares back."""

    def business(self, view: View) -> list[Action]:
        for _, rival, wanted in lots.last_streets(view) if view.offers_left > 1 else ():
            swap = swap_for_shell(self, view, rival, wanted) if rival in view.rival_seats else None
            if swap is None:
                continue
            ticker = swap.deal.fields["corp"]
            shares = {"shares": {ticker: swap.outcome.view(rival).me.shares[ticker]}}
            then = swap.outcome.view(view.seat)
            most = treasury.funds(then) - holdings_of(view, view.seat).reserve(view)
            if back := best_bargain(then, Deal(rival, {}, shares), self.ask, most):
                return self.marked(swap.moves + back.moves, "the shares back, and the street too")
        return super().business(view)
