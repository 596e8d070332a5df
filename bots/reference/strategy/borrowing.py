"""The banker's loans: one at a time, on the cheapest term, rolled over for as long as it pays."""

from math import ceil
from typing import Final

from arena import Action, View
from arena.engine.model.money import cents, dollars
from arena.engine.registry.rules import Rules
from bots.reference.strategy import common_moves
from bots.reference.valuation.holdings import ROLLS_PER_TURN, Holdings, time_left

HURDLE: Final = 1.5  # times the interest, that a building must earn
LEVERAGE: Final = 4.0  # buildings are borrowed against in turn, so credit goes further
ROLL_OVER_AT: Final = 2  # turns left


def cheapest_term(view: View) -> tuple[int, float]:
    """Return the cheapest loan term and its rate a turn; the longest of equally cheap ones."""
    return view.rules.once(_cheapest_term)


def _cheapest_term(rules: Rules) -> tuple[int, float]:
    rates = rules.settings["loan_rates"]
    term = min(rates, key=lambda term: (rates[term], -int(term)))
    return int(term), rates[term] / 100


def _cheapest_rate_text(rules: Rules) -> str:
    return f"{_cheapest_term(rules)[1]:.1%}".replace(".0%", "%")


def _to_the_cent(amount: float) -> float:
    return dollars(cents(amount))  # `round` to two places goes by way of text, and is slow


def building_power(view: View, party: str, funds: float) -> float:
    """Return what a party could spend on buildings, with `funds` and its credit.

    Taking a loan leaves this as it was, so a plan survives the borrowing for it.
    """
    return LEVERAGE * (funds + view.can_borrow(party)) if view.options["loans"] else funds


def borrow(view: View, owner: str, amount: float, why: str) -> Action | None:
    """Return a move that takes a loan or tops up the one that `owner` has, or None if it cannot.

    Autopay is off: it repays when cash has no better use. `why` ends the note for watchers.
    """
    amount = min(ceil(amount), view.can_borrow(owner))
    if amount <= 0:
        return None
    term = cheapest_term(view)[0]
    note = f"Borrowing at {view.rules.once(_cheapest_rate_text)} a turn {why}."
    loans = view.loans_of(owner)
    if not loans:
        payload = common_moves.payload_for(
            view, owner, {"amount": amount, "term": term, "autopay": False}
        )
        return common_moves.if_allowed(view, Action("take_loan", payload, note))
    total = _to_the_cent(amount + sum([loan.balance for loan in loans]))
    return _refinance(view, [loan.id for loan in loans], total, note)


def _refinance(view: View, loans: list[str], amount: float, note: str) -> Action | None:
    payload = {"loans": loans, "amount": amount, "term": cheapest_term(view)[0], "autopay": False}
    return common_moves.if_allowed(view, Action("refinance", payload, note))


def build_on_credit(view: View, holdings: Holdings) -> Action | None:
    """Return a move that builds what earns well above the interest, or borrows to do so.

    Each building adds to what can be borrowed, so it uses up little of the reserve.
    """
    owner = holdings.owner
    if not holdings.can_build_more(view) or not view.buildable(owner):
        return None
    steps = holdings.remaining_steps(view.deed_record.level)
    rolls = ROLLS_PER_TURN * len(view.rival_seats)
    hurdle = HURDLE * cheapest_term(view)[1]
    places = [step.place for step in steps if step.payoff * rolls > hurdle]
    if not places or not time_left(view, holdings.board):
        return None
    cash = view.cash_of(owner)
    funds = cash + view.can_borrow(owner)
    reserve = holdings.reserve(view) if owner == view.seat else funds / 4
    used_up = max(0.01, 1 - view.options["loan_limit"] / 100)
    built, cost = view.fit_buildings(places, min(funds, (funds - reserve) / used_up))
    if not built:
        return None
    if cost <= cash:
        return Action("build", common_moves.payload_for(view, owner, {"properties": built}))
    group = holdings.board.group_at[view.plots[next(iter(built))].place]
    return borrow(view, owner, cost - cash, f"to build on {group.name}")


def cover_shortfall(view: View) -> Action | None:
    """Return a move that borrows what the seat is short of, if its credit covers all of it."""
    short = view.shortfall()
    if not short or short > view.can_borrow():
        return None
    return borrow(view, view.seat, short, "to pay what I owe")


def interest_owed(view: View, owner: str) -> float:
    """Return the interest that has built up on a party's loans, which renewing them may take."""
    return sum([max(0.0, loan.balance - loan.lent) for loan in view.loans_of(owner)], 0.0)


def cash_needed(view: View) -> float:
    """Return what the seat must raise to end its turn, if it rolls over a loan that is due."""
    if view.turns_to_repay(view.seat) != 1:
        return view.shortfall()
    return min(view.shortfall(), view.me.owes + interest_owed(view, view.seat) - view.cash)


def pay_down(view: View, holdings: Holdings) -> Action | None:
    """Return a move that repays a loan from spare cash, or None.

    A loan taken in this turn stays until the offer that it may be for has been made.
    """
    loans = view.loans_of(view.seat) if view.cash > holdings.board.least_reserve else []
    if not loans:
        return None
    unasked = view.offers_left == holdings.board.offers_per_turn
    if unasked and loans[-1].turns_left == cheapest_term(view)[0]:
        return None
    keep = max(holdings.board.least_reserve, holdings.reserve(view) - view.can_borrow())
    return common_moves.repay(view, view.seat, view.cash - keep)


def roll_over(view: View, owner: str) -> Action | None:
    """Return a move that refinances loans which are about to fall due, or None.

    Over its limit it can renew only what was first lent, and pays the rest from cash.
    """
    if not 0 < view.turns_to_repay(owner) <= ROLL_OVER_AT:
        return None
    loans = view.loans_of(owner)
    ids = [loan.id for loan in loans]
    balance = _to_the_cent(sum([loan.balance for loan in loans]))
    lent = _to_the_cent(sum([loan.lent for loan in loans]))
    least = _to_the_cent(balance - view.cash_of(owner))
    note = "Rolling the debt over before it falls due."
    # Asking for what is sure to be refused is slow.
    amounts = [balance] if view.can_borrow(owner) else []
    amounts += [min(balance, lent)] if least <= lent else []
    for amount in [*amounts, least] if least < balance else amounts:
        move = _refinance(view, ids, amount, note) if amount > 0 else None
        if move is not None:
            return move
    return None
