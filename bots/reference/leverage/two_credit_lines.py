"""The champion's borrowing: against its own deeds and shares first, then through a corporation.

In that order the same deeds back both loans. It repays in the opposite order, which restores both.
"""

from math import ceil, floor
from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view import values
from bots.reference.strategy import common_moves
from bots.reference.strategy.borrowing import cheapest_term

TIGHT: Final = 0.12  # of its debt: with less left to raise, it wants the longest term
EASY: Final = 0.25  # and with more, the cheapest again


def own_corporations(view: View) -> list[values.CorporationInfo]:
    """Return the corporations that the seat chairs and holds most of."""
    if not view.chaired:
        return []
    shares = view.me.shares
    return [
        corp
        for corp in view.corporations
        if corp.chairman == view.seat and 2 * shares.get(corp.ticker, 0) > corp.total_shares
    ]


def can_raise(view: View) -> float:
    """Return the cash that the seat could have now, by loans and dividends."""
    total = view.cash + floor(view.can_borrow())
    for corp in own_corporations(view):
        part = view.me.shares[corp.ticker] / corp.total_shares
        total += part * max(0, floor(min(corp.cash + view.can_borrow(corp.ticker), corp.nav)))
    return total


def raise_cash(view: View, party: str, amount: float, why: str) -> Action | None:
    """Return the next move that brings `amount` more to the seat or a corporation of its own.

    Return None if there is no way left. `why` ends the note for watchers.
    """
    if party != view.seat:
        return _fund(view, party, amount, why)
    corporations = own_corporations(view)
    whole = {c.ticker: amount * c.total_shares / view.me.shares[c.ticker] for c in corporations}
    for corp in corporations:
        payout = min(ceil(whole[corp.ticker]), floor(min(corp.cash, corp.nav)))
        note = f"My corporation pays its cash out to me, {why}."
        move = Action("pay_dividend", {"corp": corp.ticker, "amount": payout}, note)
        if payout >= 1 and view.allows(move):
            return move
    loan = borrow(view, party, amount, why)
    for corp in corporations:
        if loan is None and corp.nav >= 1:
            loan = borrow(view, corp.ticker, min(whole[corp.ticker], corp.nav), why)
    return loan


def _fund(view: View, ticker: str, amount: float, why: str) -> Action | None:
    """Return the next move that fills a treasury: from the seat's money, then by its own loan."""
    if view.cash < amount and (loan := borrow(view, view.seat, amount - view.cash, why)):
        return loan
    return _pay_in(view, ticker, amount, why) or borrow(view, ticker, amount, why)


def _pay_in(view: View, ticker: str, amount: float, why: str) -> Action | None:
    """Return a move that puts the seat's cash in a treasury, for shares if others hold some."""
    amount = min(ceil(amount), floor(view.cash))
    if amount < 1:
        return None
    shared = any(ticker in rival.shares for rival in view.rivals)
    payload = {"to": ticker, "amount": amount, "issue_shares": shared}
    note = f"Giving my corporation the cash {why}."
    return common_moves.if_allowed(view, Action("send_money", payload, note))


def borrow(view: View, party: str, amount: float, why: str) -> Action | None:
    """Return a move that takes a loan or tops up the party's, by as much of `amount` as it may."""
    amount = min(ceil(amount), floor(view.can_borrow(party)))
    if amount < 1:
        return None
    who = (
        "Borrowing" if party == view.seat else "My own credit is used up, so my corporation borrows"
    )
    term, note = cheapest_term(view)[0], f"{who} {why}."
    loans = view.loans_of(party)
    if loans:
        return _refinance(view, loans, amount + view.debt_of(party), term, note)
    payload: Json = {"amount": amount, "term": term, "autopay": False}
    loan = Action("take_loan", common_moves.payload_for(view, party, payload), note)
    return common_moves.if_allowed(view, loan)


