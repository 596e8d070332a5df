"""Walking the board, and settling the tile where the walk ends."""

from collections.abc import Callable

from arena.engine.base.rent import charge_rent
from arena.engine.model.board import Walk
from arena.engine.model.definition import Tile
from arena.engine.model.money import dollars
from arena.engine.model.parties import Player
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def next_tile(table: Table, tile: Tile, roll: int) -> Tile:
    """Return the tile that one forward step enters.

    Unless the game says otherwise, an even roll leaves a junction along its other loop.
    """
    if table.rules.next_tile is not None:
        return table.rules.next_tile(table, tile, roll)
    halves = table.board.halves[tile.index]
    return table.board.after[(tile if roll % 2 else halves[-1]).index]


def route_of(table: Table, start: Tile, steps: int) -> list[Tile]:
    """Return the tiles entered by a roll of `steps`; backwards, along its own loop, if negative."""
    route = []
    tile = start
    for _ in range(abs(steps)):
        tile = next_tile(table, tile, steps) if steps > 0 else table.board.before[tile.index]
        route.append(tile)
    return route


def _last_routes(rules: Rules) -> dict[Tile, dict[Tile, list[Tile]]]:
    """The last answer of `routes_from`, by its start. A bot that looks ahead asks again at once."""
    return {}


def routes_from(table: Table, start: Tile) -> dict[Tile, list[Tile]]:
    """Return the shortest forward route to each tile's space, nearest first. Do not change them.

    On a tie a route keeps its loop.
    """
    known = table.rules.once(_last_routes)
    routes = known.get(start)
    if routes is not None:
        return routes
    routes = {}
    entered: set[Tile] = set()
    reached: list[tuple[Tile, list[Tile]]] = [(start, [])]
    for tile, so_far in reached:
        for step in (next_tile(table, tile, 1), next_tile(table, tile, 2)):
            if step not in entered:
                entered.add(step)
                route = [*so_far, step]
                reached.append((step, route))
                for half in table.board.halves[step.index]:
                    routes.setdefault(half, route)
    if table.rules.next_tile is None:  # a game's own path may change in play
        known.clear()
        known[start] = routes
    return routes


def route_to(table: Table, start: Tile, wanted: Callable[[Tile], bool]) -> list[Tile]:
    """Return the shortest forward route to a wanted space, keeping its loop on a tie, or []."""
    for tile, route in routes_from(table, start).items():
        if wanted(tile):
            return route[:]
    return []


def _acts_when_passed(rules: Rules) -> list[bool]:
    board = rules.board
    return [t is board.start or rules.tile_types[t.kind].on_pass is not None for t in board.tiles]


def _acting_on(table: Table, route: list[Tile]) -> list[Tile]:
    """Return the tiles of a route that do something when they are passed."""
    acts = table.rules.once(_acts_when_passed)
    return [tile for tile in route if acts[tile.index]]


def walk(table: Table, player: Player, route: list[Tile], earning: bool = True) -> None:
    """Move along a route, with whatever passing its tiles brings. Call `land` to settle."""
    _place(table, player, route[-1], [tile.id for tile in route] if table.logs_routine else [])
    if earning:
        _pass(table, player, _acting_on(table, route))


def jump(table: Table, player: Player, tile: Tile) -> None:
    """Put a player's token on a tile, passing nothing. Call `land` to settle it."""
    _place(table, player, tile, [])


def _plan_walk(table: Table, player: Player, steps: int) -> Walk:
    route = route_of(table, table.tile_of(player), steps)
    return Walk(route, _acting_on(table, route))


def advance(table: Table, player: Player, steps: int) -> None:
    """Walk a roll's distance and settle the tile."""
    rules = table.rules
    if rules.next_tile is not None or steps < 0:
        walk(table, player, route_of(table, table.tile_of(player), steps), steps > 0)
    else:
        known = rules.walks[player.at].get(steps)
        if known is None:
            known = rules.walks[player.at][steps] = _plan_walk(table, player, steps)
        _place(table, player, known.end, known.ids)
        if known.acting:
            _pass(table, player, known.acting)
    if not player.in_jail:
        land(table, player)


def _place(table: Table, player: Player, tile: Tile, route: list[str]) -> None:
    if table.logs_routine:
        start, ids = table.board.tiles[player.at].id, route.copy()
        event = {"type": "moved", "seat": player.id, "start": start, "to": tile.id, "route": ids}
        table.events.append(event)
    player.at = tile.index
    table.state.turn.for_sale = None


def _pass(table: Table, player: Player, tiles: list[Tile]) -> None:
    for tile in tiles:
        on_pass = table.rules.tile_types[tile.kind].on_pass
        if on_pass is not None:
            on_pass(table, player, tile)
        if tile is table.board.start:
            table.fire("passed_start", player)


def land(table: Table, player: Player, rent_factor: int = 1, roll_factor: int = 0) -> None:
    """Settle the player's space. `roll_factor` dollars a pip replace the usual rent."""
    for tile in table.board.halves[player.at]:
        kind = table.rules.tile_types[tile.kind]
        if kind.rent is not None:
            settle_deed(table, player, tile, rent_factor, roll_factor)
        if kind.on_land is not None:
            kind.on_land(table, player, tile)


def settle_deed(
    table: Table, player: Player, tile: Tile, rent_factor: int = 1, roll_factor: int = 0
) -> None:
    """Put an unowned deed up for sale to the player, or take its rent."""
    turn = table.state.turn
    owner_id = table.deeds.owner[tile.index]
    if not owner_id:
        if turn.seat == player.id:
            turn.for_sale = tile
            if table.logs_routine:
                table.emit("for_sale", tile=tile.id, price=dollars(tile.price))
        return
    if owner_id != player.id and not table.deeds.mortgaged[tile.index]:
        charge_rent(table, player, tile, rent_factor, roll_factor)


def register(rules: Rules) -> None:
    rules.event(
        "moved",
        "{seat:party} moved to {to:tile}",
        "{seat:party} will move to {to:tile}",
        importance="routine",
    )
    rules.event(
        "for_sale",
        "{tile:tile} is for sale at {price:money}",
        "{tile:tile} will be for sale at {price:money}",
        importance="routine",
    )
