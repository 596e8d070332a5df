"""Shares as a kind of asset: what they are worth, and issuing new ones."""

from typing import Final

from arena.engine.errors import Wording, not_allowed
from arena.engine.finance.corporations.charters import live_corporations, total_shares
from arena.engine.finance.corporations.party import CORP, CORPORATION
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars, half_up
from arena.engine.model.parties import Party, Player
from arena.engine.registry.fields import MAX_COUNT
from arena.engine.registry.kinds import AssetKind, TradeExtra
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def priced_nav(table: Table, corp: Party) -> int:
    """Return the NAV at which shares are priced, or refuse if it is not above zero."""
    nav = net_worth(table, corp)
    if nav <= 0:
        raise refusal(
            "No shares of {corp} can be priced while its NAV is {nav:money}.",
            Wording(
                "A gift (issue_shares false) can lift it above zero.",
                "A gift can lift it above zero.",
            ),
            corp=corp.id,
            nav=dollars(nav),
        )
    return nav


def issue_shares_worth(table: Table, deal: Deal, corp: Party, holder: Party, worth: int) -> None:
    """Add new shares to a deal, at the value per share before it, rounded down."""
    nav, total = priced_nav(table, corp), total_shares(table, corp)
    count = worth * total // nav
    if not count:
        raise refusal(
            "{amount:money} buys no whole share of {corp}.",
            "One takes {least:money}.",
            amount=dollars(worth),
            corp=corp.id,
            least=dollars(-(-nav // total)),
        )
    if total + count > MAX_COUNT:
        raise not_allowed(
            f"That would give {corp.id} over {MAX_COUNT:,} shares.",
            "Put in less, or make it a gift.",
        )
    deal.shares.append((None, holder, corp.id, count))


def _share_value(table: Table, ticker: str, count: int) -> int:
    corp = table.party(ticker)
    total = total_shares(table, corp)
    return half_up(count * max(0, net_worth(table, corp)), total) if total else 0


def _worth_of_shares(table: Table, party: Party, deal: Deal | None) -> int:
    if not isinstance(party, Player):
        return 0
    value = 0
    if deal is None or not deal.assets.get("shares"):
        for ticker, count in party.shares.items():
            if deal is None:
                value += _share_value(table, ticker, count)
            else:
                value += _value_after(table, deal, table.party(ticker), count)
        return value
    for corp in live_corporations(table):
        count = party.shares.get(corp.id, 0) + deal.share_change(party, corp.id)
        if count:
            value += _value_after(table, deal, corp, count)
    return value


def _value_after(table: Table, deal: Deal, corp: Party, count: int) -> int:
    total = total_shares(table, corp) + deal.issued(corp.id)
    return half_up(count * max(0, net_worth(table, corp, deal)), total)


def _collateral(table: Table, party: Party) -> int:
    """Value a player's shares as collateral. Cash is left out, or a loan could back another."""
    value = 0
    if isinstance(party, Player):
        for ticker, count in party.shares.items():
            corp = table.party(ticker)
            equity = max(0, net_worth(table, corp) - corp.cash)
            value += half_up(count * equity, total_shares(table, corp))
    return value


def _value_in_a_trade(table: Table, ticker: str, count: int) -> int:
    value: int = sum(table.fire("share_value", ticker, count))
    return value


SHARES: Final = AssetKind(
    "shares",
    CORP,
    _value_in_a_trade,
    worth=_worth_of_shares,
    players_only=False,
    only_with="corporations",
    example='{"TICKER":500}',
    hint='Map tickers to counts, as in {"ABC": 100}.',
)
NEW_SHARES: Final = TradeExtra(
    "new_shares_worth",
    "in new shares",
    lambda party: party.kind is CORPORATION,
    Wording(
        "new_shares_worth belongs on a corporation's side. Use shares instead.",
        "Only a corporation can offer new shares.",
    ),
    only_with="corporations",
    worth=lambda table, deal, corp: _value_after(table, deal, corp, deal.issued(corp.id)),
)


def register(rules: Rules) -> None:
    rules.on("collateral", _collateral)
    rules.on("share_value", _share_value)
