"""Registers the standard kinds of tile, and the options that tune them."""

from arena.engine.base.jail import jail_sheet, send_to_jail
from arena.engine.base.rent import rent_by_count, street_rent, utility_rent
from arena.engine.base.salary import pay_salary, salary_sheet
from arena.engine.base.taxes import parking_sheet, pay_tax, tax_sheet, win_jackpot
from arena.engine.model.definition import Tile
from arena.engine.model.money import dollars, usd
from arena.engine.model.parties import Player
from arena.engine.registry.kinds import Sheet
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _go_to_jail(table: Table, player: Player, tile: Tile) -> None:
    send_to_jail(table, player)


def stand_in_for_unknown_types(rules: Rules) -> None:
    """Register a plain type for each unknown kind, for a game whose Python is missing."""
    for tile in rules.board.tiles:
        if tile.kind not in rules.tile_types:
            rules.tile_type(tile.kind, "", rent=street_rent if tile.price else None)


def register(rules: Rules) -> None:
    start = rules.board.start
    cash = rules.option("starting_cash", "money", 1500, "Each player's cash at the start")
    salary = rules.option("salary", "money", dollars(start.amount), "Paid for passing the start")
    double = rules.switch("double_salary_on_go", "Landing exactly on the start pays twice")
    jackpot = rules.switch("free_parking_jackpot", "Free Parking pays out the taxes and fines")
    whole = rules.option(
        "group_rent_factor",
        "count",
        2,
        "Multiplies the rent of a whole group's bare streets",
        1,
        10,
    )
    most = rules.option(
        "majority_rent_factor", "count", 1, "The same for all but one street of a group", 1, 10
    )
    if jackpot:
        rules.pool("tax", "fine")

    rules.tile_type(
        "go",
        f"Reaching or passing it forwards pays {usd(salary)}"
        + (", and landing on it twice that." if double else "."),
        on_land=pay_salary if double else None,
        on_pass=pay_salary,
        sheet=salary_sheet,
    )
    rules.tile_type(
        "street",
        f"Rent by building level. Bare streets charge x{whole} with the whole group"
        + (f", x{most} with all but one of three or more." if most > 1 else "."),
        rent=street_rent,
        sheet=lambda table, tile: Sheet("Its rent rises with its owner's deeds and buildings."),
        steady=True,
    )
    rules.tile_type(
        "railroad", "Rent by how many its owner holds.", rent=rent_by_count, steady=True
    )
    rules.tile_type(
        "utility",
        "Rent is the roll times a figure set by how many are held.",
        rent=utility_rent,
        steady=True,
    )
    rules.tile_type(
        "tax",
        "Pay its amount, or its percentage of net worth if it shows one and that is less.",
        on_land=pay_tax,
        sheet=tax_sheet,
    )
    rules.tile_type("jail", "Only a visit, unless you are sent here.", sheet=jail_sheet)
    rules.tile_type("go_to_jail", "Go to jail, with no salary.", on_land=_go_to_jail)
    rules.tile_type(
        "free_parking",
        "Collect the pool of taxes and fines." if jackpot else "Nothing happens.",
        on_land=win_jackpot if jackpot else None,
        sheet=parking_sheet,
    )
    rules.explain("brief", f"Everyone starts on {start.id} with {usd(cash)}.")
