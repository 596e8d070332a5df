"""The salary for reaching or passing the start."""

from arena.engine.ledger.payments import pay
from arena.engine.model.definition import Tile
from arena.engine.model.parties import Player
from arena.engine.table import Table


def pay_salary(table: Table, player: Player, tile: Tile) -> None:
    salary = table.options["salary"] if tile is table.board.start else tile.amount
    pay(table, table.bank, player, salary, "salary")
