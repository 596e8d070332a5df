"""The banker's trading, which can borrow to pay."""

from typing import Final

from arena import Action, View
from arena.play.view.values import Terms
from bots.reference.strategy import borrowing, offers
from bots.reference.strategy.trading import Trader
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.head_start import head_start_price
from bots.reference.valuation.holdings import holdings_of
from bots.reference.valuation.ownership import Stakes, at_price, can_be_valued
from bots.reference.valuation.shares import rent_a_round

LAST_LOAN: Final = 10  # actions into a turn, after which it borrows for no offer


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


class HeadStartTrader(CreditTrader):
    """A credit trader that asks the price of a head start, and pays it if it must."""

    def least_cash(self, terms: Terms) -> float:
        price = head_start_price(self.view, terms) if self.holdings.board.loans else 0.0
        return price or super().least_cash(terms)

    def raise_offer(self) -> Action | None:
        """Return its declined offer at the price of a head start, or a loan for that; or None."""
        view = self.view
        if view.offers_open or view.offers_left < 1 or view.actions_used >= LAST_LOAN:
            return None
        for declined in view.declined:
            if declined.sender == view.seat and can_be_valued(view, declined):
                price = offers.round_up(view, head_start_price(view, declined))
                terms = at_price(declined, price)
                if 0 < price <= self.to_spend() and not offers.was_declined(view, terms):
                    note = "The best group on the board is worth more, so I raise my offer."
                    first = self.before_paying(price, "to raise my offer")
                    return first or offers.propose(view, terms, note)
        return None


def idle_cash(view: View, seat: str) -> float:
    """Return the cash of a seat that has no debt to repay and nothing to build."""
    if view.debt_of(seat) or holdings_of(view, seat).can_build_more(view):
        return 0.0
    return view.cash_of(seat) - board_values_of(view).least_reserve
