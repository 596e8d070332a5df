"""What a party is worth."""

from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.deals import Deal
from arena.engine.model.parties import Party
from arena.engine.table import Table


def net_worth(table: Table, party: Party, deal: Deal | None = None) -> int:
    """Return a party's net worth in cents, as things stand or as they would after a deal."""
    worth = party.cash + table.deeds.book_total(party.id) - owed_by(table, party)
    for item, count in party.items.items():
        worth += table.rules.items[item].value * count
    if deal is not None:
        worth += deal.worth_change(table, party)
    for valuer in table.rules.hooks["worth"]:
        worth += valuer(table, party, deal)
    return worth
