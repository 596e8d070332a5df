"""Buying the shares that a corporation holds of itself."""

from collections.abc import Iterator

from arena.engine.errors import Wording, not_allowed
from arena.engine.finance.corporations.charters import live_corporations, total_shares
from arena.engine.finance.corporations.party import CORP
from arena.engine.finance.corporations.shares import priced_nav
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_in_play
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party, Player
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import COUNT
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _buy_shares(table: Table, player: Player, corp: Party, shares: int) -> Effect:
    need_in_play(corp)
    on_sale = corp.shares.get(corp.id, 0)
    if shares > on_sale:
        raise refusal(
            "The treasury of {corp} holds {on_sale:,} shares, not {shares:,}.",
            Wording(
                "A player's shares move only by propose_trade.",
                "A player's shares move only by trading.",
            ),
            corp=corp.id,
            on_sale=on_sale,
            shares=shares,
        )
    cost = -(-shares * priced_nav(table, corp) // total_shares(table, corp))
    deal = Deal("This purchase of shares")
    deal.cash.append((player, corp, cost, "shares"))
    deal.shares.append((corp, player, corp.id, shares))
    deal.check(table)

    def buy() -> None:
        table.emit(
            "bought_shares", seat=player.id, corp=corp.id, shares=shares, amount=dollars(cost)
        )
        deal.carry_out(table)

    return buy


def _share_purchases(table: Table, player: Player) -> Iterator[Json]:
    for corp in live_corporations(table):
        on_sale = corp.shares.get(corp.id, 0)
        for shares in dict.fromkeys([on_sale, min(on_sale, 100), 1]) if on_sale else ():
            yield {"corp": corp.id, "shares": shares}


def _need_shares_on_sale(table: Table, player: Player) -> None:
    selling = [corp for corp in live_corporations(table) if corp.id in corp.shares]
    if not selling:
        raise not_allowed("No treasury holds shares to sell.")
    _buy_shares(table, player, selling[0], 1)


ACTIONS = (
    ActionKind(
        "buy_shares",
        "Buy treasury shares at the value per share.",
        _buy_shares,
        {"corp": CORP, "shares": COUNT},
        _share_purchases,
        needs=_need_shares_on_sale,
    ),
)


def register(rules: Rules) -> None:
    rules.event(
        "bought_shares",
        "{seat:party} bought {shares:,} treasury shares of {corp} for {amount:money}",
        "{seat:party} will buy {shares:,} treasury shares of {corp} for {amount:money}",
    )
