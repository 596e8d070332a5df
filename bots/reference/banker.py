"""The `banker` bot, the ladder's fourth rung: a landlord who uses loans and shares."""

from typing import ClassVar

from mypy_extensions import mypyc_attr

from arena import Action, View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.landlord import Landlord
from bots.reference.strategy import borrowing, choice_search, common_moves, share_dealing
from bots.reference.strategy.building import build_or_unmortgage
from bots.reference.strategy.chairing import run_corporation
from bots.reference.strategy.finance_trading import HeadStartTrader
from bots.reference.strategy.trading import Trader
from bots.reference.valuation.holdings import Holdings, holdings_of


@mypyc_attr(allow_interpreted_subclasses=True)
class Banker(Landlord):
    """A landlord who borrows to build, refinances, floats corporations and deals in shares."""

    revision: ClassVar[int] = 2

    def trader(self, view: View) -> Trader:
        kind = Trader if _is_two_player_game(view) else HeadStartTrader
        return kind(view, self.seed)

    def funds(self, view: View, holdings: Holdings) -> float:
        return super().funds(view, holdings) + view.can_borrow()

    def trade(self, view: View, holdings: Holdings) -> Action | None:
        if view.offers_left == holdings.board.offers_per_turn:
            return super().trade(view, holdings)
        if not holdings.board.loans or _is_two_player_game(view):
            return None
        return HeadStartTrader(view).raise_offer()

    def offer_budget(self, view: View) -> float:
        return view.cash + (0 if _is_two_player_game(view) else view.can_borrow())

    def settle_debt(self, view: View) -> Action:
        if view.actions_used >= common_moves.MAX_ACTIONS or not view.options["loans"]:
            return super().settle_debt(view)
        rescue = borrowing.roll_over(view, view.seat) or borrowing.cover_shortfall(view)
        return rescue or share_dealing.raise_on_corporations(view) or super().settle_debt(view)

    def raise_to_buy(self, view: View, holdings: Holdings, deed: DeedTerms) -> Action | None:
        short = deed.price - view.cash
        if short <= view.can_borrow() and choice_search.deed_value(view, deed.id) > deed.price:
            return borrowing.borrow(view, view.seat, short, f"to buy {deed.name}")
        return super().raise_to_buy(view, holdings, deed)

    def end_turn(self, view: View) -> Action:
        if view.actions_used >= common_moves.MAX_ACTIONS:
            return view.default_action()
        holdings = holdings_of(view, view.seat)
        if not holdings.board.loans:
            return share_dealing.deal_in_shares(view, holdings) or super().end_turn(view)
        if view.shortfall():
            return self.settle_debt(view)
        chaired = view.chaired
        for ticker in chaired:
            move = (
                borrowing.build_on_credit(view, holdings_of(view, ticker))
                or borrowing.roll_over(view, ticker)
                or run_corporation(view, ticker)
            )
            if move is not None:
                return move
        return (
            borrowing.build_on_credit(view, holdings)
            or self.trade(view, holdings)
            or share_dealing.deal_in_shares(view, holdings)
            or (build_or_unmortgage(view, holdings) if holdings.board.mortgages else None)
            or _fund_corporations(view, holdings, chaired)
            or borrowing.pay_down(view, holdings)
            or (None if view.debt_of(view.seat) else build_or_unmortgage(view, holdings))
            or borrowing.roll_over(view, view.seat)
            or common_moves.END_TURN
        )


def _fund_corporations(view: View, holdings: Holdings, chaired: list[str]) -> Action | None:
    """Return a move that spends spare cash on a corporation's loan or buildings, or None.

    Each has been run already with none to spare.
    """
    if not chaired or view.cash <= holdings.board.least_reserve:
        return None
    for ticker in chaired:
        if view.debt_of(ticker) or holdings_of(view, ticker).can_build_more(view):
            move = run_corporation(view, ticker, view.cash - holdings.reserve(view))
            if move is not None:
                return move
    return None


def _is_two_player_game(view: View) -> bool:
    """Return whether the game has just two players, in which case it trades for cash only.

    One rival's rents never repay a group bought on credit.
    """
    return len(view.seats) == 2 and len(view.rival_seats) == 1
