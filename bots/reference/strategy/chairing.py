"""Running a corporation, which any bot may inherit."""

from arena import Action, View
from bots.reference.strategy import common_moves
from bots.reference.valuation.holdings import holdings_of


def pay_dividend(view: View, ticker: str, amount: float, note: str) -> Action | None:
    """Return a move that pays a dividend, if the seat holds shares and the rules allow it."""
    if amount < 1 or ticker not in view.me.shares:
        return None
    return common_moves.if_allowed(
        view, Action("pay_dividend", {"corp": ticker, "amount": int(amount)}, note)
    )


def run_corporation(view: View, ticker: str) -> Action | None:
    """Return the next move for a corporation that the seat chairs, or None.

    Its treasury builds, then repays, then goes to the holders.
    """
    if view.shortfall(ticker):
        move = view.default_action()
        return None if move == common_moves.END_TURN else move
    cash = view.cash_of(ticker)
    holdings = holdings_of(view, ticker)
    if cash < holdings.board.least_reserve:
        return None
    built, _ = view.fit_buildings(
        [step.place for step in holdings.remaining_steps(view.levels)], cash
    )
    if built:
        return Action("build", {"properties": built, "corp": ticker})
    if view.loans_of(ticker):
        return common_moves.repay(view, ticker, cash)
    corp = next(corp for corp in view.corporations if corp.ticker == ticker)
    # Treasury shares keep their part of a dividend, so with many it would take dozens to empty it.
    if view.buildable(ticker) or corp.treasury_shares * 2 > corp.total_shares:
        return None
    return pay_dividend(view, ticker, cash, f"{ticker} has nothing left to build.")
