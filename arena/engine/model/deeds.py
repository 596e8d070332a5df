"""The one record of ownership: who holds each deed, what stands on it, and its mortgage."""

from arena.engine.model.board import BoardMap
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import half_up


def mortgage_value(tile: Tile) -> int:
    return half_up(tile.price, 2)


class DeedCache:
    """What has been worked out from all the deeds. It is replaced whenever any deed changes."""

    __slots__ = ("open_sites", "public")

    def __init__(self) -> None:
        self.open_sites: dict[str, list[Tile]] = {}  # by owner
        self.public: dict[str, Json] | None = None


class GroupCache:
    """What has been worked out for one deed. It is replaced when a deed of its group changes."""

    __slots__ = ("peers", "rents", "siblings")

    def __init__(self) -> None:
        self.siblings: list[Tile] | None = None
        self.peers: list[Tile] | None = None
        self.rents: dict[int, int] = {}  # by roll


class Deeds:
    """Each deed's owner, level and mortgage, in lists by tile index. Change them only by `set`."""

    def __init__(self, board: BoardMap, owner: list[str], level: list[int], mortgaged: list[bool]):
        self.board = board
        self.owner = owner  # "" is unowned
        self.level = level
        self.mortgaged = mortgaged
        self.pieces_out: dict[str, int] = {}  # how many of each building stand on the board
        self.cache = DeedCache()
        self.book_totals: dict[str, int] = {}  # by owner
        self._held: dict[str, list[Tile]] = {}  # for the owners asked about; copies share it
        self._group_caches: list[GroupCache | None] = [None] * len(owner)

    @staticmethod
    def unowned(board: BoardMap) -> "Deeds":
        size = len(board.tiles)
        deeds = Deeds(board, [""] * size, [0] * size, [False] * size)
        deeds.book_totals[""] = sum([tile.price for tile in board.deeds])
        return deeds

    def copy(self) -> "Deeds":
        twin = Deeds(self.board, [], [], [])
        twin.copy_from(self)
        return twin

    def copy_from(self, source: "Deeds") -> None:
        if self.cache is source.cache:  # neither has changed since one was copied from the other
            return
        self.owner = source.owner.copy()
        self.level = source.level.copy()
        self.mortgaged = source.mortgaged.copy()
        self.pieces_out = source.pieces_out.copy()
        self.book_totals = source.book_totals.copy()
        self.cache = source.cache
        self._held = source._held
        self._group_caches = source._group_caches.copy()

    def set(self, tile: Tile, owner: str, level: int, mortgaged: bool) -> None:
        """Change a deed, and drop whatever was worked out from it."""
        former, totals = self.owner[tile.index], self.book_totals
        totals[former] -= self.book_value(tile)
        if owner != former:
            self._held = held = self._held.copy()
            held.pop(former, None)
            held.pop(owner, None)
        if level != self.level[tile.index]:
            self.count_pieces(self.pieces_out, tile, self.level[tile.index], -1)
            self.count_pieces(self.pieces_out, tile, level, 1)
        self.owner[tile.index] = owner
        self.level[tile.index] = level
        self.mortgaged[tile.index] = mortgaged
        totals[owner] = totals.get(owner, 0) + self.book_value(tile)
        self.cache = DeedCache()  # replaced, not cleared: copies share it
        for other in self.board.group[tile.index]:
            self._group_caches[other.index] = None

    def group_cache(self, tile: Tile) -> GroupCache:
        cache = self._group_caches[tile.index]
        if cache is None:
            cache = self._group_caches[tile.index] = GroupCache()
        return cache

    def hand_over(self, tile: Tile, owner: str) -> None:
        """Give a deed to another owner, with its buildings and its mortgage."""
        self.set(tile, owner, self.level[tile.index], self.mortgaged[tile.index])

    def held_by(self, owner: str) -> list[Tile]:
        """Return an owner's deeds in board order; "" gives the unowned. Do not change the list."""
        held = self._held.get(owner)
        if held is None:
            owners = self.owner
            held = self._held[owner] = [t for t in self.board.deeds if owners[t.index] == owner]
        return held

    def siblings(self, tile: Tile) -> list[Tile]:
        """Return the deeds of a tile's group that share its owner, itself included."""
        cache = self._group_caches[tile.index] or self.group_cache(tile)
        if cache.siblings is None:
            owner, group = self.owner[tile.index], self.board.group[tile.index]
            cache.siblings = [t for t in group if self.owner[t.index] == owner]
        return cache.siblings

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
        value = tile.price + self.board.built_cost[tile.index][self.level[tile.index]]
        return value - mortgage_value(tile) if self.mortgaged[tile.index] else value

    def book_total(self, owner: str) -> int:
        return self.book_totals.get(owner, 0)

    def count_pieces(self, counts: dict[str, int], tile: Tile, level: int, sign: int) -> None:
        """Add what stands on a tile at a level to some counts by building, or take it off."""
        if level:
            rung, count = self.board.pieces(tile, level)
            counts[rung.name] = counts.get(rung.name, 0) + sign * count
