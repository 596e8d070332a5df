"""The board as the rules see it: which tile follows which, the groups, and each tile's ladder."""

from itertools import accumulate
from operator import mul

from arena.engine.model.definition import Definition, Rung, Tile
from arena.engine.model.money import half_up, percent_of


def _match_key(name: str) -> str:
    return "".join(char for char in name.lower() if char.isalnum())


def _standing(ladder: list[Rung]) -> list[tuple[str, int]]:
    """Return the name and number of the buildings at each level of a ladder; ("", 0) at 0."""
    standing = [("", 0)]
    for level, rung in enumerate(ladder):
        is_same = level > 0 and ladder[level - 1] is rung
        standing.append((rung.name, standing[-1][1] + 1 if is_same else 1))
    return standing


class Walk:
    """Where a roll's walk ends, the ids of the tiles entered, and those that act when passed."""

    __slots__ = ("acting", "end", "ids")

    def __init__(self, route: list[Tile], acting: list[Tile]) -> None:
        self.end = route[-1]
        self.ids = [tile.id for tile in route]
        self.acting = acting


class BoardMap:
    """Look-up tables for one board. The lists are by tile index."""

    def __init__(self, definition: Definition) -> None:
        tiles = list(definition.tiles)
        self.tiles = tiles
        self.by_id = {tile.id: tile for tile in tiles}
        self.start = self.by_id[definition.anchors["start"]]
        self.jail = self.by_id.get(definition.anchors.get("jail", ""))
        self.deeds = [tile for tile in tiles if tile.price]

        self.loops: dict[str, list[Tile]] = {}
        for tile in tiles:
            self.loops.setdefault(tile.loop, []).append(tile)
        self.after = list(tiles)
        self.before = list(tiles)
        for loop in self.loops.values():
            for one, other in zip(loop, loop[1:] + loop[:1], strict=True):
                self.after[one.index] = other
                self.before[other.index] = one

        # The tiles that make up each space: two at a junction, the tile itself first.
        self.halves = [[tile] for tile in tiles]
        for first, second in definition.junctions:
            self.halves[self.by_id[first].index].append(self.by_id[second])
            self.halves[self.by_id[second].index].append(self.by_id[first])

        self.groups: dict[str, list[Tile]] = {}
        for tile in self.deeds:
            self.groups.setdefault(tile.group or tile.id, []).append(tile)
        self.group = [self.groups.get(tile.group or tile.id, []) for tile in tiles]
        numbers = {name: number for number, name in enumerate(self.groups, 1)}
        self.group_number = [numbers.get(tile.group or tile.id, 0) for tile in tiles]  # 0 for none
        self.is_mixed = [len({tile.kind for tile in group}) > 1 for group in self.group]
        self.mortgage_values = [half_up(tile.price, 2) for tile in tiles]

        # ladder[i][n] is the building that takes tile i from level n to n + 1.
        self.ladder: list[list[Rung]] = [
            [rung for rung in definition.ladder if tile.kind in rung.on for _ in range(rung.fit)]
            for tile in tiles
        ]
        self.step_costs = [
            [tile.building_cost if rung.cost is None else rung.cost for rung in ladder]
            for tile, ladder in zip(tiles, self.ladder, strict=True)
        ]
        self.refunds = [
            [percent_of(cost, rung.refund) for cost, rung in zip(costs, ladder, strict=True)]
            for costs, ladder in zip(self.step_costs, self.ladder, strict=True)
        ]

        # These are by tile and then by level, from 0.
        self.built_cost = [[0, *accumulate(costs)] for costs in self.step_costs]
        self.standing = [_standing(ladder) for ladder in self.ladder]
        self._tiers = [
            [0, *accumulate([0 if rung.rent_factor else 1 for rung in ladder])]
            for ladder in self.ladder
        ]
        self._rent_factors = [
            [1, *accumulate([rung.rent_factor or 1 for rung in ladder], mul)]
            for ladder in self.ladder
        ]

        self.decks = {
            name: [card.id for card in cards for _ in range(card.copies)]
            for name, cards in definition.decks.items()
        }

        self._named: dict[str, list[Tile]] = {}
        for tile in tiles:
            for name in {_match_key(tile.id), _match_key(tile.name)}:
                self._named.setdefault(name, []).append(tile)

    def find(self, name: str) -> Tile | None:
        """Find a tile by its id, or by a name that only it has, in any case or punctuation."""
        if name in self.by_id:
            return self.by_id[name]
        matches = self._named.get(_match_key(name), [])
        return matches[0] if len(matches) == 1 else None

    def full_name(self, tile: Tile) -> str:
        """Return a tile's name, with the tile before it if the name is not its alone."""
        if not self._is_shared(tile):
            return tile.name
        earlier, steps = self.before[tile.index], 1
        while self._is_shared(earlier) and earlier is not tile:
            earlier, steps = self.before[earlier.index], steps + 1
        if earlier is tile:
            return f"{tile.name} ({tile.id})"
        return f"{tile.name} ({f'{steps} ' if steps > 1 else ''}after {earlier.name})"

    def _is_shared(self, tile: Tile) -> bool:
        return any(
            t is not tile and t.name == tile.name for t in self._named[_match_key(tile.name)]
        )

    def step_cost(self, tile: Tile, level: int) -> int:
        """Return what it costs to build from `level` to the next."""
        return self.step_costs[tile.index][level]

    def pieces(self, tile: Tile, level: int) -> tuple[Rung, int]:
        """Return the kind and number of buildings on a tile at a level above 0.

        The lower kinds have gone back to stock.
        """
        return self.ladder[tile.index][level - 1], self.standing[tile.index][level][1]

    def recount(self, counts: dict[str, int], tile: Tile, old: int, new: int) -> None:
        """Bring counts of the buildings that stand up to date with a tile's change of level."""
        standing = self.standing[tile.index]
        gone, fewer = standing[old]
        name, more = standing[new]
        if gone == name:
            more -= fewer
        elif fewer:
            counts[gone] -= fewer
        if more:
            counts[name] = counts.get(name, 0) + more

    def tier(self, tile: Tile, level: int) -> int:
        """Return how far up its rent table a level takes a tile."""
        return self._tiers[tile.index][level]

    def rent_factor(self, tile: Tile, level: int) -> int:
        """Return what the buildings up to a level multiply a tile's rent by."""
        return self._rent_factors[tile.index][level]
