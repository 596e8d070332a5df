"""The banker's trading, which can borrow to pay."""

from arena import Action, View
from bots.reference.strategy import borrowing
from bots.reference.strategy.trading import Trader
from bots.reference.valuation.holdings import holdings_of
from bots.reference.valuation.ownership import Stakes
from bots.reference.valuation.shares import rent_a_round


class CreditTrader(Trader):
    """A trader that counts credit as funds, its rivals' too, and puts idle cash into shares."""

    def funds(self, seat: str) -> float:
        return borrowing.building_power(self.view, seat, super().funds(seat))

    def to_spend(self) -> float:
        view = self.view
        can_borrow = view.can_borrow()
        at_hand = view.cash + (can_borrow if view.step == "end" else 0)
        funds = view.cash + self.holdings.mortgage_funds(view) + can_borrow
        return max(0.0, min(at_hand, funds - self.reserve()))

    def before_paying(self, price: float, why: str) -> Action | None:
        short = price - self.view.cash
        return borrowing.borrow(self.view, self.view.seat, short, why) if short > 0 else None

    def trust(self, corp: Stakes, seat: str, price: float) -> float:
        """Pay the full NAV out of idle cash, for a corporation that earns more than a loan costs.

        If its chairman dilutes the stake, that only pays the NAV back.
        """
        view = self.view
        rate = borrowing.cheapest_term(view)[1]
        if 0 < price <= idle_cash(view, seat) and rent_a_round(view, corp.ticker) > rate * corp.nav:
            return 1.0
        return super().trust(corp, seat, price)


def idle_cash(view: View, seat: str) -> float:
    """Return the cash of a seat that has no debt to repay and nothing to build."""
    holdings = holdings_of(view, seat)
    if view.debt_of(seat) or holdings.next_step(view.levels) is not None:
        return 0.0
    return view.cash_of(seat) - holdings.board.least_reserve
