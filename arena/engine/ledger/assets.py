"""Moves the assets that modules register, which parties hold by name and count."""

from arena.engine.model.parties import Party, add_count
from arena.engine.table import Table


def move_asset(
    table: Table, giver: Party, taker: Party, kind: str, name: str, count: int = 1
) -> None:
    """Move some of an asset between parties. The bank has any number."""
    if giver is not table.bank:
        if count > giver.holdings[kind].get(name, 0):
            raise ValueError(f"{giver.id} does not hold {count:,} {name} {kind}: check first.")
        add_count(giver.holdings[kind], name, -count)
    if taker is not table.bank:
        add_count(taker.holdings[kind], name, count)
