"""Building houses, hotels and whatever else a game's ladder of buildings has."""

from collections.abc import Iterator

from arena.engine.errors import Message, not_allowed
from arena.engine.ledger.payments import need_cash, pay
from arena.engine.ledger.permissions import acting_for, each_actor, need_deeds
from arena.engine.model.definition import Json, Rung, Tile
from arena.engine.model.messages import refusal_for
from arena.engine.model.money import dollars, usd
from arena.engine.model.parties import Party, Player
from arena.engine.payloads import LEVELS
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

Obstacle = tuple[str, str, Json]  # the parts of a Message, which few of them become

_NEEDS = {"deed": "the deed", "majority": "a majority of the group", "group": "the whole group"}


def stock_left(table: Table) -> dict[str, int]:
    """Return what the bank still has of each building that is limited."""
    out = table.deeds.pieces_out
    return {name: stock - out.get(name, 0) for name, stock in table.rules.stock.items()}


def peers(table: Table, tile: Tile) -> list[Tile]:
    """Return the deeds that even building keeps level with this one."""
    siblings = table.deeds.siblings(tile)
    if table.board.is_mixed[tile.index]:
        return [other for other in siblings if other.kind == tile.kind]
    return siblings


def _lacks_deeds(tile: Tile, rung: Rung, group: list[Tile], own: list[Tile]) -> Obstacle:
    missing = [other.id for other in group if other not in own]
    return (
        "A {building:words} on {tile:tile} needs " + _NEEDS[rung.needs] + ".",
        "Get {missing:tiles} first.",
        {"building": rung.name, "tile": tile.id, "missing": missing},
    )


class BuildingPlan:
    """Levels and the bank's stock as they would be part-way through building or selling."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.level = table.deeds.level.copy()
        self._stock = table.rules.stock
        self._pieces_out = table.deeds.pieces_out.copy()

    def set(self, tile: Tile, level: int) -> None:
        if self._stock:
            self.table.board.recount(self._pieces_out, tile, self.level[tile.index], level)
        self.level[tile.index] = level

    def left_in_bank(self, building: str) -> int:
        """Return how many of a building the bank would have left; 1 if it never runs out."""
        stock = self._stock.get(building)
        return 1 if stock is None else stock - self._pieces_out.get(building, 0)

    def is_short(self) -> bool:
        """Return whether more of any building would stand than the bank has."""
        for name in self._stock:  # noqa: SIM110 (a loop is quicker than any)
            if self._pieces_out.get(name, 0) > self._stock[name]:
                return True
        return False

    def obstacle(self, tile: Tile) -> Obstacle | None:
        """Return why the next building cannot go on a tile, cash aside, or None if it can."""
        table, levels = self.table, self.level
        deeds = table.deeds
        ladder = table.board.ladder[tile.index]
        level = levels[tile.index]
        if level >= len(ladder):
            return (
                "{tile:tile} holds at most {levels} levels of building.",
                "Build elsewhere.",
                {"tile": tile.id, "levels": len(ladder)},
            )
        rung = ladder[level]
        own = deeds.siblings(tile)
        group = table.board.group[tile.index]
        if len(own) < len(group) and not deeds.holds(tile, rung.needs):
            return _lacks_deeds(tile, rung, group, own)
        for other in peers(table, tile) if table.board.is_mixed[tile.index] else own:
            if deeds.mortgaged[other.index]:
                return (
                    "{tile:tile} is mortgaged, which blocks its group.",
                    "Unmortgage it first.",
                    {"tile": other.id},
                )
            lower = levels[other.index]
            if lower < level and (
                table.options["even_building"] or (rung.after_all and lower < ladder.index(rung))
            ):
                return (
                    "Build evenly: {tile:tile} would reach level {level} "
                    "while {other:tile} is at {other_level}.",
                    "Build there first.",
                    {"tile": tile.id, "level": level + 1, "other": other.id, "other_level": lower},
                )
        if self._stock and self.left_in_bank(rung.name) < 1:
            return (
                "The bank has no {building:words} left for {tile:tile}.",
                "Build fewer, or wait.",
                {"building": rung.name, "tile": tile.id},
            )
        return None

    def commit(self, party: Party, tiles: list[Tile], event: str, amount: int) -> None:
        """Put the planned levels on the board, and log it."""
        levels = {}
        for tile in tiles:
            level = levels[tile.id] = self.level[tile.index]
            self.table.deeds.set(tile, party.id, level, False)
        log_levels(self.table, event, party, levels, amount)


def log_levels(table: Table, type: str, party: Party, levels: dict[str, int], amount: int) -> None:
    """Log the new levels of the tiles that were built on or sold from."""
    event = {"type": type, "party": party.id, "levels": levels, "amount": dollars(amount)}
    table.events.append(event)


def open_sites(table: Table, owner: str) -> list[Tile]:
    """Return the owner's deeds that could take a building now, cash aside."""
    known = table.deeds.cache.open_sites
    if owner not in known:
        ladders = table.board.ladder
        candidates = [
            tile
            for tile in table.deeds.held_by(owner)
            if ladders[tile.index] and table.deeds.holds(tile, ladders[tile.index][0].needs)
        ]
        site = BuildingPlan(table) if candidates else None
        known[owner] = [tile for tile in candidates if site and site.obstacle(tile) is None]
    return known[owner]


