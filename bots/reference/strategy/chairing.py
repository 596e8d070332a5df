"""Running a corporation, which any bot may inherit, and voting in one."""

from math import ceil

from arena import Action, View
from bots.reference.strategy import borrowing, common_moves
from bots.reference.valuation.holdings import Holdings, holdings_of


def part_held(view: View, ticker: str) -> float:
    """Return the seat's part of all of a corporation's shares."""
    return view.shares_of(view.seat, ticker) / max(1, view.total_shares(ticker))


def pay_dividend(view: View, ticker: str, amount: float, note: str) -> Action | None:
    """Return a move that pays a dividend, if the seat holds shares and the rules allow it."""
    if amount < 1 or not view.shares_of(view.seat, ticker):
        return None
    return common_moves.if_allowed(
        view, Action("pay_dividend", {"corp": ticker, "amount": int(amount)}, note)
    )


def _pay_in(view: View, ticker: str, amount: float, note: str) -> Action | None:
    """Return a move that pays its own cash into a treasury, if it holds the majority.

    The cash buys new shares. While those have no price, only a sole owner pays.
    """
    part = part_held(view, ticker)
    if amount <= 0 or part <= 0.5 or (part < 1 and view.net_worth(ticker) <= 0):
        return None
    payload = {"to": ticker, "amount": ceil(amount), "issue_shares": part < 1}
    return common_moves.if_allowed(view, Action("send_money", payload, note))


def run_corporation(view: View, ticker: str, spare: float = 0.0) -> Action | None:
    """Return the next move for a corporation that the seat chairs, or None.

    It reunites its groups. Its treasury, with `spare` of the chairman's own cash, builds and then
    repays. What is left goes to the holders.
    """
    if view.shortfall(ticker):
        return _avoid_default(view, ticker)
    holdings = holdings_of(view, ticker)
    move = _reunite(view, holdings) or _build(view, holdings, max(0.0, spare))
    if move is not None:
        return move
    cash, debt, least = view.cash_of(ticker), view.debt_of(ticker), holdings.board.least_reserve
    if debt:
        if cash < debt and spare >= min(debt - cash, max(least, debt / 10)):
            move = _pay_in(view, ticker, min(int(spare), debt - cash), f"To repay {ticker}'s loan.")
        return move or common_moves.repay(view, ticker, cash)
    if cash < least:
        return None
    # Treasury shares keep their part of a dividend, so with many it would take dozens to empty it.
    if view.buildable(ticker) or view.shares_of(ticker, ticker) * 2 > view.total_shares(ticker):
        return None
    return pay_dividend(view, ticker, cash, f"{ticker} has nothing left to build.")


def _avoid_default(view: View, ticker: str) -> Action | None:
    """Return a move towards renewing a loan that is due, or None if there is none."""
    interest = borrowing.interest_owed(view, ticker) - view.cash_of(ticker)
    move = (
        borrowing.roll_over(view, ticker)
        or _pay_in(view, ticker, interest, f"{ticker} must pay its interest.")
        or view.default_action()
    )
    return None if move == common_moves.END_TURN else move


def _reunite(view: View, holdings: Holdings) -> Action | None:
    """Return a move that puts in its own deeds of a group which it shares with the corporation."""
    ticker, owners = holdings.owner, view.deed_record.owner
    for group, inside in holdings.counts.items():
        if inside == group.size:
            continue
        own = [deed for deed in group.deeds if owners[deed.place] == view.seat]
        # Deeds that would still be too few to build on are easier to trade from its own hand.
        if not own or (inside + len(own) < group.needs <= group.size):
            continue
        part, nav = part_held(view, ticker), view.net_worth(ticker)
        added = sum([view.book_value(deed.id) for deed in own])
        if part < 1 and (nav <= 0 or (part * nav + added) * 2 <= nav + added):
            continue  # the group would be another's
        payload = {"corp": ticker, "properties": [d.id for d in own], "issue_shares": part < 1}
        note = f"Bringing {group.name} together in {ticker}."
        move = common_moves.if_allowed(view, Action("add_to_corporation", payload, note))
        if move is not None:
            return move
    return None


def _build(view: View, holdings: Holdings, spare: float) -> Action | None:
    """Return a move that builds from the treasury, or that pays in what it lacks for that."""
    ticker = holdings.owner
    if not holdings.can_build_more(view):
        return None
    places = [step.place for step in holdings.remaining_steps(view.deed_record.level)]
    cash = view.cash_of(ticker)
    built, _ = view.fit_buildings(places, cash)
    if built:
        return Action("build", {"properties": built, "corp": ticker})
    _, cost = view.fit_buildings(places, cash + int(spare))
    return _pay_in(view, ticker, cost - cash, f"Paying for {ticker} to build.")


def vote(view: View) -> Action:
    """Answer a vote on a rent policy.

    It wants the rent paid out, unless it is chairman and has the corporation's loans to pay.
    """
    called = next(vote for vote in view.votes if view.seat in vote.waiting_for)
    wanted = "reinvest" if called.corp in view.chaired and view.debt_of(called.corp) else "payout"
    return Action("vote", {"corp": called.corp, "approve": called.policy == wanted})
