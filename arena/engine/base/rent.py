"""Rent: how much a deed charges, and who is paid."""

from typing import Final

from arena.engine.ledger.payments import charge, charge_each
from arena.engine.model.definition import Tile
from arena.engine.model.money import split, usd
from arena.engine.model.parties import Party, Player
from arena.engine.table import Table

USUAL_ROLL: Final = 7  # what a rent multiplies when there was no roll


def rent_of(table: Table, tile: Tile, roll: int = USUAL_ROLL) -> int:
    """Return a deed's rent now, in cents: 0 if it is unowned or mortgaged."""
    deeds = table.deeds
    known, key = deeds.known_rents(tile), roll * len(deeds.owner) + tile.index
    rent = known.get(key)
    if rent is not None:
        return rent
    kind = table.rules.tile_types[tile.kind]
    if kind.rent is None or not deeds.owner[tile.index] or deeds.mortgaged[tile.index]:
        return 0
    level = deeds.level[tile.index]
    rent = kind.rent(table, tile, roll) * (table.board.rent_factor(tile, level) if level else 1)
    if kind.steady:
        known[key] = rent
    return rent


def rent_text(table: Table, tile: Tile) -> str:
    """Return a deed's rent now in words: an amount, or how it follows from the roll."""
    rents = {roll: rent_of(table, tile, roll) for roll in (1, 2, USUAL_ROLL, 12)}
    if len(set(rents.values())) == 1:
        return usd(rents[1])
    if all(rent == roll * rents[1] for roll, rent in rents.items()):
        return f"{usd(rents[1])} times the roll"
    return f"{usd(rents[USUAL_ROLL])} on a roll of {USUAL_ROLL}"


def _rent_debts(table: Table, player: Player, owner: Party, rent: int) -> list[tuple[Party, int]]:
    """Split a rent among those who share it, leaving out the payer's own part."""
    shared = [] if isinstance(owner, Player) else table.fire("rent_shares", owner)
    weights: list[tuple[Party, int]] = shared[0] if shared else [(owner, 1)]
    if len(weights) == 1:
        return [] if weights[0][0] is player else [(weights[0][0], rent)]
    parts = split(rent, [weight for _, weight in weights])
    debts = [(holder, part) for (holder, _), part in zip(weights, parts, strict=True)]
    return [debt for debt in debts if debt[0] is not player]


def rent_owed(table: Table, player: Player, tile: Tile) -> int:
    """Return what this player would pay on landing, less any part that is their own."""
    rent = rent_of(table, tile)
    if not rent:
        return 0
    owner = table.state.parties[table.deeds.owner[tile.index]]
    if isinstance(owner, Player):
        return 0 if owner is player else rent
    return sum([part for _, part in _rent_debts(table, player, owner, rent)])


def _from_table(tile: Tile, tier: int) -> int:
    return tile.rents[tier if tier < len(tile.rents) else -1] if tile.rents else 0


def street_rent(table: Table, tile: Tile, roll: int) -> int:
    """Return a street's rent: by its buildings, or multiplied if its owner has the group."""
    deeds = table.deeds
    level = deeds.level[tile.index]
    tier = table.board.tier(tile, level) if level else 0
    if tier:
        return _from_table(tile, tier)
    factor: int = 1
    if deeds.holds(tile, "majority"):
        whole = deeds.holds(tile, "group")
        factor = table.options["group_rent_factor" if whole else "majority_rent_factor"]
    return _from_table(tile, 0) * factor


def rent_by_count(table: Table, tile: Tile, roll: int) -> int:
    """Return a railroad's rent: by how many of its group its owner holds."""
    built = table.board.tier(tile, table.deeds.level[tile.index])
    return _from_table(tile, len(table.deeds.siblings(tile)) - 1 + built)


def utility_rent(table: Table, tile: Tile, roll: int) -> int:
    """Return a utility's rent: the roll times a figure set by how many its owner holds."""
    return rent_by_count(table, tile, roll) * roll


def charge_rent(
    table: Table, player: Player, tile: Tile, rent_factor: int, roll_factor: int
) -> None:
    """Charge a player for landing on a deed that another party owns."""
    roll = table.state.turn.roll or USUAL_ROLL
    rent = rent_factor * (100 * roll_factor * roll if roll_factor else rent_of(table, tile, roll))
    owner = table.state.parties[table.deeds.owner[tile.index]]
    if isinstance(owner, Player):
        charge(table, player, owner, rent, "rent", tile)
    else:
        charge_each(table, player, _rent_debts(table, player, owner, rent), "rent", tile)