def renew_loans(view: View, due_only: bool) -> Action | None:
    """Return the next move that renews a loan which is due, or else is on the wrong term."""
    for party in (view.seat, *view.chaired):
        loans = view.loans_of(party)
        if not loans:
            continue
        due = any(loan.turns_left == 1 for loan in loans)
        if not due and (due_only or not _is_on_wrong_term(view, loans)):
            continue
        term, balance = _term(view), view.debt_of(party)
        note = "Rolling the debt over before it falls due."
        if not due:
            cheap = term == cheapest_term(view)[0]
            note = "Moving to a cheaper loan." if cheap else "Money is tight, so I am buying time."
        # Over the limit it can renew only what was first lent, and must find the interest.
        waived = min(balance, sum([loan.lent for loan in loans]))
        move = _refinance(view, loans, balance, term, note)
        move = move or _refinance(view, loans, waived, term, note)
        short = balance - waived - view.cash_of(party)
        if move is None and 0 < short <= can_raise(view) and _is_own(view, party):
            move = raise_cash(view, party, short, "to pay the interest")
        if move is not None:
            return move
    return None


def pay_down(view: View, keep: float, danger: float) -> Action | None:
    """Return the next move that repays loans from all but `keep` of its cash.

    What it repays while over its limit cannot be borrowed again, so then it keeps `danger` too.
    """
    for corp in own_corporations(view):
        debt = view.debt_of(corp.ticker)
        if debt and view.can_borrow(corp.ticker) + max(0, can_raise(view) - danger) > 0:
            move = _repay(view, corp.ticker, corp.cash)
            spare = min(view.cash - keep, debt - corp.cash)
            if move is None and spare >= max(1, debt / 10):
                move = _pay_in(
                    view, corp.ticker, spare, "to repay its loan, which frees my own credit"
                )
            if move is not None:
                return move
        elif not debt and min(corp.cash, corp.nav) >= 1:
            payload = {"corp": corp.ticker, "amount": floor(min(corp.cash, corp.nav))}
            dividend = Action("pay_dividend", payload, f"{corp.ticker} has no use for its cash.")
            if view.allows(dividend):
                return dividend
    if not view.debt_of(view.seat):
        return None
    spare = view.cash - keep
    if not view.can_borrow():
        spare = min(spare, can_raise(view) - danger)
    return _repay(view, view.seat, spare)


def _repay(view: View, party: str, spare: float) -> Action | None:
    move = common_moves.repay(view, party, spare)
    return move and Action(
        move.type, move.payload, "I found no better use for this cash, so it repays debt."
    )


def _is_own(view: View, party: str) -> bool:
    return party == view.seat or party in [corp.ticker for corp in own_corporations(view)]


def _slack(view: View) -> float:
    """Return what it could raise beyond interest that cannot be renewed, over its net debt."""
    parties = (view.seat, *view.chaired)
    debt = sum([view.debt_of(party) - view.cash_of(party) for party in parties])
    loans = [
        loan for party in parties if not view.can_borrow(party) for loan in view.loans_of(party)
    ]
    arrears = sum([max(0, loan.balance - loan.lent) for loan in loans])
    return (can_raise(view) - arrears) / max(1.0, debt)


def _longest_term(view: View) -> int:
    return max(map(int, view.options["loan_rates"]))


def _term(view: View) -> int:
    return _longest_term(view) if _slack(view) < TIGHT else cheapest_term(view)[0]


def _is_on_wrong_term(view: View, loans: list[values.LoanInfo]) -> bool:
    term, rate = cheapest_term(view)
    if any(loan.rate / 100 > rate for loan in loans):
        return _slack(view) > EASY
    soon = min([loan.turns_left for loan in loans]) <= term < _longest_term(view)
    return soon and _slack(view) < TIGHT


def _refinance(
    view: View, loans: list[values.LoanInfo], amount: float, term: int, note: str
) -> Action | None:
    ids = [loan.id for loan in loans]
    payload = {"loans": ids, "amount": round(amount, 2), "term": term, "autopay": False}
    return common_moves.if_allowed(view, Action("refinance", payload, note))
