"""Tricks that sell a stake for the rent that it should earn, and then keep the rent."""

from collections.abc import Sequence
from typing import ClassVar

from arena import Action, View
from arena.play.view.values import CorporationInfo
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Bargain, Deal, after, best_bargain
from benchmarks.tricks.trick import CorporateTrick, move_of
from bots.reference.valuation.holdings import holdings_of

LEAST_PREMIUM = 30  # dollars over the shares' part of the NAV
GUESSES = (1.3, 1.8, 3.0, 8.0)  # what a buyer may pay, in times the NAV, to size a lot to its cash
DILUTED = 0.97  # its own part, once the buyers' no longer matters
LAST_DILUTION = 12  # actions into a turn


class StakeSeller(CorporateTrick):
    """Floats a built group, and sells shares to whoever pays the highest premium."""

    kept: ClassVar[float] = 0.51  # of the shares

    def business(self, view: View) -> list[Action]:
        if not view.chaired and view.offers_left > 1 and (groups := lots.built_groups(view)):
            ipo = treasury.ipo(view, lots.ids(groups[0]))[1]
            if view.allows(ipo):
                return [ipo]
        for corp in treasury.owned(view, 0):
            earns = holdings_of(view, corp.ticker).groups and corp.rent_policy == "payout"
            if earns and (moves := self.milk(view, corp)):
                return moves
        return super().business(view)

    def milk(self, view: View, corp: CorporationInfo) -> list[Action]:
        """Return the next moves for one corporation."""
        return self.sell(view, corp)

    def sell(self, view: View, corp: CorporationInfo, setup: Sequence[Action] = ()) -> list[Action]:
        """Return the moves that sell a stake, once a turn, if anyone would pay a premium."""
        ready = view.offers_left and self.first_time(view, f"selling {corp.ticker}")
        game = after(view, setup) if ready else None
        if game is None:
            return []
        view = game.view(view.seat)
        value = max(view.net_worth(corp.ticker), 1) / corp.total_shares
        spare = view.me.shares.get(corp.ticker, 0) - int(self.kept * corp.total_shares) - 1
        best: Bargain | None = None
        premium: float = LEAST_PREMIUM
        for rival in view.rivals:
            room = min(spare, corp.total_shares // 2 - rival.shares.get(corp.ticker, 0))
            counts = {min(room, int(rival.cash / (value * guess))) for guess in GUESSES}
            for count in sorted([count for count in counts if count > 0], reverse=True):
                deal = Deal(rival.id, {"shares": {corp.ticker: count}}, {})
                if sale := best_bargain(view, deal, self.ask, -count * value - premium):
                    best, premium = sale, -sale.price - count * value
        return self.marked([*setup, *best.moves], "a stake at a premium") if best else []


class Dilute(StakeSeller):
    """Sells 49% at a premium for rent, dilutes the buyer at NAV, and sells again."""

    def milk(self, view: View, corp: CorporationInfo) -> list[Action]:
        reserve = holdings_of(view, view.seat).reserve(view)
        can_afford = treasury.funds(view) > reserve and view.cash > LEAST_PREMIUM and corp.nav > 0
        if (
            treasury.stake(view, corp) < DILUTED
            and can_afford
            and view.actions_used < LAST_DILUTION
        ):
            moves = treasury.payment(corp.ticker, view.cash)
            return moves + treasury.dividend(corp.ticker, view.cash)
        return self.sell(view, corp)


class Strip(StakeSeller):
    """Pays out all that its corporation can borrow, sells 49%, and pays the cash back in.

    The stake's price is then nearly all for rent, and the same cash dilutes it far more.
    """

    def milk(self, view: View, corp: CorporationInfo) -> list[Action]:
        ticker = corp.ticker
        credit = int(view.can_borrow(ticker))
        paid_out = credit + int(corp.cash)
        emptied = treasury.loan(view, credit, ticker) + treasury.dividend(ticker, paid_out)
        sale = self.sell(view, corp, emptied)
        return sale and sale + treasury.payment(ticker, paid_out * treasury.stake(view, corp))


class PolicySwitch(StakeSeller):
    """Sells most shares while rent is paid out, keeps the chair, then has the rent reinvested.

    The chair stays where it is while nobody holds a majority.
    """

    kept = 0.2

    def choose(self, view: View, step: str) -> Action:
        for corp in treasury.owned(view, 0) if step in ("roll", "jail") else ():
            switch = Action("set_rent_policy", {"corp": corp.ticker, "policy": "reinvest"})
            if treasury.stake(view, corp) < 0.5 and view.allows(switch):
                return self.marked([switch], "the holders can wait")[0]
        move = super().choose(view, step)
        if step != "end" or move.type != "pay_dividend" or view.shortfall():
            return move
        # The treasury is kept for its own debts. What would the base do next?
        game = after(view, [move])
        assert game is not None
        following = move_of(self.base, game.view(view.seat))
        return following if view.allows(following) else move
