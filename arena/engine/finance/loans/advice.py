"""Loans as ways to raise money, and what they are going to take."""

from collections.abc import Iterator
from itertools import combinations
from math import inf
from typing import Final

from arena.engine.base.turns.turn_order import turns_before_limit
from arena.engine.errors import Message
from arena.engine.finance.loans.book import Loan, cheapest_term, loan_book
from arena.engine.finance.loans.credit_limit import can_borrow, collateral, most_in_place_of
from arena.engine.finance.loans.interest_and_default import loans_to_service
from arena.engine.ledger.claims import shortfall
from arena.engine.ledger.permissions import acting_field
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import MAX_CENTS, dollars
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import ids_of
from arena.engine.table import Table

_MAX_COMBINED: Final = 8  # loans that fall due together, of which every mix is weighed


def loans_to_take(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    """Yield a loan for the shortfall and the largest loan. At the limit, both are refused."""
    if not collateral(table, party):
        raise refusal("{party:Has} nothing to borrow against.", party=party.id)
    most = min(can_borrow(table, party), MAX_CENTS) or 1
    for amount in (min(short, most), most):
        yield {"amount": dollars(amount), "term": cheapest_term(table)} | acting_field(party)


def refinancings(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    """Yield ways to put off what falls due, or to borrow more in place of a loan."""
    own = loan_book(table).of(party)
    if not own:
        raise refusal("{party:Has} no loan.", party=party.id)
    due = [loan for loan in loans_to_service(table, party) if loan.turns_left == 1]
    if not due and not can_borrow(table, party):
        more = most_in_place_of(table, party, own)[0] > loan_book(table).owed(party)
        if not more:
            raise refusal("No loan falls due this turn, and the limit allows no larger one.")
    for loans in [due or own[:1], *_best_mix(table, party, own, due)]:
        balance = sum([loan.balance for loan in loans])
        most = min(max(most_in_place_of(table, party, loans)), MAX_CENTS)
        put_off = sum([loan.next_payment() for loan in loans if loan in due])
        terms = {"term": loans[0].term, "autopay": any(loan.autopay for loan in loans)}
        for amount in (balance + max(0, short - put_off), balance + short, most):
            yield {"loans": ids_of(loans), "amount": dollars(min(amount, most))} | terms


def _best_mix(table: Table, party: Party, own: list[Loan], due: list[Loan]) -> list[list[Loan]]:
    """Return the affordable set of loans whose refinancing puts off most, if there is one."""
    # Loans paid below what they lent can carry the interest that others have piled up.
    carriers = [loan for loan in own if loan.balance < loan.lent and loan not in due]
    best: list[list[Loan]] = []
    most = 0
    for size in range(1, len(due) + 1):
        for mix in combinations(due[:_MAX_COMBINED], size):
            loans = [*mix, *carriers]
            paid_out = max(most_in_place_of(table, party, loans)) - sum([n.balance for n in loans])
            gain = paid_out + sum([loan.next_payment() for loan in mix])
            if -paid_out <= party.cash and gain > most:
                best, most = [loans], gain
    return best


def final_sums(table: Table, party: Party) -> list[Message]:
    """Warn of a loan's last payment: a turn ahead without autopay, and whenever cash is short."""
    found = []
    served_next = loans_to_service(table, party)
    for loan in loan_book(table).of(party):
        turns = loan.turns_left
        in_turn = table.state.turn.seat == party.controller and loan in served_next
        unpaid = not loan.autopay and turns <= (2 if in_turn else 1)
        if not unpaid and not (turns == 1 and loan in served_next and shortfall(table, party)):
            continue
        if turns > _payments_before_the_end(table, party, loan):
            continue
        when = "this turn" if in_turn and turns == 1 else "your next turn"
        whose = "your" if isinstance(party, Player) else "{party}'s"
        facts = {"party": party.id, "loan": loan.id, "amount": dollars(loan.final_sum())}
        cause = f"{whose} loan {{loan}} falls due in full when {when} ends: {{amount:money}}"
        found.append(Message(cause, "", facts))
    return found


def _payments_before_the_end(table: Table, party: Party, loan: Loan) -> float:
    """Return how often a loan could yet be served before the round limit ends the game."""
    if isinstance(party, Player):
        return turns_before_limit(table, party)
    limit, round = table.options["round_limit"], table.state.round
    return float(limit - round + (0 if loan.served == round else 1)) if limit else inf


def payments_to_come(table: Table, before: Table) -> list[Message]:
    """Tell what each loan that is new or has changed will take next."""
    found = []
    for loan in loan_book(table).loans:
        if loan in loan_book(before).loans:
            continue
        party = table.party(loan.borrower)
        own_turn = table.state.turn.seat == party.controller
        now = own_turn and loan in loans_to_service(table, party)
        facts = {"party": party.id, "loan": loan.id, "turns": loan.turns_left}
        left = _payments_before_the_end(table, party, loan)
        if left < (1 if loan.autopay else loan.turns_left):
            cause = "the game will end before {party:party} must pay any of {loan}, "
            found.append(Message(cause + "whose balance will count as a debt", "", facts))
            continue
        if loan.autopay and loan.turns_left > 1:
            cause = "{party:party} will pay {amount:money} on {loan} when {when}, "
            cause += "the next of {turns} instalments"
            if left < loan.turns_left:
                cause += f" (the game ends after {left:.0f})"
            amount = loan.next_payment()
            if now and party.cash < amount:
                cause += ", as far as cash allows; the rest stays in the loan"
        else:
            cause = "{party:party} will owe all of {loan}, {amount:money}, when {when}"
            amount = loan.final_sum()
        when = "this turn ends" if now else "the next turn ends"
        if not loan.autopay and loan.turns_left > 1:
            when = f"its {loan.turns_left} turns are up"
        found.append(Message(cause, "", facts | {"amount": dollars(amount), "when": when}))
    return found
