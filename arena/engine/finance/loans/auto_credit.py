"""The standing order `auto_credit`, which borrows what a seat is short of."""

from collections.abc import Iterator

from arena.engine.errors import ActionError
from arena.engine.finance.loans import advice
from arena.engine.finance.loans.book import cheapest_term, loan_book
from arena.engine.finance.loans.interest_and_default import loans_to_service
from arena.engine.ledger.claims import shortfall
from arena.engine.model.money import cents
from arena.engine.model.parties import Party, Player
from arena.engine.registry.actions import Action
from arena.engine.registry.fields import FLAG
from arena.engine.registry.orders import OrderKind
from arena.engine.table import Table


def order(loans_are_on: bool) -> OrderKind:
    about = "borrow or roll over, on the cheapest term, what you are short of."
    return OrderKind("auto_credit", FLAG, about, "shortfall", _covers, loans_are_on)


def _covers(table: Table, player: Player, _on: bool) -> Iterator[Action]:
    """Yield those of the advice's loans that cover a whole shortfall, on the cheapest term."""
    for party in table.run_by(player):
        short = shortfall(table, party)
        for move in _advised(table, player, party, short) if short else []:
            if _raised(table, party, move) >= short:
                yield move


def _advised(table: Table, player: Player, party: Party, short: int) -> list[Action]:
    ways = [("take_loan", advice.loans_to_take), ("refinance", advice.refinancings)]
    if any(loan.turns_left == 1 for loan in loans_to_service(table, party)):
        ways.reverse()
    moves: list[Action] = []
    for type, payloads in ways:
        try:
            found = list(payloads(table, player, party, short))
        except ActionError:  # that way is closed
            continue
        moves += [Action(type, payload | {"term": cheapest_term(table)}) for payload in found]
    return moves


def _raised(table: Table, party: Party, move: Action) -> int:
    """Return the cash that a move pays out, plus the final payments that it puts off."""
    payload = move.payload or {}
    replaced = [loan for loan in loan_book(table).of(party) if loan.id in payload.get("loans", ())]
    due = [loan for loan in loans_to_service(table, party) if loan.turns_left == 1]
    put_off = sum([loan.next_payment() for loan in replaced if loan in due])
    return cents(payload["amount"]) - sum([loan.balance for loan in replaced]) + put_off
