"""What a party is worth."""

from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.deals import Deal
from arena.engine.model.parties import Party, add_count
from arena.engine.registry.kinds import AssetKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def net_worth(table: Table, party: Party, deal: Deal | None = None) -> int:
    """Return a party's net worth in cents, as things stand or as they would after a deal."""
    worth = party.cash + table.deeds.book_totals.get(party.id, 0)
    if table.state.claims:
        worth -= owed_by(table, party)
    if party.items:
        for item, count in party.items.items():
            worth += table.rules.items[item].value * count
    if deal is None:
        for name, counts in party.holdings.items():
            if counts:
                worth += asset_worth(table, table.rules.assets[name], party)
    else:
        worth += deal.worth_change(table, party)
        for kind in table.rules.once(assets_in_play):
            if party.holdings.get(kind.name) or deal.assets.get(kind.name):
                worth += asset_worth(table, kind, party, deal)
    for valuer in table.rules.hooks["worth"]:
        more: int = valuer(table, party, deal)
        worth += more
    return worth


def assets_in_play(rules: Rules) -> list[AssetKind]:
    """Return the kinds of asset, less those of options that are off."""
    return [k for k in rules.assets.values() if not k.only_with or rules.is_on(k.only_with)]


def asset_worth(table: Table, kind: AssetKind, party: Party, deal: Deal | None = None) -> int:
    """Return the value of all that a party holds of one kind of asset, after any deal."""
    if kind.worth is not None:
        return kind.worth(table, party, deal)
    counts = dict(party.holdings.get(kind.name, {}))
    for name, change in deal.asset_changes(party, kind.name).items() if deal else ():
        add_count(counts, name, change)
    return sum([kind.value(table, name, count) for name, count in counts.items()])
