"""Claims: debts that could not be paid, which any cash that the debtor gets goes to."""

from arena.engine.ledger.cash import move_cash
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party
from arena.engine.model.pending import Claim
from arena.engine.table import Table


def settle_claims(table: Table) -> None:
    """Net every circle of claims, then let cash flow down what is left, oldest first."""
    claims = table.state.claims
    while len(claims) > 1 and (circle := _circle(claims)):
        amount = min([claims[i].amount for i in circle])
        table.emit("netted", amount=dollars(amount), parties=[claims[i].debtor for i in circle])
        for i in sorted(circle, reverse=True):
            _reduce(claims, i, amount)
    i = 0
    while i < len(claims):
        debtor = table.party(claims[i].debtor)
        if debtor.cash:
            amount = min(debtor.cash, claims[i].amount)
            move_cash(table, debtor, table.party(claims[i].creditor), amount, "claim")
            _reduce(claims, i, amount)
            i = 0
        else:
            i += 1


def _reduce(claims: list[Claim], i: int, amount: int) -> None:
    claim = claims[i]
    if claim.amount == amount:
        del claims[i]
    else:
        claims[i] = Claim(claim.debtor, claim.creditor, claim.amount - amount, claim.reason)


def _circle(claims: list[Claim]) -> list[int]:
    """Return the indexes of claims that lead back to their first debtor, or [] if none do."""
    for first, claim in enumerate(claims):
        paths = {claim.creditor: [first]}
        reached = [claim.creditor]
        while reached:
            party = reached.pop(0)
            if party == claim.debtor:
                return paths[party]
            for i, onward in enumerate(claims):
                if onward.debtor == party and onward.creditor not in paths:
                    paths[onward.creditor] = [*paths[party], i]
                    reached.append(onward.creditor)
    return []


def drop_claims(table: Table, party: Party) -> None:
    """Cancel every claim that a party owes or is owed."""
    state = table.state
    state.claims = [c for c in state.claims if party.id not in (c.debtor, c.creditor)]


def owed_by(table: Table, party: Party) -> int:
    """Return the total of the claims against a party."""
    owed = 0
    for claim in table.state.claims:
        if claim.debtor == party.id:
            owed += claim.amount
    return owed


def cash_after_claims(table: Table, party: Party) -> int:
    """Return what a party can spend, which is below zero while it has claims open."""
    return party.cash - owed_by(table, party)


def cash_after_turn(table: Table, party: Party) -> int:
    """Return what would be left once its claims and all that falls due this turn were paid."""
    falling_due: int = sum(table.fire("falling_due", party))
    return cash_after_claims(table, party) - falling_due


def shortfall(table: Table, party: Party) -> int:
    """Return the cash that a party lacks for its claims and all that falls due this turn."""
    due = (owed_by(table, party) if table.state.claims else 0) - party.cash
    for falling_due in table.rules.hooks["falling_due"]:
        more: int = falling_due(table, party)
        due += more
    return due if due > 0 else 0
