"""What a holder's bankruptcy and a corporation's insolvency do to shares."""

from arena.engine.base.bankruptcy import wind_up
from arena.engine.base.trades.offers import close_offer
from arena.engine.finance.corporations.chairman import review_chairs, set_backing
from arena.engine.finance.corporations.charters import Charter, charters, live_corporations
from arena.engine.finance.corporations.rent_policy import close_votes_on
from arena.engine.ledger.assets import move_asset
from arena.engine.model.parties import Party, Player
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _after_bankruptcy(table: Table, player: Player, heir: Party) -> None:
    """Return the shares that no player inherited to their treasuries, and review the chairs."""
    for ticker, count in list(player.shares.items()):
        move_asset(table, player, table.party(ticker), "shares", ticker, count)
    for corp in live_corporations(table):
        backing = charters(table).of[corp.id].backing
        set_backing(table, corp, dict([pair for pair in backing if player.id not in pair]))
    for vote in charters(table).votes:
        if vote.by == player.id:
            close_votes_on(table, vote.corp, "lapsed")
    review_chairs(table)


def _dissolve(table: Table, corp: Party) -> None:
    table.emit("insolvent", corp=corp.id)
    wind_up(table, corp, table.bank)
    close_votes_on(table, corp.id, "lapsed")
    for offer in table.state.offers:
        if corp.id in offer.give.shares or corp.id in offer.get.shares:
            close_offer(table, offer, "lapsed")
    for party in table.state.parties.values():
        party.shares.pop(corp.id, None)
    corp.chairman = ""
    charters(table).of[corp.id] = Charter(charters(table).of[corp.id].founder)


def register(rules: Rules) -> None:
    rules.on("bankrupt", _after_bankruptcy)
    rules.on("defaulted", _dissolve)
    rules.event(
        "insolvent",
        "{corp} is insolvent: its deeds go to the bank and its shares are void",
        "{corp} will be insolvent: its deeds will go to the bank and its shares will be void",
        importance="major",
    )