def _first_open(site: BuildingPlan, tiles: list[Tile]) -> Tile:
    """Return the first tile that can take a building, or refuse for the last one's reason."""
    for tile in tiles:
        obstacle = site.obstacle(tile)
        if obstacle is None:
            return tile
    assert obstacle is not None
    raise refusal_for("not_allowed", Message(*obstacle))


def _highest_open(site: BuildingPlan, tiles: dict[Tile, int]) -> Tile:
    """Return the highest tile that can take a building: moving up a kind frees pieces."""
    best, highest = None, -1
    for tile in tiles:
        if site.level[tile.index] > highest and site.obstacle(tile) is None:
            best, highest = tile, site.level[tile.index]
    # If none can, this refuses with the lowest one's reason.
    return best or _first_open(site, sorted(tiles, key=lambda tile: -site.level[tile.index]))


def _build(table: Table, player: Player, properties: dict[Tile, int], **acting: Party) -> Effect:
    builder = acting_for(player, *acting.values()) if acting else player
    need_deeds(table, builder, properties)
    site = BuildingPlan(table)
    wanted = dict(properties)
    cost = 0
    while wanted:
        tile = _highest_open(site, wanted)
        level = site.level[tile.index]
        cost += table.board.step_costs[tile.index][level]
        site.set(tile, level + 1)
        wanted[tile] -= 1
        if not wanted[tile]:
            del wanted[tile]
    need_cash(table, builder, cost, "That building")

    def build() -> None:
        pay(table, builder, table.bank, cost, "building")
        site.commit(builder, list(properties), "built", cost)

    return build


def _single_buildings(table: Table, player: Player) -> Iterator[Json]:
    for party, acting in each_actor(table, player):
        for tile in open_sites(table, party.id):
            if table.board.step_cost(tile, table.deeds.level[tile.index]) <= party.cash:
                yield {"properties": {tile.id: 1}, **acting}


def _need_a_site(table: Table, player: Player) -> None:
    """Refuse for the deed that is nearest to taking a building."""
    board, deeds = table.board, table.deeds

    def next_cost(tile: Tile) -> int:
        return board.step_cost(tile, deeds.level[tile.index])

    for party in table.run_by(player):
        if sites := open_sites(table, party.id):
            need_cash(table, party, min(map(next_cost, sites)), "The cheapest building")
    held = [t for p in table.run_by(player) for t in deeds.held_by(p.id) if board.ladder[t.index]]
    if not held:
        raise not_allowed("You own nothing that can be built on.")
    unfinished = [tile for tile in held if deeds.level[tile.index] < len(board.ladder[tile.index])]
    if not unfinished:
        raise not_allowed("All that you own is fully built.")
    nearest = min(
        unfinished,
        key=lambda t: (len(board.group[t.index]) - len(deeds.siblings(t)), deeds.level[t.index]),
    )
    _first_open(BuildingPlan(table), [nearest])


def _describe_building(rung: Rung, stock: int) -> str:
    return (
        f"{rung.name} (up to {rung.fit} on a {' or '.join(rung.on)}; needs {_NEEDS[rung.needs]}"
        + (", all at the level below" if rung.after_all else "")
        + ("" if rung.cost is None else f"; costs {usd(rung.cost)}")
        + (f"; rent x{rung.rent_factor}" if rung.rent_factor else "")
        + (f"; the bank has {stock})" if stock else ")")
    )


def register(rules: Rules) -> None:
    even = rules.switch("even_building", "Levels within a group differ by at most one")
    told = []
    for rung in rules.definition.ladder:
        about = f"The bank's stock of the {rung.name.replace('_', ' ')}; 0 is unlimited"
        stock = rules.option(f"{rung.name}_stock", "count", rung.stock, about)
        told.append(_describe_building(rung, stock))
        if stock:
            rules.stock[rung.name] = stock
    rules.action(
        ActionKind(
            "build",
            "Add levels: properties maps each tile to how many. All or nothing.",
            _build,
            {
                "properties": LEVELS,
            },
            _single_buildings,
            shown=2,
            needs=_need_a_site,
        )
    )
    rules.event(
        "built",
        "{party:party} built on {levels:levels} for {amount:money}",
        "{party:party} will build on {levels:planned} for {amount:money}",
    )
    if told:
        evenly = "Build evenly within a group." if even else "You need not build evenly."
        rules.explain("brief", f"Buildings raise rent steeply: {', then '.join(told)}. {evenly}")
