"""Paying, charging and fining. What a payer cannot cover becomes a claim."""

from arena.engine.ledger.cash import move_cash
from arena.engine.ledger.claims import owed_by, settle_claims
from arena.engine.model.definition import Tile
from arena.engine.model.messages import lacking, refusal
from arena.engine.model.money import dollars, split
from arena.engine.model.parties import POOL, Party
from arena.engine.model.pending import Claim
from arena.engine.table import Table


def pay(
    table: Table, payer: Party, payee: Party, amount: int, reason: str, tile: Tile | None = None
) -> None:
    """Pay what the payer is known to have."""
    move_cash(table, payer, payee, amount, reason, tile)
    if table.state.claims:
        settle_claims(table)


def charge(
    table: Table, payer: Party, payee: Party, amount: int, reason: str, tile: Tile | None = None
) -> None:
    """Take a debt as far as cash goes; the rest stays as a claim."""
    if amount <= payer.cash:
        pay(table, payer, payee, amount, reason, tile)
    else:
        _pay_part(table, payer, payee, amount, payer.cash, reason, tile)
        settle_claims(table)


def charge_each(
    table: Table, payer: Party, debts: list[tuple[Party, int]], reason: str, tile: Tile | None
) -> None:
    """Charge one debt to several payees, who share the cash and any shortfall by weight."""
    amounts = [amount for _, amount in debts]
    paid = split(payer.cash, amounts) if sum(amounts) > payer.cash else amounts
    for (payee, amount), part in zip(debts, paid, strict=True):
        _pay_part(table, payer, payee, amount, part, reason, tile)
    settle_claims(table)


def _pay_part(
    table: Table, payer: Party, payee: Party, amount: int, part: int, reason: str, tile: Tile | None
) -> None:
    """Pay a part of a debt, and leave any rest as a claim."""
    move_cash(table, payer, payee, part, reason, tile)
    if part < amount:
        table.state.claims.append(Claim(payer.id, payee.id, amount - part, reason))
        left = dollars(amount - part)
        table.emit("owes", debtor=payer.id, creditor=payee.id, amount=left, reason=reason)


def fine(table: Table, payer: Party, amount: int, reason: str) -> None:
    """Charge for the bank, or for the pool if this game gathers such payments there."""
    payee = table.party(POOL) if reason in table.rules.pooled else table.bank
    charge(table, payer, payee, amount, reason)


def need_cash(table: Table, party: Party, amount: int, what: str) -> None:
    """Refuse the action unless the party has this much. `what` names the expense."""
    if amount > party.cash:
        owed = owed_by(table, party)
        error = refusal(
            "{what:tile} takes {amount:money} and {party:has} {cash:money}"
            + (", with {owed:money} to pay first." if owed else "."),
            "",
            "insufficient_funds",
            what=what,
            amount=dollars(amount),
            party=party.id,
            cash=dollars(party.cash),
            owed=dollars(owed),
        )
        raise lacking(error, party.id, amount + owed - party.cash)
