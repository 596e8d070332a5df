"""Sending money to another party."""

from collections.abc import Iterator

from arena.engine.errors import not_allowed
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_in_play, need_no_claim
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.payloads import MONEY, PARTY
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

SENT_WORDING = "{seat:party} sent {to:party} {amount:money}"
SENT_PREVIEW = "{seat:party} will send {to:party} {amount:money}"


def payment(table: Table, player: Player, to: Party, amount: int) -> Deal:
    """Return the deal in which a player sends money, for a module to add to."""
    if to is player:
        others = "".join([f" or a {kind.id_noun}" for kind in table.rules.party_kinds])
        raise not_allowed("You cannot send money to yourself.", f"Name another player{others}.")
    need_in_play(to)
    need_no_claim(table, player, "send money")
    deal = Deal("This payment")
    deal.cash.append((player, to, amount, "sent"))
    return deal


def plan_payment(table: Table, deal: Deal, sent: Json) -> Effect:
    """Check a payment, and return the function that makes it. `sent` holds its event's fields."""
    deal.check(table)

    def send() -> None:
        table.emit("sent", **sent)
        deal.carry_out(table)

    return send


def sent_fields(player: Player, to: Party, amount: int) -> Json:
    return {"seat": player.id, "to": to.id, "amount": dollars(amount)}


def _send_money(table: Table, player: Player, to: Party, amount: int) -> Effect:
    return plan_payment(table, payment(table, player, to, amount), sent_fields(player, to, amount))


def small_payments(table: Table, player: Player) -> Iterator[Json]:
    """Yield a payment of one cent to each party that can take it, as examples."""
    if not player.cash:
        return
    for other in table.state.parties.values():
        if other is not player and not other.out and other.id not in (BANK, POOL):
            yield {"to": other.id, "amount": 0.01}


def need_cash_to_send(table: Table, player: Player) -> None:
    need_no_claim(table, player, "send money")
    if not player.cash:
        raise not_allowed("You have no cash.")


def register(rules: Rules) -> None:
    rules.action(
        ActionKind(
            "send_money",
            "Pay a player.",
            _send_money,
            {"to": PARTY, "amount": MONEY},
            small_payments,
            needs=need_cash_to_send,
            when="any_time",
        )
    )
    rules.event("sent", SENT_WORDING, SENT_PREVIEW)
