"""What each deed costs and earns, found by asking the rules once for each game and its options."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from arena.engine.base.building import BuildingPlan
from arena.engine.base.rent import rent_of
from arena.engine.finance.mortgages import redemption
from arena.engine.model.chance import Chance
from arena.engine.model.deeds import mortgage_value
from arena.engine.model.definition import Tile
from arena.engine.model.money import cents, dollars
from arena.engine.registry.rules import Rules
from arena.engine.setup import new_table, register_modules
from arena.engine.table import Table


@dataclass(frozen=True, slots=True, eq=False)
class DeedTerms:
    """A deed's fixed terms, in dollars."""

    place: int  # in `definition.tiles`
    id: str
    name: str
    group: str
    price: float
    mortgage: float
    redemption: float
    rents_by_count: tuple[float, ...]  # bare, with 1, 2, ... of its group in one owner's hands
    rents_by_level: tuple[float, ...]  # with the whole group, from bare to the top
    building_costs: tuple[float, ...]  # of reaching level 1, 2, ...
    needs: int  # deeds of its group before the first building; 0 if it takes none


def sample_table(rules: Rules) -> Table:
    """Return a first position to try things on."""
    return new_table(rules, ["one", "other"], Chance("sample"))


def deed_terms_of(rules: Rules) -> dict[str, DeedTerms]:
    """Return every deed's fixed terms, by tile id."""
    return rules.once(_terms_by_id)


def _terms_by_id(rules: Rules) -> dict[str, DeedTerms]:
    table = sample_table(rules)
    return {tile.id: _terms_of(table.public_copy(), tile) for tile in table.board.deeds}


def _terms_of(table: Table, tile: Tile) -> DeedTerms:
    board, deeds = table.board, table.deeds
    ladder = board.ladder[tile.index]
    others = [other for other in board.group[tile.index] if other is not tile]
    for other in others:
        deeds.set(other, "", 0, False)
    by_count: list[float] = []
    needs = 0
    for held in (tile, *others):
        deeds.set(held, "p1", 0, False)
        by_count.append(dollars(rent_of(table, tile)))
        if ladder and not needs and deeds.holds(tile, ladder[0].needs):
            needs = len(by_count)
    by_level: list[float] = []
    for level in range(len(ladder) + 1):
        deeds.set(tile, "p1", level, False)
        by_level.append(dollars(rent_of(table, tile)))
    return DeedTerms(
        tile.index,
        tile.id,
        tile.name,
        tile.group or tile.id,
        dollars(tile.price),
        dollars(mortgage_value(tile)),
        dollars(redemption(tile)),
        tuple(by_count),
        tuple(by_level),
        tuple([dollars(board.step_cost(tile, level)) for level in range(len(ladder))]),
        needs,
    )


def _standard_rules(rules: Rules) -> Rules:
    return register_modules(replace(rules.definition, plugins=()), {})


def own_actions_of(rules: Rules) -> tuple[str, ...]:
    """Return the types of action that a game adds to the standard ones."""
    base = _standard_rules(rules)
    standard = {*base.actions, *base.switched_off}
    return tuple([type for type in rules.actions if type not in standard])


def unchanged_actions_of(rules: Rules) -> set[str]:
    """Return standard types of action that the game's own code is known to have left alone."""
    if not rules.installed:
        return set()
    standard = _standard_rules(rules).actions
    return {type for type, kind in rules.actions.items() if kind == standard.get(type)}


def fitted_buildings(
    table: Table, wishes: Iterable[int], budget: float
) -> tuple[dict[str, int], float]:
    """Return the levels and cost of one legal `build`: see `View.fit_buildings`."""
    board = table.board
    site = BuildingPlan(table)
    left = cents(budget)
    levels: dict[str, int] = {}
    piece = ""
    refused: set[int] = set()
    for place in wishes:
        if place in refused:
            continue
        tile = board.tiles[place]
        level, ladder = site.level[place], board.ladder[place]
        name = ladder[level].name if level < len(ladder) else ""
        # The bank's stock is the usual obstacle, and the quickest to ask about.
        if site.left_in_bank(name) < 1 or site.obstacle(tile):
            refused.add(place)
            continue
        cost = board.step_costs[place][level]
        # With one kind of piece, the order of building cannot matter to the bank's stock.
        if cost > left or (name != piece and piece and table.rules.stock):
            break
        piece = name
        left -= cost
        site.set(tile, level + 1)
        levels[tile.id] = levels.get(tile.id, 0) + 1
    return levels, dollars(cents(budget) - left)
