"""Taxes, and the Free Parking jackpot that taxes and fines can go to."""

from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.payments import fine, pay
from arena.engine.model.definition import Tile
from arena.engine.model.money import percent_of, usd
from arena.engine.model.parties import POOL, Player
from arena.engine.registry.kinds import Figure, Sheet
from arena.engine.table import Table


def _tax_on(table: Table, player: Player, tile: Tile) -> int:
    if not tile.percent:
        return tile.amount
    share = percent_of(max(0, net_worth(table, player)), tile.percent)
    return min(tile.amount, share) if tile.amounts else share


def pay_tax(table: Table, player: Player, tile: Tile) -> None:
    fine(table, player, _tax_on(table, player, tile), "tax")


def tax_sheet(table: Table, tile: Tile) -> Sheet:
    to = "into the pool" if "tax" in table.rules.pooled else "to the bank"
    if not tile.percent:
        return Sheet(f"Pay {usd(tile.amount)} {to}.")
    limit = f", but at most {usd(tile.amount)}" if tile.amounts else ""
    figures = [Figure("Would pay now", usd(_tax_on(table, p, tile)), p.id) for p in table.solvent()]
    return Sheet(f"Pay {tile.percent}% of your net worth {to}{limit}.", figures)


def parking_sheet(table: Table, tile: Tile) -> Sheet:
    if not table.options["free_parking_jackpot"]:
        return Sheet("Nothing happens.")
    pool = Figure("In the pool now", usd(table.party(POOL).cash))
    return Sheet("Collect the pool of taxes and fines.", [pool])


def win_jackpot(table: Table, player: Player, tile: Tile) -> None:
    pool = table.party(POOL)
    pay(table, pool, player, pool.cash, "jackpot")
