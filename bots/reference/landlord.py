"""The `landlord` bot, the ladder's third rung. The banker and the planner override its methods."""

from typing import ClassVar, Final

from mypy_extensions import mypyc_attr

from arena import Action, Bot, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import choice_search, common_moves
from bots.reference.strategy.building import build_or_unmortgage
from bots.reference.strategy.chairing import pay_dividend, run_corporation, vote
from bots.reference.strategy.trading import Trader
from bots.reference.strategy.wanted_trades import next_affordable, wanted_trades
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.holdings import Holdings, holdings_of

LONGEST_TERM: Final = 15  # turns
BARGAIN: Final = 0.8  # of the list price: it auctions a deed that no rival could bid this much for
SAFE_TO_LEAVE_JAIL: Final = 0.5  # average deeds of rent risk


@mypyc_attr(allow_interpreted_subclasses=True)
class Landlord(Bot):
    """Values deeds by their landing odds, trades for groups and keeps a reserve."""

    revision: ClassVar[int] = 2

    def decide(self, view: View) -> Action:
        step = view.step
        if not view.has_own_rules:
            return common_moves.ROLL if step == "roll" else self.choose(view, step)
        own = choice_search.best_game_action(view) if step == "roll" else None
        return own or common_moves.or_default(view, self.choose(view, step))

    def choose(self, view: View, step: str) -> Action:
        """Return the move for a `View.step`, by the standard rules."""
        if step == "end":
            return self.end_turn(view)
        if step == "roll":
            return common_moves.ROLL
        if step == "sale":
            return self.buy(view)
        if step == "auction":
            return self.bid(view)
        if step == "jail":
            holdings = holdings_of(view, view.seat)
            safe = holdings.rent_risk(view) < SAFE_TO_LEAVE_JAIL * holdings.board.average_price
            return common_moves.leave_jail(view) if safe else common_moves.ROLL
        if step == "offer":
            return self.answer_offer(view)
        if step == "choice":
            return choice_search.best_choice(view)
        if step == "vote":
            return vote(view)
        return self.settle_debt(view)

    def answer_offer(self, view: View) -> Action:
        """Accept, counter or decline the offer that awaits the seat."""
        return self.trader(view).answer()

    def trader(self, view: View) -> Trader:
        """Return what answers and prices offers for this decision."""
        return Trader(view, self.seed)

    def settle_debt(self, view: View) -> Action:
        """Return the next move towards paying what it owes.

        Ending the turn forces what sales it must, so it borrows only the rest.
        """
        if view.roll_due and not view.turn.rolls:
            return common_moves.ROLL
        if view.plot_for_sale or view.actions_used >= common_moves.MAX_ACTIONS:
            return view.default_action()
        for ticker in view.chaired:
            dividend = pay_dividend(view, ticker, view.cash_of(ticker), "I have bills to pay.")
            if dividend is not None:
                return dividend
        board = board_values_of(view)
        if board.loans:
            sales = board.mortgages or board.selling
            short = view.shortfall_after_sales() if sales else view.shortfall()
            if 0 < short <= view.can_borrow():
                return Action("take_loan", {"amount": short, "term": LONGEST_TERM})
        return view.default_action() if view.chaired else common_moves.END_TURN

    def buy(self, view: View) -> Action:
        """Buy the deed that is for sale, raise the cash for it, auction it or leave it."""
        deed = view.plot_for_sale
        assert deed is not None
        auctions = board_values_of(view).auctions
        cash = view.cash
        if deed.price <= cash:
            if auctions != "off" and _no_rival_can_pay(view, deed.price):
                return Action("start_auction", None, "Nobody else can pay the list price.")
            return common_moves.BUY
        if view.actions_used < common_moves.MAX_ACTIONS:
            raised = self.raise_to_buy(view, holdings_of(view, view.seat), deed)
            if raised is not None:
                return raised
        if auctions == "required" or (auctions != "off" and _no_rival_can_pay(view, cash)):
            return common_moves.AUCTION
        return common_moves.move_on(view)

    def raise_to_buy(self, view: View, holdings: Holdings, deed: DeedTerms) -> Action | None:
        """Return a move that raises the cash for a deed, or None if that would eat its reserve."""
        short = deed.price - view.cash
        if holdings.mortgage_funds(view) - short < holdings.reserve(view):
            return None
        return common_moves.mortgage(holdings.deeds_to_mortgage(view), short)

    def bid(self, view: View) -> Action:
        """Bid up to what the deed is worth to it and it can spare, or pass."""
        auction = view.auction
        assert auction is not None
        holdings = holdings_of(view, view.seat)
        most = min(view.cash, self.funds(view, holdings) - holdings.reserve(view))
        if most < auction.min_bid:
            return common_moves.PASS
        return common_moves.bid_up_to(
            auction, min(most, choice_search.deed_value(view, auction.tile))
        )

    def funds(self, view: View, holdings: Holdings) -> float:
        """Return its cash plus what it could raise."""
        return view.cash + holdings.mortgage_funds(view)

    def end_turn(self, view: View) -> Action:
        """Return its next piece of business after rolling, or end the turn if there is none."""
        if view.actions_used >= common_moves.MAX_ACTIONS:
            return view.default_action()
        holdings = holdings_of(view, view.seat)
        if holdings.board.loans and view.debt_of(view.seat):
            if view.shortfall():
                return self.settle_debt(view)
            repayment = common_moves.repay(view, view.seat, view.cash)
            if repayment is not None:
                return repayment
        if holdings.board.corporations:
            for ticker in view.chaired:
                move = run_corporation(view, ticker, view.cash - holdings.reserve(view))
                if move is not None:
                    return move
        return (
            build_or_unmortgage(view, holdings)
            or self.trade(view, holdings)
            or common_moves.END_TURN
        )

    def trade(self, view: View, holdings: Holdings) -> Action | None:
        """Return an offer to make, if any.

        It makes one every other round, which is as often as people care to be asked.
        """
        turn = view.round + self.seed % 1000
        trades = None if turn % 2 else wanted_trades(view, holdings)
        if (
            not trades
            or view.offers_open
            or view.offers_left < (holdings.board.offers_per_turn or 1)
        ):
            return None
        trade = next_affordable(trades, turn // 2, self.offer_budget(view))
        return None if trade is None else self.trader(view).make_offer(trade)

    def offer_budget(self, view: View) -> float:
        """Return the most that it could put into an offer."""
        return view.cash


def _no_rival_can_pay(view: View, price: float) -> bool:
    """Return whether an auction would give it the deed at a bargain."""
    for rival in view.rival_seats:  # noqa: SIM110 (a generator costs more than the loop)
        if view.cash_of(rival) + 1 >= BARGAIN * price:
            return False
    return True
