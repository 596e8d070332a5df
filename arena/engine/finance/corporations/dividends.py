"""Dividends: a chairman pays treasury cash to the shareholders."""

from collections.abc import Iterator
from functools import partial

from arena.engine.finance.corporations.charters import shareholdings, total_shares
from arena.engine.finance.corporations.party import CORP, need_a_chair
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.permissions import acting_for
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import MAX_CENTS, dollars, split
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import MONEY
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _pay_dividend(table: Table, player: Player, corp: Party, amount: int) -> Effect:
    acting_for(player, corp)
    if not corp.cash:
        raise refusal("The treasury of {corp} is empty.", "", "insufficient_funds", corp=corp.id)
    if amount > corp.cash:
        raise refusal(
            "A dividend of {amount:money} is more than the {cash:money} in the treasury of {corp}.",
            "Pay no more than that.",
            "insufficient_funds",
            amount=dollars(amount),
            cash=dollars(corp.cash),
            corp=corp.id,
        )
    owners = shareholdings(table, corp)
    parts = split(amount, [count for _, count in owners])
    deal = Deal("This dividend", rounding=1)
    for (owner, _), part in zip(owners, parts, strict=True):
        if owner is not corp:
            deal.cash.append((corp, owner, part, "dividend"))
    deal.check(table)
    return partial(_pay_out, table, corp, amount, deal)


def _pay_out(table: Table, corp: Party, amount: int, deal: Deal) -> None:
    table.emit("dividend", corp=corp.id, amount=dollars(amount))
    deal.carry_out(table)


def _dividends(table: Table, player: Player) -> Iterator[Json]:
    for corp in table.run_by(player)[1:]:
        if corp.cash:
            yield {"corp": corp.id, "amount": dollars(min(corp.cash, MAX_CENTS))}
            for amount in range(1, min(corp.cash, 10)):
                yield {"corp": corp.id, "amount": dollars(amount)}


def _need_a_treasury(table: Table, player: Player) -> None:
    need_a_chair(table, player)
    _pay_dividend(table, player, max(table.run_by(player)[1:], key=lambda corp: corp.cash), 1)


def _dividends_to_raise(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    for corp in table.run_by(player)[1:] if party is player else []:
        held, total = player.shares.get(corp.id, 0), total_shares(table, corp)
        if not held:
            continue
        # The treasury's own part stays in it, and a borrower's NAV may not fall below zero.
        paid_to = total - corp.shares.get(corp.id, 0)
        most = min(corp.cash, net_worth(table, corp) * total // paid_to, MAX_CENTS)
        for amount in (min(-(-short * total // held), most), most) if most > 0 else [1]:
            yield {"corp": corp.id, "amount": dollars(amount)}


ACTIONS = (
    ActionKind(
        "pay_dividend",
        "As chairman, pay treasury cash to the holders.",
        _pay_dividend,
        {"corp": CORP, "amount": MONEY},
        _dividends,
        needs=_need_a_treasury,
        raises_cash=True,
        gerund="paying a dividend",
        raising=_dividends_to_raise,
    ),
)


def register(rules: Rules) -> None:
    rules.event(
        "dividend",
        "{corp} declared a dividend of {amount:money}",
        "{corp} will declare a dividend of {amount:money}",
    )
