"""The `planner` bot, the ladder's fifth rung: a banker who judges deals by the win model."""

from typing import ClassVar

from mypy_extensions import mypyc_attr

from arena import Action, View
from bots.reference.banker import Banker
from bots.reference.strategy import common_moves
from bots.reference.strategy.trade_search import SearchingTrader
from bots.reference.strategy.trading import Trader
from bots.reference.strategy.win_model_search import highest_bid
from bots.reference.valuation.holdings import Holdings


@mypyc_attr(allow_interpreted_subclasses=True)
class Planner(Banker):
    """A banker who looks ahead on copies, and deals only when its chance of winning rises."""

    revision: ClassVar[int] = 2

    def trader(self, view: View) -> Trader:
        return SearchingTrader(view, self.seed) if view.can_play_ahead else super().trader(view)

    def trade(self, view: View, holdings: Holdings) -> Action | None:
        return (
            SearchingTrader(view).propose()
            if view.can_play_ahead
            else super().trade(view, holdings)
        )

    def bid(self, view: View) -> Action:
        auction = view.auction
        if auction is None or not view.can_play_ahead:
            return super().bid(view)
        return common_moves.bid_up_to(auction, highest_bid(view, auction))
