"""The banker's loans: one at a time, on the cheapest term, rolled over for as long as it pays."""

from math import ceil
from typing import Final

from arena import Action, View
from bots.reference.strategy import common_moves
from bots.reference.valuation.holdings import ROLLS_A_TURN, Holdings, time_left

HURDLE: Final = 1.5  # times the interest, that a building must earn
LEVERAGE: Final = 1.5  # buildings are borrowed against in turn, so credit goes further
ROLL_OVER_AT: Final = 2  # turns left


def cheapest_term(view: View) -> tuple[int, float]:
    """The term and its rate a turn; the longest of equally cheap ones."""
    rates = view.options["loan_rates"]
    term = min(rates, key=lambda term: (rates[term], -int(term)))
    return int(term), rates[term] / 100


def building_power(view: View, party: str, funds: float) -> float:
    """Taking a loan leaves it as it was, so a plan survives the borrowing for it."""
    return LEVERAGE * (funds + view.can_borrow(party)) if view.options["loans"] else funds


def borrow(view: View, owner: str, amount: float, why: str) -> Action | None:
    """Tops up the loan that it has. Autopay is off: it repays when cash has no better use."""
    amount = min(ceil(amount), view.can_borrow(owner))
    if amount <= 0:
        return None
    term, rate = cheapest_term(view)
    note = f"Borrowing at {rate:.1%} a turn {why}.".replace(".0%", "%")
    loans = view.loans_of(owner)
    if not loans:
        payload = common_moves.acting(
            view, owner, {"amount": amount, "term": term, "autopay": False}
        )
        return common_moves.allowed(view, Action("take_loan", payload, note))
    total = round(amount + sum([loan.balance for loan in loans]), 2)
    return _refinance(view, [loan.id for loan in loans], total, note)


def _refinance(view: View, loans: list[str], amount: float, note: str) -> Action | None:
    payload = {"loans": loans, "amount": amount, "term": cheapest_term(view)[0], "autopay": False}
    return common_moves.allowed(view, Action("refinance", payload, note))


def build_on_credit(view: View, estate: Holdings) -> Action | None:
    """Each building adds to what can be borrowed, so it uses up little of the reserve."""
    steps = estate.to_build(view.levels) if estate.steps else []
    owner = estate.owner
    if not steps or not view.buildable(owner):
        return None
    rolls = ROLLS_A_TURN * len(view.rival_seats)
    hurdle = HURDLE * cheapest_term(view)[1]
    wishes = [step.place for step in steps if step.payoff * rolls > hurdle]
    if not wishes or not time_left(view, estate.survey):
        return None
    cash = view.cash_of(owner)
    funds = cash + view.can_borrow(owner)
    reserve = estate.reserve(view) if owner == view.seat else funds / 4
    used_up = max(0.01, 1 - view.options["loan_limit"] / 100)
    built, cost = view.fit_buildings(wishes, min(funds, (funds - reserve) / used_up))
    if not built:
        return None
    if cost <= cash:
        return Action("build", common_moves.acting(view, owner, {"properties": built}))
    group = estate.survey.group_at[view.plots[next(iter(built))].place]
    return borrow(view, owner, cost - cash, f"to build on {group.name}")


def cover_shortfall(view: View) -> Action | None:
    short = view.shortfall()
    if not short or short > view.can_borrow():
        return None
    return borrow(view, view.seat, short, "to pay what I owe")


def pay_down(view: View, estate: Holdings) -> Action | None:
    """A loan taken in this turn stays until the offer that it may be for has been made."""
    loans = view.loans_of(view.seat)
    if not loans:
        return None
    unasked = view.offers_left == estate.survey.offers_per_turn
    if unasked and loans[-1].turns_left == cheapest_term(view)[0]:
        return None
    keep = max(estate.survey.pocket, estate.reserve(view) - view.can_borrow())
    return common_moves.repay(view, view.seat, view.cash - keep)


def roll_over(view: View, owner: str) -> Action | None:
    """Over its limit it can renew only what was first lent, and pays the rest from cash."""
    loans = view.loans_of(owner)
    if not loans or min([loan.turns_left for loan in loans]) > ROLL_OVER_AT:
        return None
    ids = [loan.id for loan in loans]
    balance = round(sum([loan.balance for loan in loans]), 2)
    lent = round(sum([loan.lent for loan in loans]), 2)
    least = round(balance - view.cash_of(owner), 2)
    note = "Rolling the debt over before it falls due."
    for amount in (balance, min(balance, lent), least):
        move = _refinance(view, ids, amount, note) if amount > 0 else None
        if move is not None:
            return move
    return None
