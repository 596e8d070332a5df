"""A chairman puts more deeds or cash into a corporation, for new shares or as a gift."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final

from arena.engine.base.trades import send_money
from arena.engine.finance.corporations.ipo import movable_lots, need_a_lot, need_movable
from arena.engine.finance.corporations.party import CORP, CORPORATION, need_a_chair
from arena.engine.finance.corporations.shares import issue_shares_worth
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.groups import note_whole_groups
from arena.engine.ledger.permissions import acting_for
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import MAX_CENTS, dollars
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import TILES, ids_of
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import FLAG, optional
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_NOT_THE_CHAIRMAN: Final = "only the chairman of {to} gets new ones for cash."


def _add_to_corporation(
    table: Table,
    player: Player,
    corp: Party,
    properties: tuple[Tile, ...],
    issue_shares: bool = True,
) -> Effect:
    acting_for(player, corp)
    need_movable(table, player, properties)
    deal = Deal("This contribution")
    deal.deeds = [(player, corp, tile) for tile in properties]
    if issue_shares:
        worth = sum([table.deeds.book_value(tile) for tile in properties])
        issue_shares_worth(table, deal, corp, player, worth)
    deal.check(table)

    def add() -> None:
        tiles, shares = ids_of(properties), deal.issued(corp.id)
        table.emit("contributed", seat=player.id, corp=corp.id, tiles=tiles, shares=shares)
        event = table.events[-1]
        deal.carry_out(table)
        note_whole_groups(table, event, properties)

    return add


def _shares_for_cash(table: Table, deal: Deal, payer: Player, payee: Party, issue: bool) -> None:
    if issue and payee.chairman == payer.id:
        issue_shares_worth(table, deal, payee, payer, deal.cash_change(payee))


def _send_money(
    table: Table, player: Player, to: Party, amount: int, issue_shares: bool | None = None
) -> Effect:
    deal = send_money.payment(table, player, to, amount)
    table.fire("payment_planned", deal, player, to, issue_shares is not False)
    sent = send_money.sent_fields(player, to, amount) | {"shares": deal.issued(to.id)}
    pay = send_money.plan_payment(table, deal, sent)
    expects_shares = issue_shares or (issue_shares is None and to.kind is CORPORATION)
    if sent["shares"] or not expects_shares:
        return pay

    def give() -> None:
        why = _NOT_THE_CHAIRMAN if to.kind is CORPORATION else "{to:party} issues none."
        table.warn("This {amount:money} is a gift, and buys no shares:", why, **sent)
        pay()

    return give


def _payments(table: Table, player: Player) -> Iterator[Json]:
    for cent in send_money.small_payments(table, player):
        yield cent
        if table.party(cent["to"]).chairman == player.id:
            yield cent | {"issue_shares": False}
            yield cent | {"amount": dollars(player.cash)}


def _payments_to_raise(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    if party is player:
        return
    send_money.need_cash_to_send(table, player)
    most = min(player.cash, MAX_CENTS)
    for amount in (min(short, most), most):
        for issue_shares in (True, False):
            yield {"to": party.id, "amount": dollars(amount), "issue_shares": issue_shares}


def _sent_wording(sent: str, event: Json) -> str:
    return sent + (" for {shares:,} new shares" if event["shares"] else "")


def extend_send_money(rules: Rules) -> None:
    """Let `send_money` pay a treasury for new shares."""
    about = "Pay a player" + (" or a treasury." if rules.is_on("corporations") else ".")
    base = replace(
        rules.actions["send_money"],
        raises_cash=True,
        gerund="paying in your own cash",
        raising=_payments_to_raise,
    )
    rules.action(replace(base, description=about, plan=_send_money, examples=_payments))
    issue_shares = replace(optional(FLAG), only_with="corporations")
    rules.add_field("send_money", "issue_shares", issue_shares)
    past = partial(_sent_wording, send_money.SENT_WORDING)
    rules.event("sent", past, partial(_sent_wording, send_money.SENT_PREVIEW))


def _contributions(table: Table, player: Player) -> Iterator[Json]:
    for corp in table.run_by(player)[1:]:
        for lot in movable_lots(table, player):
            yield {"corp": corp.id, "properties": lot}
            yield {"corp": corp.id, "properties": lot, "issue_shares": False}


def _need_a_chair_and_a_lot(table: Table, player: Player) -> None:
    need_a_chair(table, player)
    need_a_lot(table, player)


def _contribution_wording(put: str, event: Json) -> str:
    price = "for {shares:,} new shares" if event["shares"] else "as a gift"
    return "{seat:party} " + put + " {tiles:tiles} into {corp} " + price


ACTIONS = (
    ActionKind(
        "add_to_corporation",
        "As chairman, move deeds in for new shares, or as a gift if issue_shares is false.",
        _add_to_corporation,
        {"corp": CORP, "properties": TILES, "issue_shares": optional(FLAG)},
        _contributions,
        needs=_need_a_chair_and_a_lot,
    ),
)


def register(rules: Rules) -> None:
    rules.on("payment_planned", _shares_for_cash)
    past = partial(_contribution_wording, "put")
    rules.event("contributed", past, partial(_contribution_wording, "will put"))
