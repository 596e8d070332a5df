"""Interest, autopay and default, and the rule that no deal makes money out of a debt."""

from functools import partial

from arena.engine.base.bankruptcy import go_bankrupt
from arena.engine.finance.loans.book import Loan, loan_book
from arena.engine.ledger.claims import shortfall
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.payments import pay
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party, Player
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def loans_to_service(table: Table, party: Party) -> list[Loan]:
    """Return the loans to charge now: a corporation's only once a round, whoever chairs it."""
    return [loan for loan in loan_book(table).loans if _is_to_be_served(table, party, loan)]


def _is_to_be_served(table: Table, party: Party, loan: Loan) -> bool:
    return loan.borrower == party.id and (
        isinstance(party, Player) or loan.served != table.state.round
    )


def _falling_due(table: Table, party: Party) -> int:
    due = 0
    for loan in loan_book(table).loans:
        if loan.turns_left == 1 and _is_to_be_served(table, party, loan):
            due += loan.next_payment()
    return due


def _service_loans(table: Table, party: Party) -> None:
    """Add interest and take payments. A loan that is due and cannot be paid is a default."""
    loans = loans_to_service(table, party)
    if not loans:
        return
    if shortfall(table, party):
        table.fire("short_of_cash", party)
    if len(loans) > 1:
        loans.sort(key=_can_wait)
    book = loan_book(table)
    for loan in loans:
        interest, wanted = loan.interest(), loan.next_payment()
        if loan.turns_left == 1 and wanted > party.cash:
            table.emit("defaulted", party=party.id, loan=loan.id, amount=dollars(wanted))
            _default(table, party)
            return
        paid = min(wanted, party.cash)
        balance = loan.balance + interest - paid
        book.update(loan.changed(balance, loan.turns_left - 1, table.state.round))
        if table.logs_routine:
            table.emit(
                "loan_served",
                party=party.id,
                loan=loan.id,
                interest=dollars(interest),
                amount=dollars(paid),
                left=dollars(balance),
            )
        pay(table, party, table.bank, paid, "loan")


def _can_wait(loan: Loan) -> bool:
    return loan.turns_left > 1


def _default(table: Table, party: Party) -> None:
    if isinstance(party, Player):
        go_bankrupt(table, party, "loan")
    else:
        _cancel_loans(table, party, table.bank)
        table.fire("defaulted", party)


def _cancel_loans(table: Table, party: Party, heir: Party) -> None:
    book = loan_book(table)
    book.loans = [loan for loan in book.loans if loan.borrower != party.id]


def _service_after_turn(table: Table, player: Player) -> None:
    parties = table.state.parties
    for loan in loan_book(table).loans:
        if parties[loan.borrower].controller == player.id:
            for corp in table.run_by(player)[1:]:
                _service_loans(table, corp)
            _service_loans(table, player)
            return


def _service_after_round(table: Table) -> None:
    for borrower in loan_book(table).borrowers():
        if borrower not in table.state.seats:
            _service_loans(table, table.party(borrower))


def _less_loans(table: Table, party: Party, deal: Deal | None) -> int:
    return -loan_book(table).owed(party)


def _no_free_money(table: Table, deal: Deal) -> None:
    """Refuse a deal that leaves a borrower's net worth both lower and below zero."""
    for borrower in loan_book(table).borrowers():
        party = table.party(borrower)
        after = net_worth(table, party, deal) if deal.touches(party) else 0
        rounding = deal.rounding if isinstance(party, Player) else 0
        if after < 0 and after + rounding < (before := net_worth(table, party)):
            measure = "net worth" if isinstance(party, Player) else "NAV"
            raise refusal(
                "No free money: {what} would take the {measure} of {borrower:party}, a borrower, "
                "from {before:money} to {after:money}.",
                "It may not end both lower and below zero: leave them {more:money} more.",
                what=deal.what.lower(),
                measure=measure,
                borrower=borrower,
                before=dollars(before),
                after=dollars(after),
                more=dollars(min(0, before) - after),
            )


def _served_wording(paid: str, event: Json) -> str:
    if not event["amount"]:
        return ""
    if not event["left"]:
        return "{party:party} " + paid + " off {loan} with {amount:money}"
    return "{party:party} " + paid + " {amount:money} on {loan}, leaving {left:money}"


def register(rules: Rules) -> None:
    rules.phase("loans", _service_after_turn, after="claims")
    rules.on("round_ended", _service_after_round)
    rules.on("falling_due", _falling_due)
    rules.on("bankrupt", _cancel_loans)
    rules.on("worth", _less_loans)
    rules.on("deal_checked", _no_free_money)
    rules.event(
        "loan_served",
        partial(_served_wording, "paid"),
        partial(_served_wording, "will pay"),
        importance="churn",
        brief=lambda event: (
            "{party:party} paid {amount:money} on {loan}" if event["amount"] else ""
        ),
    )
    rules.event(
        "defaulted",
        "{party:party} could not repay {amount:money} on {loan}",
        "{party:party} will fail to repay {amount:money} on {loan}",
    )
