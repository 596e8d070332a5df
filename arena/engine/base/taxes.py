"""Taxes, and the Free Parking jackpot that taxes and fines can go to."""

from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.payments import fine, pay
from arena.engine.model.definition import Tile
from arena.engine.model.money import percent_of
from arena.engine.model.parties import POOL, Player
from arena.engine.table import Table


def pay_tax(table: Table, player: Player, tile: Tile) -> None:
    tax = tile.amount
    if tile.percent:
        share = percent_of(max(0, net_worth(table, player)), tile.percent)
        tax = min(tax, share) if tile.amounts else share
    fine(table, player, tax, "tax")


def win_jackpot(table: Table, player: Player, tile: Tile) -> None:
    pool = table.party(POOL)
    pay(table, pool, player, pool.cash, "jackpot")
