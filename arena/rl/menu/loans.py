"""The menu's entries for loans."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from arena.engine.finance.loans.book import Loan, loan_book
from arena.engine.finance.loans.credit_limit import can_borrow, most_in_place_of
from arena.engine.ledger.claims import shortfall
from arena.engine.model.money import MAX_CENTS
from arena.engine.model.parties import Party
from arena.rl.menu.arguments import ALL, JUST_ENOUGH, LOAN_TERMS, parts_of
from arena.rl.menu.entry import BUSINESS, Actor, Branches, Entry, Node, Values

_TURNS_LEFT = attrgetter("turns_left")


def _terms(values: Values, amount: int) -> Branches:
    for action, term in LOAN_TERMS:
        yield action, {**values, "amount": min(amount, MAX_CENTS), "term": term}


def _take_loan(actor: Actor) -> Branches:
    def amounts(party: Party) -> Branches:
        table, acting = actor.table, actor.acting_for(party)
        most, for_sale = can_borrow(table, party), table.state.turn.for_sale
        for action, amount in parts_of(most):
            yield action, partial(_terms, acting, amount)
        lacking = shortfall(table, party) or (for_sale.price - party.cash if for_sale else 0)
        if 0 < lacking <= most:
            yield JUST_ENOUGH, partial(_terms, acting, lacking)

    for party in actor.own:
        yield actor.action_of[party.id], partial(amounts, party)


def _borrowers(then: Callable[[Actor, Party, list[Loan]], Node], actor: Actor) -> Branches:
    for party in actor.own:
        if loans := loan_book(actor.table).of(party):
            yield actor.action_of[party.id], then(actor, party, loans)


def _repayments(actor: Actor, party: Party, loans: list[Loan]) -> Node:
    loan = min(loans, key=_TURNS_LEFT)
    most = min(loan.balance, party.cash)
    return lambda: ((action, {"loan": loan, "amount": part}) for action, part in parts_of(most))


def _autopay_switch(actor: Actor, party: Party, loans: list[Loan]) -> Node:
    loan = min(loans, key=_TURNS_LEFT)
    return {"loan": loan, "autopay": not loan.autopay}


def _refinancings(actor: Actor, party: Party, loans: list[Loan]) -> Node:
    most = max(most_in_place_of(actor.table, party, loans))
    owed = sum([loan.balance for loan in loans])
    amounts = {JUST_ENOUGH: min(owed, most)} | ({ALL: most} if most > owed else {})
    return lambda: ((a, partial(_terms, {"loans": loans}, n)) for a, n in amounts.items() if n)


ENTRIES = (
    Entry(
        "take_loan",
        "take_loan",
        BUSINESS,
        "The borrower; a `part` of what it can borrow, or `just_enough` for its debts or else the "
        "deed for sale; the `term`. Autopay is on",
        _take_loan,
    ),
    Entry(
        "repay_loan",
        "repay_loan",
        BUSINESS,
        "The borrower, then a `part` of what it can repay of the loan that is due first",
        partial(_borrowers, _repayments),
    ),
    Entry(
        "switch_autopay",
        "set_autopay",
        BUSINESS,
        "The borrower. It switches the loan that is due first",
        partial(_borrowers, _autopay_switch),
    ),
    Entry(
        "refinance",
        "refinance",
        BUSINESS,
        "The borrower; `just_enough` to replace all its loans, or `part:100%` of the most that it "
        "may borrow; the `term`",
        partial(_borrowers, _refinancings),
    ),
)
