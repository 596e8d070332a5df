"""The one record of ownership: who holds each deed, what stands on it, and its mortgage."""

from bisect import insort
from itertools import compress
from operator import attrgetter
from typing import Final

from arena.engine.model.board import BoardMap
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import half_up

TILE_INDEX: Final = attrgetter("index")  # sorts tiles into board order


def mortgage_value(tile: Tile) -> int:
    return half_up(tile.price, 2)


class DeedCache:
    """What has been worked out from all the deeds. It is replaced whenever any deed changes."""

    __slots__ = ("open_sites", "public")

    def __init__(self) -> None:
        self.open_sites: dict[str, list[Tile]] = {}  # by owner
        self.public: dict[str, Json] | None = None


class Estate:
    """One owner's deeds, in board order. It is replaced when they gain or lose one."""

    __slots__ = ("tiles", "valued")

    def __init__(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self.valued: object = None  # what the reference bots have worked out from these alone

    def adding(self, tile: Tile) -> "Estate":
        tiles, place = self.tiles.copy(), 0
        for other in tiles:
            if other.index > tile.index:
                break
            place += 1
        tiles.insert(place, tile)
        return Estate(tiles)

    def without(self, tile: Tile) -> "Estate":
        tiles = self.tiles.copy()
        tiles.remove(tile)
        return Estate(tiles)


class OwnerCache:
    """What has been worked out from who owns what. It is replaced when a deed changes hands."""

    __slots__ = ("estates", "siblings")

    def __init__(self, estates: dict[str, Estate], siblings: list[list[Tile] | None]) -> None:
        self.estates = estates  # by owner
        self.siblings = siblings  # by tile index

    def after_move(self, tile: Tile, group: list[Tile], giver: str, taker: str) -> "OwnerCache":
        """Return all that is still known once a deed of that group has changed hands."""
        estates, siblings = self.estates.copy(), self.siblings.copy()
        if giver in estates:
            estates[giver] = estates[giver].without(tile)
        if taker in estates:
            estates[taker] = estates[taker].adding(tile)
        for other in group:
            siblings[other.index] = None
        return OwnerCache(estates, siblings)


class Deeds:
    """Each deed's owner, level and mortgage, in lists by tile index. Change them only by `set`."""

    def __init__(self, board: BoardMap, owner: list[str], level: list[int], mortgaged: list[bool]):
        self.board = board
        self.owner = owner  # "" is unowned
        self.level = level
        self.mortgaged = mortgaged
        self.pieces_out: dict[str, int] = {}  # how many of each building stand on the board
        self._cache: DeedCache | None = None
        self.book_totals: dict[str, int] = {}  # by owner
        self.built: tuple[int, ...] = ()  # the indexes of the tiles with buildings, in order
        self.mortgage_count = 0
        self.owner_cache = OwnerCache({}, [None] * len(owner))
        self._rents: list[dict[int, int] | None] = [None] * (len(board.groups) + 1)  # by group

    @staticmethod
    def unowned(board: BoardMap) -> "Deeds":
        size = len(board.tiles)
        deeds = Deeds(board, [""] * size, [0] * size, [False] * size)
        deeds.book_totals[""] = sum([tile.price for tile in board.deeds])
        return deeds

    @property
    def cache(self) -> DeedCache:
        if self._cache is None:
            self._cache = DeedCache()
        return self._cache

    @property
    def under_mortgage(self) -> frozenset[int]:
        """The indexes of the tiles that are mortgaged."""
        return frozenset(
            compress(range(len(self.mortgaged)), self.mortgaged) if self.mortgage_count else ()
        )

    def copy(self) -> "Deeds":
        twin = Deeds(self.board, [], [], [])
        twin.copy_from(self)
        return twin

    def copy_from(self, source: "Deeds") -> None:
        cache = source._cache or source.cache
        if self._cache is cache:  # neither has changed since one was copied from the other
            return
        self.owner = source.owner.copy()
        self.level = source.level.copy()
        self.mortgaged = source.mortgaged.copy()
        self.pieces_out = source.pieces_out.copy()
        self.book_totals = source.book_totals.copy()
        self._cache = cache
        self.mortgage_count = source.mortgage_count
        self.built = source.built
        self.owner_cache = source.owner_cache
        self._rents = source._rents.copy()

    def set(self, tile: Tile, owner: str, level: int, mortgaged: bool) -> None:
        """Change a deed, and drop whatever was worked out from it."""
        index, board, totals = tile.index, self.board, self.book_totals
        former, old_level = self.owner[index], self.level[index]
        if owner != former:
            value = self.book_value(tile)
            totals[former] -= value
            totals[owner] = totals.get(owner, 0) + value
            self.owner[index] = owner
            self.owner_cache = self.owner_cache.after_move(tile, board.group[index], former, owner)
        if level != old_level:
            totals[owner] += board.built_cost[index][level] - board.built_cost[index][old_level]
            board.recount(self.pieces_out, tile, old_level, level)
            self.level[index] = level
            if not (level and old_level):
                built = list(self.built)
                if level:
                    insort(built, index)
                else:
                    built.remove(index)
                self.built = tuple(built)
        if mortgaged != self.mortgaged[index]:
            totals[owner] += board.mortgage_values[index] * (-1 if mortgaged else 1)
            self.mortgaged[index] = mortgaged
            self.mortgage_count += 1 if mortgaged else -1
        self._cache = None  # dropped, not cleared: copies share it
        self._rents[board.group_number[index]] = None

    def known_rents(self, tile: Tile) -> dict[int, int]:
        """Return a store for the rents of a tile's group. It lasts until a deed of it changes."""
        number = self.board.group_number[tile.index]
        rents = self._rents[number]
        if rents is None:
            rents = self._rents[number] = {}
        return rents

    def hand_over(self, tile: Tile, owner: str) -> None:
        """Give a deed to another owner, with its buildings and its mortgage."""
        self.set(tile, owner, self.level[tile.index], self.mortgaged[tile.index])

    def estate_of(self, owner: str) -> Estate:
        estates = self.owner_cache.estates
        estate = estates.get(owner)
        if estate is None:
            estate = estates[owner] = Estate(self._find_held(owner))
        return estate

    def held_by(self, owner: str) -> list[Tile]:
        """Return an owner's deeds in board order; "" gives the unowned. Do not change the list."""
        return self.estate_of(owner).tiles

    def _find_held(self, owner: str) -> list[Tile]:
        return [tile for tile in self.board.deeds if self.owner[tile.index] == owner]

    def siblings(self, tile: Tile) -> list[Tile]:
        """Return the deeds of a tile's group that share its owner, itself included."""
        siblings = self.owner_cache.siblings[tile.index]
        if siblings is None:
            siblings = []
            for other in self.board.group[tile.index]:
                if self.owner[other.index] == self.owner[tile.index]:
                    siblings.append(other)
            self.owner_cache.siblings[tile.index] = siblings
        return siblings

    def holds(self, tile: Tile, need: str) -> bool:
        """Return whether the tile's owner has the "deed", a "majority" or the whole "group"."""
        size = len(self.board.group[tile.index])
        missing = size - len(self.siblings(tile))
        return missing == 0 or need == "deed" or (need == "majority" and missing == 1 and size > 2)

    def built_in_group(self, tile: Tile) -> bool:
        """Return whether the tile's owner has any building in its group."""
        for other in self.siblings(tile):  # noqa: SIM110 (a loop is quicker than any)
            if self.level[other.index]:
                return True
        return False

    def book_value(self, tile: Tile) -> int:
        """Return a deed's price and the cost of its buildings, less any mortgage."""
        index = tile.index
        value = tile.price + self.board.built_cost[index][self.level[index]]
        return value - self.board.mortgage_values[index] if self.mortgaged[index] else value

    def book_total(self, owner: str) -> int:
        return self.book_totals.get(owner, 0)

    def count_pieces(self, counts: dict[str, int], tile: Tile, level: int, sign: int) -> None:
        """Add what stands on a tile at a level to some counts by building, or take it off."""
        if level:
            rung, count = self.board.pieces(tile, level)
            counts[rung.name] = counts.get(rung.name, 0) + sign * count
