"""The salary for reaching or passing the start."""

from arena.engine.ledger.payments import pay
from arena.engine.model.definition import Tile
from arena.engine.model.money import usd
from arena.engine.model.parties import Player
from arena.engine.registry.kinds import Sheet
from arena.engine.table import Table


def _salary(table: Table, tile: Tile) -> int:
    salary: int = table.options["salary"] if tile is table.board.start else tile.amount
    return salary


def pay_salary(table: Table, player: Player, tile: Tile) -> None:
    pay(table, table.bank, player, _salary(table, tile), "salary")


def salary_sheet(table: Table, tile: Tile) -> Sheet:
    salary = _salary(table, tile)
    if table.options["double_salary_on_go"]:
        return Sheet(
            f"Passing it forwards pays {usd(salary)}, and landing on it {usd(2 * salary)}."
        )
    return Sheet(f"Reaching or passing it forwards pays {usd(salary)}.")
