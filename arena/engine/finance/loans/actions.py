"""Taking, repaying and refinancing loans."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arena.engine.errors import Wording, bad_payload, did_you_mean, not_allowed, quoted
from arena.engine.finance.loans import advice
from arena.engine.finance.loans.book import MAX_LOANS, TERMS, Loan, cheapest_term, loan_book
from arena.engine.finance.loans.credit_limit import can_borrow, most_in_place_of, need_credit
from arena.engine.ledger.claims import shortfall
from arena.engine.ledger.payments import need_cash, pay
from arena.engine.ledger.permissions import acting_for, each_actor
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import MAX_CENTS, dollars, usd
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import MONEY, OPTIONAL_MONEY, id_of, ids_of
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import FLAG, Field, one_of, optional, read_list, read_word
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _read_loan(table: Table, value: Any) -> Loan:
    loans = loan_book(table).loans
    if isinstance(value, str):  # mostly the id itself
        for loan in loans:
            if loan.id == value:
                return loan
    word = read_word(value).upper()
    if word == "LAST" and loans:  # for a list of moves, which cannot know a new loan's id
        return loans[-1]
    for loan in loans:
        if word in (loan.id, loan.id[1:]):
            return loan
    raise bad_payload(f"No loan {quoted(value)} is outstanding.", did_you_mean(word, ids_of(loans)))


def _read_loans(table: Table, value: Any) -> list[Loan]:
    loans = [_read_loan(table, one) for one in read_list(value)]
    if not loans or (len(loans) > 1 and len(set(loans)) < len(loans)):
        raise bad_payload("Name at least one loan, and each only once.")
    return loans


def _borrower_of(table: Table, player: Player, loan: Loan) -> Party:
    borrower = table.party(loan.borrower)
    if borrower.controller != player.id:
        others = "".join([f" or of a {k.noun} you {k.verb}" for k in table.rules.party_kinds])
        raise refusal(
            "{loan} is {borrower:party}'s.",
            "Name a loan of yours" + others + ".",
            loan=loan.id,
            borrower=borrower.id,
        )
    return borrower


def _lend(
    table: Table, event: str, party: Party, amount: int, term: int, autopay: bool, served: int
) -> None:
    """Add a loan to the book, and log it as this event. The caller moves the cash."""
    book = loan_book(table)
    book.made += 1
    rate = table.options["loan_rates"][str(term)]
    loan = Loan(f"L{book.made}", party.id, amount, amount, rate, term, term, autopay, served)
    book.loans.append(loan)
    table.events.append(
        {
            "type": event,
            "party": party.id,
            "loan": loan.id,
            "term": term,
            "rate": rate,
            "amount": dollars(amount),
            "payment": dollars(loan.next_payment()),
        }
    )


def _take_loan(
    table: Table,
    player: Player,
    amount: int,
    term: int,
    autopay: bool = True,
    **acting: Party,
) -> Effect:
    party = acting_for(player, *acting.values()) if acting else player
    if len(loan_book(table).of(party)) >= MAX_LOANS:
        raise not_allowed(
            f"A borrower may have {MAX_LOANS} loans.",
            Wording("Merge some by refinance.", "Merge some by refinancing."),
        )
    need_credit(table, party, amount, [])

    def borrow() -> None:
        _lend(table, "loan_taken", party, amount, term, autopay, 0)
        pay(table, table.bank, party, amount, "loan")

    return borrow


def _repay_loan(table: Table, player: Player, loan: Loan, amount: int = 0) -> Effect:
    party = _borrower_of(table, player, loan)
    paid = min(amount or loan.balance, loan.balance)
    need_cash(table, party, paid, f"Repaying that much of {loan.id}")

    def repay() -> None:
        if amount > paid:
            cause = "Only {owed:money} was owed on {loan}, so no more is paid."
            table.warn(cause, owed=dollars(paid), loan=loan.id)
        loan_book(table).update(loan.changed(loan.balance - paid, loan.turns_left, loan.served))
        left = dollars(loan.balance - paid)
        table.emit("loan_repaid", party=party.id, loan=loan.id, amount=dollars(paid), left=left)
        pay(table, party, table.bank, paid, "loan")

    return repay


def _set_autopay(table: Table, player: Player, loan: Loan, autopay: bool) -> Effect:
    party = _borrower_of(table, player, loan)

    def switch() -> None:
        if autopay != loan.autopay:
            loan_book(table).update(replace(loan, autopay=autopay))
        table.emit("autopay_set", party=party.id, loan=loan.id, to="on" if autopay else "off")

    return switch


def _refinance(
    table: Table, player: Player, loans: list[Loan], amount: int, term: int, autopay: bool = True
) -> Effect:
    party = _borrower_of(table, player, loans[0])
    if any(loan.borrower != party.id for loan in loans):
        raise not_allowed("Those loans have different borrowers.", "Refinance one's at a time.")
    balance = sum(loan.balance for loan in loans)
    need_credit(table, party, amount, loans)
    if balance - amount > party.cash:
        need_cash(table, party, balance - amount, f"Paying {usd(balance)} down to {usd(amount)}")

    def refinance() -> None:
        book, served = loan_book(table), loans[0].served
        for loan in loans:
            book.update(loan.changed(0, loan.turns_left, loan.served))
            served = min(served, loan.served)
        _lend(table, "refinanced", party, amount, term, autopay, served)
        table.events[-1]["replaced"] = ", ".join([loan.id for loan in loans])
        if amount > balance:
            pay(table, table.bank, party, amount - balance, "loan")
        else:
            pay(table, party, table.bank, balance - amount, "loan")

    return refinance


def _new_loans(table: Table, player: Player) -> Iterator[Json]:
    for party, acting in each_actor(table, player):
        most = min(can_borrow(table, party), MAX_CENTS)
        if most:
            amount = min(most, shortfall(table, party) or 10_000)
            yield {"amount": dollars(amount), "term": TERMS[-1], **acting}


def _own_loans(table: Table, player: Player) -> list[Loan]:
    loans = loan_book(table).loans
    return [loan for loan in loans if table.party(loan.borrower).controller == player.id]


def _need_a_loan(table: Table, player: Player) -> None:
    if not _own_loans(table, player):
        raise not_allowed("You have no loan.")


def _need_cash_to_repay(table: Table, player: Player) -> None:
    _need_a_loan(table, player)
    borrower = _own_loans(table, player)[0].borrower
    raise refusal("{party:Has} no cash to repay with.", party=borrower)


def _repayments(table: Table, player: Player) -> Iterator[Json]:
    for loan in _own_loans(table, player):
        amount = min(loan.balance, table.party(loan.borrower).cash, MAX_CENTS)
        if amount:
            yield {"loan": loan.id, "amount": dollars(amount)}


def _autopay_changes(table: Table, player: Player) -> Iterator[Json]:
    for loan in _own_loans(table, player):
        yield {"loan": loan.id, "autopay": not loan.autopay}


def _refinancings(table: Table, player: Player) -> Iterator[Json]:
    own = _own_loans(table, player)
    together = [[loan for loan in own if loan.borrower == p.id] for p in table.run_by(player)]
    # Loans paid below what they lent can carry the interest that others have piled up.
    paid_down = [loan for loan in own if loan.balance < loan.lent]
    pooled = [
        [loan, *[other for other in paid_down if other.borrower == loan.borrower]]
        for loan in own
        if loan not in paid_down
    ]
    due = [[loan for loan in loans if loan.turns_left == 1] for loans in together]
    for loans in due + [[loan] for loan in own] + together + pooled:
        if loans:
            most = max(most_in_place_of(table, table.party(loans[0].borrower), loans))
            amount = min(most, sum([loan.balance for loan in loans]))
            yield {"loans": ids_of(loans), "amount": dollars(amount), "term": TERMS[0]}


def _loan_for_shortfall(table: Table, party: Party, acting: Json) -> Action:
    amount = dollars(shortfall(table, party))
    return Action("take_loan", {"amount": amount, "term": TERMS[-1], **acting})


_LOAN = Field("loan", _read_loan, id_of)
_NEW_LOAN = {"amount": MONEY, "term": one_of(*TERMS), "autopay": optional(FLAG)}

ACTIONS = (
    ActionKind(
        "take_loan",
        'Borrow cash now. Autopay is on by default. Later in `then`, its id is "last".',
        _take_loan,
        _NEW_LOAN,
        _new_loans,
        raises_cash=True,
        gerund="borrowing",
        raising=advice.loans_to_take,
        recommend=lambda table, example: example | {"term": cheapest_term(table)},
    ),
    ActionKind(
        "repay_loan",
        "Repay part of a loan, or all if amount is left out.",
        _repay_loan,
        {"loan": _LOAN, "amount": OPTIONAL_MONEY},
        _repayments,
        needs=_need_cash_to_repay,
    ),
    ActionKind(
        "set_autopay",
        "On: pay a loan in equal instalments. Off: pay it all when due.",
        _set_autopay,
        {"loan": _LOAN, "autopay": FLAG},
        _autopay_changes,
        needs=_need_a_loan,
        when="always",
    ),
    ActionKind(
        "refinance",
        "Replace one borrower's loans with a new one; any difference is paid out or in.",
        _refinance,
        {"loans": Field("loans", _read_loans, ids_of), **_NEW_LOAN},
        _refinancings,
        raises_cash=True,
        gerund="refinancing",
        raising=advice.refinancings,
    ),
)


_LOAN_WORDING = "{amount:money} for {term} turns at {rate}%"


def _terms(event: Json) -> str:
    paying = ", next payment {payment:money}" if event["payment"] else ""
    return _LOAN_WORDING + " ({loan}" + paying + ")"


def register(rules: Rules) -> None:
    rules.on("way_to_raise", _loan_for_shortfall)
    rules.event(
        "loan_taken",
        lambda event: "{party:party} borrowed " + _terms(event),
        "{party:party} will borrow " + _LOAN_WORDING + " ({loan})",
        importance="churn",
        brief="{party:party} borrowed {amount:money} ({loan})",
    )
    rules.event(
        "refinanced",
        lambda event: "{party:party} refinanced {replaced} as " + _terms(event),
        "{party:party} will refinance {replaced} as " + _LOAN_WORDING + " ({loan})",
        importance="churn",
        brief="{party:party} refinanced {replaced} as {amount:money} ({loan})",
    )
    rules.event(
        "loan_repaid",
        "{party:party} repaid {amount:money} of {loan}, leaving {left:money}",
        "{party:party} will repay {amount:money} of {loan}, leaving {left:money}",
        importance="churn",
        brief="{party:party} repaid {amount:money} of {loan}",
    )
    rules.event(
        "autopay_set",
        "{party:party} turned autopay {to} for {loan}",
        "{party:party} will turn autopay {to} for {loan}",
        importance="churn",
    )
