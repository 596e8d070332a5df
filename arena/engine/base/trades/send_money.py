"""Sending money, and how payments read in the log."""

from collections.abc import Iterator

from arena.engine.errors import not_allowed
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_in_play, need_no_claim
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.payloads import MONEY, PARTY
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import FLAG, Field
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

# Payments that another event of the same action already tells of.
_TOLD_ELSEWHERE = frozenset(
    ("start", "estate", "purchase", "building", "trade", "sent", "mortgage", "loan", "shares")
)


def _send_money(
    table: Table, player: Player, to: Party, amount: int, issue_shares: bool = True
) -> Effect:
    if to is player:
        raise not_allowed("You cannot send money to yourself. Name another player or a ticker.")
    need_in_play(to)
    need_no_claim(table, player, "send money")
    deal = Deal("This payment")
    deal.cash.append((player, to, amount, "sent"))
    table.fire("payment_planned", deal, player, to, issue_shares)
    deal.check(table)

    def send() -> None:
        issued = deal.issued(to.id)
        table.emit("sent", seat=player.id, to=to.id, amount=dollars(amount), shares=issued)
        deal.carry_out(table)

    return send


def _small_payments(table: Table, player: Player) -> Iterator[Json]:
    if not player.cash:
        return
    for other in table.state.parties.values():
        if other is not player and not other.out and other.id not in (BANK, POOL):
            yield {"to": other.id, "amount": 0.01}
            if other.chairman == player.id:
                yield {"to": other.id, "amount": 0.01, "issue_shares": False}
                yield {"to": other.id, "amount": dollars(player.cash)}


def _paid_wording(event: Json) -> str:
    if event["reason"] in _TOLD_ELSEWHERE:
        return ""
    if event["payer"] == BANK:
        return "{payee:party} collected {amount:money} ({reason:words})"
    if event["payee"] == BANK:
        return "{payer:party} paid {amount:money} ({reason:words})"
    return "{payer:party} paid {payee:party} {amount:money} ({reason:words})"


def _sent_wording(event: Json) -> str:
    shares = " for {shares:,} new shares" if event["shares"] else ""
    return "{seat:party} sent {to:party} {amount:money}" + shares


def register(rules: Rules) -> None:
    issue_shares = Field("flag", FLAG.read, required=False, only_with="corporations")
    rules.action(
        ActionKind(
            "send_money",
            "Pay a player or a treasury.",
            _send_money,
            {"to": PARTY, "amount": MONEY, "issue_shares": issue_shares},
            _small_payments,
            when="any_time",
        )
    )
    rules.event("paid", _paid_wording)
    rules.event("sent", _sent_wording)
