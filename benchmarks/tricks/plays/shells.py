"""Tricks that pay in new shares of a corporation which owns next to nothing."""

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.plays.streets import LastStreet
from benchmarks.tricks.pricing import Bargain, Deal, best_bargain, offered, played
from benchmarks.tricks.trick import Trick
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import holdings_of

FACE_VALUE = 20_000
WORTH_A_SHELL = 3  # groups split, while none of them is sold out


def swap_for_shell(
    trick: Trick, view: View, shell: lots.Lot, rival: str, wanted: lots.Lot
) -> Bargain | None:
    """Return the swap of a shell's new shares for a rival's deeds, if the rival accepts it."""
    if not (shell and wanted and view.offers_left):
        return None
    ticker, ipo = treasury.ipo(view, lots.ids(shell))
    shares = {"new_shares_worth": FACE_VALUE}
    deal = Deal(rival, shares, lots.bundle(wanted), {"corp": ticker}, [ipo])
    return offered(view, deal, 0, trick.ask)


def open_groups(view: View, rival: str) -> dict[Group, DeedTerms]:
    """Return one of a rival's streets from each group that the rivals could still unite."""
    owners, seats = view.owners, ("", *view.rival_seats)
    return {
        group: lot[0]
        for group, lot in lots.lots_of(view, rival).items()
        if group.steps and all(owners[place] in seats for place in group.places)
    }


class Shell(LastStreet):
    """Swaps a shell's shares for one street of each of a rival's groups, which splits them."""

    def business(self, view: View) -> list[Action]:
        owners = view.owners
        for rival in view.rival_seats:
            streets = open_groups(view, rival)
            sold_out = any(all(owners[place] for place in group.places) for group in streets)
            if sold_out or len(streets) >= WORTH_A_SHELL:
                shell, wanted = lots.cheapest_spare(view), list(streets.values())
                if swap := swap_for_shell(self, view, shell, rival, wanted):
                    return self.marked(swap.moves, "shares for a street of each group")
        return super().business(view)


class BuyBack(LastStreet):
    """Swaps a shell's shares for a street of each group, then buys the shares back."""

    def buy(self, view: View, deal: Deal) -> Bargain | None:
        rival, needed = deal.to, [view.plots[tile] for tile in deal.get["properties"]]
        group = holdings_of(view, view.seat).board.group_at[needed[0].place]
        if list(lots.last_streets(view).get(group, ())) != [rival] or rival not in view.rival_seats:
            return super().buy(view, deal)
        shell = lots.lots_of(view, view.seat)[group][:1]
        for blockers in (list(open_groups(view, rival).values()), []):
            swap = swap_for_shell(self, view, shell, rival, needed + blockers)
            if swap is None:
                break
            ticker = swap.deal.fields["corp"]
            shares = {"shares": {ticker: swap.outcome.view(rival).me.shares[ticker]}}
            back = best_bargain(swap.outcome.view(view.seat), Deal(rival, {}, shares), self.ask)
            if back:
                played(back.outcome, view.seat, treasury.upkeep(back.outcome.view(view.seat)))
                moves = self.marked(swap.moves + back.moves, "the shares back, and the streets too")
                return back._replace(moves=moves)
        return super().buy(view, deal)
