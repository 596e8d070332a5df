"""Option `sell_buildings`: selling buildings back to the bank."""

from collections.abc import Iterator

from arena.engine.base.building import BuildingPlan, log_levels, peers
from arena.engine.ledger.claims import cash_after_claims
from arena.engine.ledger.payments import pay
from arena.engine.ledger.permissions import acting_field, acting_for, each_actor, need_deeds
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import LEVELS
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def plan_sale(table: Table, party: Party, counts: dict[Tile, int]) -> Effect:
    """Check a sale of so many levels from each tile, and return the function that makes it."""
    site = BuildingPlan(table)
    built = table.deeds.level
    for tile, count in counts.items():
        if count > built[tile.index]:
            raise refusal(
                "{tile:tile} has {levels} levels, not {count}.",
                "Sell fewer.",
                tile=tile.id,
                levels=built[tile.index],
                count=count,
            )
        site.set(tile, built[tile.index] - count)
    touched = _need_even_sale(site, counts) if table.options["even_building"] else list(counts)
    if site.is_short():
        _lower_to_what_the_bank_has(site, touched)
    sold: list[Tile] = []
    amount = 0
    for tile in touched:
        level = site.level[tile.index]
        if level < built[tile.index]:
            sold.append(tile)
            amount += sum(table.board.refunds[tile.index][level : built[tile.index]])

    def sell() -> None:
        site.commit(party, sold, "sold_buildings", amount)
        pay(table, table.bank, party, amount, "building")

    return sell


def sell_one(table: Table, party: Party, tile: Tile) -> None:
    """Sell one level from a tile that `cheapest_to_sell` gave."""
    level = table.deeds.level[tile.index] - 1
    standing = table.board.standing[tile.index]
    if level and table.rules.stock and standing[level][0] != standing[level + 1][0]:
        plan_sale(table, party, {tile: 1})()  # the bank may lack the smaller pieces
        return
    amount = table.board.refunds[tile.index][level]
    table.deeds.set(tile, party.id, level, False)
    log_levels(table, "sold_buildings", party, {tile.id: level}, amount)
    pay(table, table.bank, party, amount, "building")


def _highest(levels: list[int], tiles: list[Tile]) -> Tile:
    """Return the first of the tiles that are built highest."""
    highest = tiles[0]
    for tile in tiles:
        if levels[tile.index] > levels[highest.index]:
            highest = tile
    return highest


def _need_even_sale(site: BuildingPlan, counts: dict[Tile, int]) -> list[Tile]:
    """Refuse a sale that leaves a group uneven. Returns the tiles sold from and their peers."""
    touched: list[Tile] = []
    for tile in counts:
        group = peers(site.table, tile)
        highest = _highest(site.level, group)
        if site.level[highest.index] > site.level[tile.index] + 1:
            raise refusal(
                "Sell evenly: {tile:tile} would drop to level {level} "
                "while {other:tile} is at {other_level}.",
                "Sell there first.",
                tile=tile.id,
                level=site.level[tile.index],
                other=highest.id,
                other_level=site.level[highest.index],
            )
        if tile not in touched:
            touched += group
    return touched


def _lower_to_what_the_bank_has(site: BuildingPlan, tiles: list[Tile]) -> None:
    """Sell further where the bank lacks the smaller pieces to break a building."""
    table = site.table
    while lacking := [
        tile
        for tile in tiles
        if 0 < site.level[tile.index] < table.deeds.level[tile.index]
        and site.left_in_bank(table.board.pieces(tile, site.level[tile.index])[0].name) < 0
    ]:
        choices = peers(table, lacking[0]) if table.options["even_building"] else lacking
        highest = _highest(site.level, choices)
        site.set(highest, site.level[highest.index] - 1)


def _sell_buildings(
    table: Table, player: Player, properties: dict[Tile, int], **acting: Party
) -> Effect:
    party = acting_for(player, *acting.values()) if acting else player
    need_deeds(table, party, properties)
    sell = plan_sale(table, party, properties)

    def sell_and_count() -> None:
        expected = sum(table.deeds.level) - sum(properties.values())
        sell()
        if sum(table.deeds.level) < expected:
            table.warn("More is sold than you named: the bank lacks the smaller buildings.")

    return sell_and_count


def _can_sell_one(table: Table, tile: Tile) -> bool:
    """Return whether one building can be sold now from a tile that has some."""
    if not table.options["even_building"]:
        return True
    level = table.deeds.level
    return level[_highest(level, peers(table, tile)).index] == level[tile.index]


def cheapest_to_sell(table: Table, party: Party) -> Tile | None:
    """Return the deed whose next sale of one building brings least, if any can be sold."""
    cheapest, least = None, 0
    levels = table.deeds.level
    for tile in table.deeds.held_by(party.id):
        if level := levels[tile.index]:
            amount = table.board.refunds[tile.index][level - 1]
            if (cheapest is None or amount < least) and _can_sell_one(table, tile):
                cheapest, least = tile, amount
    return cheapest


def _sales_to_raise(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    level = table.deeds.level
    built = [tile for tile in table.deeds.held_by(party.id) if level[tile.index]]
    if not built:
        raise refusal("{party:Has} no building.", party=party.id)
    trial = table.public_copy()
    seller = trial.party(party.id)
    goal = cash_after_claims(trial, seller) + short
    while cash_after_claims(trial, seller) < goal and (tile := cheapest_to_sell(trial, seller)):
        sell_one(trial, seller, tile)
    enough = {t.id: n for t in built if (n := level[t.index] - trial.deeds.level[t.index])}
    for counts in (enough, {t.id: level[t.index] for t in built}):
        yield {"properties": counts} | acting_field(party)


def _single_sales(table: Table, player: Player) -> Iterator[Json]:
    for party, acting in each_actor(table, player):
        for tile in table.deeds.held_by(party.id):
            if table.deeds.level[tile.index] and _can_sell_one(table, tile):
                yield {"properties": {tile.id: 1}, **acting}


_SELL = ActionKind(
    "sell_buildings",
    "Sell levels back to the bank, usually at half cost: properties maps each tile to how many.",
    _sell_buildings,
    {
        "properties": LEVELS,
    },
    _single_sales,
    raises_cash=True,
    gerund="selling buildings",
    raising=_sales_to_raise,
)


def register(rules: Rules) -> None:
    if rules.switch("sell_buildings", "Buildings can be sold back to the bank", [_SELL]):
        rules.event(
            "sold_buildings",
            "{party:party} sold from {levels:levels} for {amount:money}",
            "{party:party} will sell from {levels:planned} for {amount:money}",
        )
