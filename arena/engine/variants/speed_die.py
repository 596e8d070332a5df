"""The speed die, which any game can switch on: dice, a roll rule and one added phase."""

from collections.abc import Callable
from typing import Final

from arena.engine import (
    D6,
    Action,
    ActionKind,
    Choice,
    Decision,
    Dice,
    Effect,
    Faces,
    Player,
    Rules,
    Table,
    Tile,
    Wording,
    deed_for_sale,
    jump,
    land,
    next_tile,
    owed_by,
    refusal,
    rent_owed,
    route_of,
    routes_from,
    walk,
)

_DICE: Final = Dice.of(D6, D6, (1, 2, 3, "bus", "tycoon", "tycoon"))


def _is_thrown(table: Table, player: Player) -> bool:
    earned = table.options["speed_die_from_start"] or player.id in table.data("passed_go")
    return bool(earned) and not player.in_jail


def _earn_die(table: Table, player: Player) -> None:
    if player.id not in table.data("passed_go"):
        table.data("passed_go").append(player.id)


def _is_triple(faces: Faces) -> bool:
    return len(faces) == 3 and faces[0] == faces[1] == faces[2]


def _is_double(faces: Faces) -> bool:
    return faces[0] == faces[1] and not _is_triple(faces)


def _read_roll(table: Table, player: Player, faces: Faces) -> None:
    here = table.tile_of(player)
    if _is_triple(faces):
        tiles = {tile.id: tile.name for tile in table.board.tiles if tile is not here}
        ahead = route_of(table, here, table.state.turn.roll)[-1].id
        default = ahead if ahead in tiles else next(iter(tiles))
        table.ask(player, "Triples: travel forwards to which tile?", tiles, default, "travel")
    elif "bus" in faces:
        distances = sorted({faces[0], faces[1], faces[0] + faces[1]})
        ends = {n: route_of(table, here, n * table.state.turn.direction)[-1] for n in distances}
        stops = {str(n): f"Move {n}, to {end.name}" for n, end in ends.items()}
        table.ask(player, "Bus: move by one die or both?", stops, str(distances[-1]), "ride_bus")
    else:
        table.state.turn.distance = table.state.turn.roll


def _travel(table: Table, player: Player, tile: str) -> None:
    route = routes_from(table, table.tile_of(player)).get(table.board.by_id[tile])
    if route:
        walk(table, player, route)
        if route[-1].id != tile:  # the other half of a junction, which leaves by the other loop
            jump(table, player, table.board.by_id[tile])
        land(table, player)


def _bus_stop(table: Table, choice: Choice, distance: str) -> Tile | None:
    if choice.then != "ride_bus":
        return None
    here = table.tile_of(table.state.seats[choice.seat])
    return route_of(table, here, int(distance) * table.state.turn.direction)[-1]


def _ride_bus(table: Table, player: Player, distance: str) -> None:
    table.state.turn.distance = int(distance)


def _may_go_on(table: Table, player: Player) -> bool:
    return not player.in_jail and not owed_by(table, player)


def _await_tycoon(table: Table, player: Player) -> None:
    if "tycoon" in table.state.turn.dice and _may_go_on(table, player):
        table.after_sale("tycoon_move", player)


def _is_unowned(table: Table, player: Player, tile: Tile) -> bool:
    return not table.deeds.owner[tile.index]


def _costs_rent(table: Table, player: Player, tile: Tile) -> bool:
    return rent_owed(table, player, tile) > 0


def _route_to_deed(
    table: Table, player: Player, wanted: Callable[[Table, Player, Tile], bool]
) -> list[Tile]:
    """Return the route to the next wanted deed on the lap that the roll is on, or []."""
    halves = table.board.halves
    # As a roll of twice round the board would go, with the parity of the plain dice.
    roll = 2 * len(halves) + table.state.turn.roll % 2
    here = halves[player.at]
    route: dict[Tile, None] = {}
    tile = next_tile(table, table.tile_of(player), roll)
    while tile not in route:
        route[tile] = None
        for half in halves[tile.index]:
            if half.price and wanted(table, player, half) and tile not in here:
                return list(route)
        tile = next_tile(table, tile, roll)
    return []


def _tycoon_move(table: Table, player: Player) -> None:
    if not _may_go_on(table, player):
        return
    route = _route_to_deed(table, player, _is_unowned) if table.deeds.held_by("") else []
    route = route or _route_to_deed(table, player, _costs_rent)
    if route:
        walk(table, player, route)
        land(table, player)


def _leave_property(table: Table, player: Player) -> Effect:
    tile = deed_for_sale(table)
    if not table.state.turn.after_sale:
        raise refusal(
            "No move is waiting on {tile:tile}.", "Just roll again or end the turn.", tile=tile.id
        )
    if table.options["auctions"] == "required":
        raise refusal(
            "{tile:tile} must be bought or auctioned:",
            Wording("buy_property or start_auction.", "buy it or auction it."),
            tile=tile.id,
        )

    def leave() -> None:
        table.state.turn.for_sale = None

    return leave


def _leave_by_default(table: Table, player: Player, decision: Decision) -> list[Action]:
    return [Action("leave_property")] if decision.kind == "turn" else []


_LEAVE: Final = ActionKind(
    "leave_property",
    "Leave the deed for sale, so that your tycoon move goes on.",
    _leave_property,
    role="advance",
)


def register(rules: Rules) -> None:
    rules.event_readers.discard("speed_die")
    on = rules.switch("speed_die", "A third die: numbers, a bus and the tycoon", [_LEAVE])
    at_once = rules.switch("speed_die_from_start", "Throw it even before passing the start")
    if not on:
        return
    rules.roll_rule("speed_die", _DICE, _read_roll, _is_double, _is_thrown)
    rules.step("travel", _travel)
    rules.step("ride_bus", _ride_bus)
    rules.step("tycoon_move", _tycoon_move)
    rules.phase("tycoon", _await_tycoon, after="move")
    rules.on("option_tile", _bus_stop)
    rules.on("default", _leave_by_default)
    if not at_once:
        rules.module_state("passed_go", [])
        rules.on("passed_start", _earn_die)
    rules.explain(
        "brief",
        f"A speed die is thrown too{'' if at_once else ' once you have passed the start'}, never "
        "in jail. A number adds to the move; three equal numbers go to any tile. Bus: move by one "
        "plain die or both. Tycoon: after settling, go on to the next unowned deed, or failing "
        "that the next where you owe rent.",
    )
