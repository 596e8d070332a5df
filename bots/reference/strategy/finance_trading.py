"""The banker's trading, which can borrow to pay."""

from arena.engine.registry.actions import Action
from arena.play.view import values
from bots.reference.strategy import borrowing, share_dealing
from bots.reference.strategy.trading import Trader


class CreditTrader(Trader):
    """A trader that counts credit as funds, its rivals' too, and pays for what shares earn."""

    def funds(self, party: str) -> float:
        return borrowing.building_power(self.view, party, super().funds(party))

    def to_spend(self) -> float:
        view = self.view
        can_borrow = view.can_borrow()
        at_hand = view.cash + (can_borrow if view.step == "end" else 0)
        return max(0.0, min(at_hand, Trader.funds(self, view.seat) + can_borrow - self.reserve()))

    def before_paying(self, price: float, why: str) -> Action | None:
        short = price - self.view.cash
        return borrowing.borrow(self.view, self.view.seat, short, why) if short > 0 else None

    def worth_of_shares(self, corp: values.CorporationInfo, count: float) -> float:
        return max(
            super().worth_of_shares(corp, count), share_dealing.bid_price(self.view, corp, count)
        )

    def cost_of_shares(self, corp: values.CorporationInfo, count: int) -> float:
        return share_dealing.ask_price(self.view, corp, count)
