"""Ways of getting about: vouchers, cabs, tunnels, the subway and reversing."""

from typing import Final

from arena.engine import (
    DOLLAR,
    POOL,
    ActionKind,
    Effect,
    Json,
    Party,
    Player,
    Rules,
    Sheet,
    Table,
    Tile,
    Wording,
    give_item,
    jump,
    land,
    move_item,
    not_allowed,
    pay,
    rent_by_count,
    settle_deed,
    usd,
    walk,
)

VOUCHER: Final = "voucher"
_FARE: Final = 50 * DOLLAR
_OWN_FARE: Final = 20 * DOLLAR


def _get_voucher(table: Table, player: Player, tile: Tile) -> None:
    give_item(table, player, VOUCHER)


def _deal_vouchers(table: Table) -> None:
    for player in table.state.players:
        move_item(table, table.bank, player, VOUCHER)


def _instead_of_rolling(table: Table) -> None:
    table.state.turn.rolls = 1
    table.state.turn.roll_due = False


def _voucher_routes(rules: Rules) -> dict[int, dict[str, list[Tile]]]:
    """Return the routes from each place to the tiles up to its loop's next corner, by their ids."""
    routes = {}
    for loop in rules.board.loops.values():
        side = max(1, len(loop) // 4)
        for place, here in enumerate(loop):
            ahead = [loop[(place + n) % len(loop)] for n in range(1, side - place % side + 1)]
            routes[here.index] = {tile.id: ahead[:steps] for steps, tile in enumerate(ahead, 1)}
    return routes


def _need_voucher(table: Table, player: Player) -> None:
    if VOUCHER not in player.items:
        raise not_allowed("You hold no voucher.", Wording("Send roll_dice.", "Roll instead."))


def _with_a_voucher(table: Table, player: Player) -> list[Json]:
    return [{}] if VOUCHER in player.items else []


def _use_voucher(table: Table, player: Player) -> Effect:
    _need_voucher(table, player)
    if table.state.turn.rolls:
        raise not_allowed("A voucher takes the place of your first roll. Use it next turn.")
    if player.in_jail:
        raise not_allowed("A voucher does not get you out of jail. Leave jail first.")

    def use() -> None:
        move_item(table, player, table.bank, VOUCHER)
        _instead_of_rolling(table)
        routes = table.rules.once(_voucher_routes)[player.at]
        stops = {id: route[-1].name for id, route in routes.items()}
        table.ask(player, "Voucher: go forward to which tile?", stops, list(stops)[-1], "voucher")

    return use


def _ride_voucher(table: Table, player: Player, stop: str) -> None:
    walk(table, player, table.rules.once(_voucher_routes)[player.at][stop])
    land(table, player)


def _fare(table: Table, player: Player, cab: Tile) -> tuple[Party, int]:
    owner = table.party(table.deeds.owner[cab.index])
    return (table.party(POOL), _OWN_FARE) if owner is player else (owner, _FARE)


def _cab_stops(rules: Rules) -> list[Tile]:
    kinds, halves = ("free_parking", "cab_company"), rules.board.halves
    return [tile for tile in rules.board.tiles if tile.kind in kinds or len(halves[tile.index]) > 1]


def _offer_ride(table: Table, player: Player, cab: Tile) -> None:
    if not table.deeds.owner[cab.index] or table.deeds.mortgaged[cab.index]:
        return
    _, fare = _fare(table, player, cab)
    if player.cash < fare:
        return
    stops = {tile.id: tile.name for tile in table.rules.once(_cab_stops) if tile is not cab}
    table.ask(player, f"Take a cab for {usd(fare)}?", {"stay": "Stay", **stops}, "stay", "cab")


def _ride_cab(table: Table, player: Player, stop: str) -> None:
    if stop == "stay":
        return
    cab, end = table.tile_of(player), table.board.by_id[stop]
    payee, fare = _fare(table, player, cab)
    pay(table, player, payee, fare, "fare")
    jump(table, player, end)
    if end.kind == cab.kind:
        settle_deed(table, player, end, rent_factor=0)
    else:
        land(table, player, rent_factor=0)


def _far_end(table: Table, tunnel: Tile) -> Tile | None:
    return next((t for t in table.board.tiles if t.kind == tunnel.kind and t is not tunnel), None)


def _go_through(table: Table, player: Player, tunnel: Tile) -> None:
    if end := _far_end(table, tunnel):
        jump(table, player, end)


def _tunnel_sheet(table: Table, tunnel: Tile) -> Sheet:
    end = _far_end(table, tunnel)
    return Sheet(f"Go straight to {table.board.full_name(end)}." if end else "Nothing happens.")


def _remember(table: Table, player: Player, tile: Tile) -> None:
    if player.id not in table.data(tile.kind):
        table.data(tile.kind).append(player.id)


def _takes_effect(table: Table, player: Player, kind: str) -> bool:
    waiting: list[str] = table.data(kind)
    if player.id not in waiting:
        return False
    waiting.remove(player.id)
    return True


def _offer_subway(table: Table, player: Player) -> None:
    if _takes_effect(table, player, "subway") and not player.in_jail:
        _instead_of_rolling(table)
        here = table.tile_of(player)
        stops = {tile.id: tile.name for tile in table.board.tiles if tile is not here}
        default = table.board.after[here.index].id
        table.ask(player, "Subway: go straight to which tile?", stops, default, "ride_subway")


def _ride_subway(table: Table, player: Player, stop: str) -> None:
    jump(table, player, table.board.by_id[stop])
    land(table, player)


def _reverse(table: Table, player: Player) -> None:
    if _takes_effect(table, player, "reverse"):
        table.state.turn.direction = -1


def register(rules: Rules) -> None:
    about = "Played by use_voucher in place of your first roll."
    rules.item(VOUCHER, about, 60 * DOLLAR)
    rules.on("game_started", _deal_vouchers)
    rules.action(
        ActionKind(
            "use_voucher",
            "In place of your first roll, choose any tile up to your loop's next corner.",
            _use_voucher,
            examples=_with_a_voucher,
            role="advance",
            needs=_need_voucher,
        )
    )
    rules.step("voucher", _ride_voucher)
    rules.tile_type("bus_ticket", "Get a voucher.", _get_voucher)
    rules.tile_type(
        "transit_station", "One space with its railroad; either half gives a voucher.", _get_voucher
    )

    rules.tile_type(
        "cab_company",
        f"Rent by how many its owner holds. Then {usd(_FARE)} ({usd(_OWN_FARE)} if it is yours) "
        "buys a ride to Free Parking, another cab or a junction, with no rent there.",
        _offer_ride,
        rent=rent_by_count,
        steady=True,
    )
    rules.step("cab", _ride_cab)
    rules.tile_type("tunnel", "Go to the other tunnel.", _go_through, sheet=_tunnel_sheet)

    rules.module_state("subway", [])
    rules.tile_type("subway", "Next turn, go straight to any tile in place of a roll.", _remember)
    rules.phase("subway", _offer_subway, stage="start")
    rules.step("ride_subway", _ride_subway)

    rules.module_state("reverse", [])
    rules.tile_type("reverse", "Your next roll moves backwards and earns nothing.", _remember)
    rules.phase("reverse", _reverse, before="throw")
