"""The fourth rung: a landlord who uses the bank and the share market."""

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.landlord import Landlord
from bots.reference.strategy import borrowing, choice_search, common_moves, share_dealing
from bots.reference.strategy.building import develop
from bots.reference.strategy.chairing import run_corporation
from bots.reference.strategy.finance_trading import CreditTrader
from bots.reference.strategy.trading import Trader
from bots.reference.valuation.holdings import Holdings, holdings_of


class Banker(Landlord):
    """A landlord who borrows to build, refinances, floats corporations and deals in shares."""

    def trader(self, view: View) -> Trader:
        return Trader(view) if _seats_two(view) else CreditTrader(view)

    def funds(self, view: View, estate: Holdings) -> float:
        return super().funds(view, estate) + view.can_borrow()

    def purse(self, view: View) -> float:
        return view.cash + (0 if _seats_two(view) else view.can_borrow())

    def settle(self, view: View) -> Action:
        if view.actions_used >= common_moves.BUSY or not view.options["loans"]:
            return super().settle(view)
        rescue = borrowing.roll_over(view, view.seat) or borrowing.cover_shortfall(view)
        return rescue or super().settle(view)

    def raise_to_buy(self, view: View, estate: Holdings, plot: DeedTerms) -> Action | None:
        short = plot.price - view.cash
        if short <= view.can_borrow() and choice_search.deed_value(view, plot.id) > plot.price:
            return borrowing.borrow(view, view.seat, short, f"to buy {plot.name}")
        return super().raise_to_buy(view, estate, plot)

    def end_turn(self, view: View) -> Action:
        if view.actions_used >= common_moves.BUSY:
            return view.default_action()
        estate = holdings_of(view, view.seat)
        if not estate.survey.loans:
            return share_dealing.deal(view, estate) or super().end_turn(view)
        if view.shortfall():
            return self.settle(view)
        for ticker in view.chaired:
            move = (
                borrowing.build_on_credit(view, holdings_of(view, ticker))
                or borrowing.roll_over(view, ticker)
                or run_corporation(view, ticker)
            )
            if move is not None:
                return move
        return (
            borrowing.build_on_credit(view, estate)
            or self.trade(view, estate)
            or share_dealing.deal(view, estate)
            or (develop(view, estate) if estate.survey.mortgages else None)
            or borrowing.pay_down(view, estate)
            or (None if view.debt_of(view.seat) else develop(view, estate))
            or borrowing.roll_over(view, view.seat)
            or common_moves.END_TURN
        )


def _seats_two(view: View) -> bool:
    """One rival's rents never repay a group bought on credit, so there it trades for cash only."""
    return len(view.rival_seats) == 1 and len(view.players) == 2
