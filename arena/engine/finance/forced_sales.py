"""The mortgages and sales that raise a debtor's shortfall when their turn ends."""

from arena.engine.finance.mortgages import cheapest_to_mortgage, mortgage_deeds
from arena.engine.finance.selling_buildings import cheapest_to_sell, sell_one
from arena.engine.ledger.claims import shortfall
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import Party
from arena.engine.payloads import ids_of
from arena.engine.registry.actions import Action
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _deeds_to_mortgage(table: Table, party: Party, short: int) -> list[Tile]:
    return cheapest_to_mortgage(table, party, short) if table.options["mortgages"] else []


def _building_to_sell(table: Table, party: Party) -> Tile | None:
    return cheapest_to_sell(table, party) if table.options["sell_buildings"] else None


def force_sales(table: Table, party: Party) -> None:
    """Raise a party's shortfall: mortgages before buildings, and the cheapest first."""
    built_on = -1  # how many tiles were, when it last had no deed to mortgage
    while short := shortfall(table, party):
        may_have_one = built_on != len(table.deeds.built)
        if may_have_one and (deeds := _deeds_to_mortgage(table, party, short)):
            mortgage_deeds(table, party, deeds)
        elif tile := _building_to_sell(table, party):
            built_on = len(table.deeds.built)
            sell_one(table, party, tile)
        else:
            return


def next_forced_sale(table: Table, party: Party, acting: Json) -> Action | None:
    """Return the first of those sales as an action, for the default move."""
    if deeds := _deeds_to_mortgage(table, party, shortfall(table, party)):
        return Action("mortgage", {"properties": ids_of(deeds), **acting})
    if tile := _building_to_sell(table, party):
        return Action("sell_buildings", {"properties": {tile.id: 1}, **acting})
    return None


def register(rules: Rules) -> None:
    """Register what mortgages and selling buildings share, once both have declared themselves."""
    if not rules.values["mortgages"] and not rules.values["sell_buildings"]:
        rules.explain("brief", "Deeds cannot be mortgaged, nor buildings sold.")
        return
    rules.on("short_of_cash", force_sales)
    rules.on("way_to_raise", next_forced_sale)
    rules.explain(
        "brief",
        "If you are short, end_turn first raises what it can by forced sales, cheapest first.",
    )
    if rules.values["mortgages"]:
        barred = " It cannot enter a corporation." if rules.is_on("corporations") else ""
        rules.explain(
            "mortgages",
            "A deed can be mortgaged while its owner has no building in its group. It then earns "
            f"no rent and blocks building in its group.{barred} Whoever trades for one pays 10% "
            "of the mortgage at once.",
        )
    if rules.values["sell_buildings"]:
        rules.explain(
            "mortgages",
            "If the bank lacks the pieces to break a building, the group is sold down to a level "
            "that it can supply.",
        )
