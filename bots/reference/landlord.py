"""The third rung: it knows what every deed is worth, and borrows only to survive."""

from typing import Final

from arena import Action, Bot, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import choice_search, common_moves
from bots.reference.strategy.building import develop
from bots.reference.strategy.chairing import pay_dividend, run_corporation
from bots.reference.strategy.trading import Trader
from bots.reference.strategy.wanted_trades import next_want
from bots.reference.valuation.groups import survey_of
from bots.reference.valuation.holdings import Holdings, holdings_of

LONGEST_TERM: Final = 15
BARGAIN: Final = 0.8  # of the list price: it auctions a deed that no rival could bid this much for
SAFE_TO_LEAVE_JAIL: Final = 0.5  # average deeds of danger


class Landlord(Bot):
    """Values deeds by their landing odds, trades for groups and keeps a reserve."""

    def decide(self, view: View) -> Action:
        step = view.step
        if not view.has_own_rules:
            return common_moves.ROLL if step == "roll" else self.choose(view, step)
        own = choice_search.own_move(view) if step == "roll" else None
        return own or common_moves.checked(view, self.choose(view, step))

    def choose(self, view: View, step: str) -> Action:
        if step == "end":
            return self.end_turn(view)
        if step == "roll":
            return common_moves.ROLL
        if step == "sale":
            return self.buy(view)
        if step == "auction":
            return self.bid(view)
        if step == "jail":
            estate = holdings_of(view, view.seat)
            safe = estate.danger(view) < SAFE_TO_LEAVE_JAIL * estate.survey.unit
            return common_moves.leave_jail(view) if safe else common_moves.ROLL
        if step == "offer":
            return self.trader(view).answer()
        if step == "choice":
            return choice_search.best_choice(view)
        if step == "vote":
            vote = next(vote for vote in view.votes if view.seat in vote.waiting_for)
            return Action("vote", {"corp": vote.corp, "approve": vote.policy == "payout"})
        return self.settle(view)

    def trader(self, view: View) -> Trader:
        return Trader(view)

    def settle(self, view: View) -> Action:
        """Ending the turn forces what sales it must, and it borrows the rest."""
        if view.roll_due and not view.turn.rolls:
            return common_moves.ROLL
        if view.for_sale is not None or view.actions_used >= common_moves.BUSY:
            return view.default_action()
        for ticker in view.chaired:
            dividend = pay_dividend(view, ticker, view.cash_of(ticker), "I have bills to pay.")
            if dividend is not None:
                return dividend
        survey = survey_of(view)
        if survey.loans:
            sales = survey.mortgages or survey.selling
            short = view.shortfall_after_sales() if sales else view.shortfall()
            if 0 < short <= view.can_borrow():
                return Action("take_loan", {"amount": short, "term": LONGEST_TERM})
        return view.default_action() if view.chaired else common_moves.END_TURN

    def buy(self, view: View) -> Action:
        deed = view.for_sale
        assert deed is not None
        auctions = survey_of(view).auctions
        cash = view.cash
        if deed.price <= cash:
            if auctions != "off" and _outbids_all(view, deed.price):
                return Action("start_auction", None, "Nobody else can pay the list price.")
            return common_moves.BUY
        if view.actions_used < common_moves.BUSY:
            raised = self.raise_to_buy(view, holdings_of(view, view.seat), view.plots[deed.id])
            if raised is not None:
                return raised
        if auctions == "required" or (auctions != "off" and _outbids_all(view, cash)):
            return common_moves.AUCTION
        return common_moves.move_on(view)

    def raise_to_buy(self, view: View, estate: Holdings, plot: DeedTerms) -> Action | None:
        short = plot.price - view.cash
        if estate.to_raise(view) - short < estate.reserve(view):
            return None
        return common_moves.mortgage(estate.spare(view), short)

    def bid(self, view: View) -> Action:
        auction = view.auction
        assert auction is not None
        estate = holdings_of(view, view.seat)
        most = min(view.cash, self.funds(view, estate) - estate.reserve(view))
        if most < auction.min_bid:
            return common_moves.PASS
        return common_moves.bid_up_to(
            auction, min(most, choice_search.deed_value(view, auction.tile))
        )

    def funds(self, view: View, estate: Holdings) -> float:
        return view.cash + estate.to_raise(view)

    def end_turn(self, view: View) -> Action:
        if view.actions_used >= common_moves.BUSY:
            return view.default_action()
        estate = holdings_of(view, view.seat)
        if estate.survey.loans and view.debt_of(view.seat):
            if view.shortfall():
                return self.settle(view)
            repayment = common_moves.repay(view, view.seat, view.cash)
            if repayment is not None:
                return repayment
        if estate.survey.corporations:
            for ticker in view.chaired:
                move = run_corporation(view, ticker)
                if move is not None:
                    return move
        return develop(view, estate) or self.trade(view, estate) or common_moves.END_TURN

    def trade(self, view: View, estate: Holdings) -> Action | None:
        """One offer every other round, which is as often as people care to be asked."""
        turn = view.round + self.seed % 1000
        if turn % 2 or view.offers_open or view.offers_left < max(1, estate.survey.offers_per_turn):
            return None
        want = next_want(view, estate, turn // 2, self.purse(view))
        return None if want is None else self.trader(view).bid_for(want)

    def purse(self, view: View) -> float:
        """The most that it could put into an offer."""
        return view.cash


def _outbids_all(view: View, price: float) -> bool:
    for rival in view.rival_seats:  # noqa: SIM110 (a generator costs more than the loop)
        if view.cash_of(rival) + 1 >= BARGAIN * price:
            return False
    return True
