"""The one path for money: every cent has a payer, a payee and a reason."""

from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import dollars, usd
from arena.engine.model.parties import Party
from arena.engine.table import Table


def move_cash(
    table: Table, payer: Party, payee: Party, amount: int, reason: str, tile: Tile | None = None
) -> None:
    """Move cash and record it. Cash changes nowhere else. Most rules want `pay` or `charge`."""
    if amount < 0 or (amount > payer.cash and payer is not table.bank):
        raise ValueError(f"{payer.id} cannot pay {usd(amount)}: use charge, or check first.")
    if not amount:
        return
    payer.cash -= amount
    payee.cash += amount
    if not table.logs_routine:
        return
    event: Json = {
        "type": "paid",
        "payer": payer.id,
        "payee": payee.id,
        "amount": dollars(amount),
        "reason": reason,
    }
    if tile is not None:
        event["tile"] = tile.id
    table.events.append(event)
