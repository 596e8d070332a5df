"""Fits a tournament's luck as its results do, with the games on disk rather than in memory."""

import pickle
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from tempfile import TemporaryFile
from typing import Any, NamedTuple, cast

from arena.analysis.adjustment import LuckTerms
from arena.tournament.outcomes import DealId, Outcome, luck_by_game, whole_deals


class _Seat(NamedTuple):
    name: str
    win: float
    luck: float | None
    luck_terms: LuckTerms | None


class _GameOnDisk:
    """Stands in for an outcome, for its match and for its seats, which it reads when asked."""

    __slots__ = ("_read", "deal_id", "id", "players", "rotation")

    def __init__(
        self,
        offset: int,
        deal_id: DealId,
        rotation: int,
        players: tuple[str, ...],
        read: Callable[[int], list[_Seat]],
    ) -> None:
        self.id, self.deal_id, self.rotation, self.players = offset, deal_id, rotation, players
        self._read = read

    @property
    def match(self) -> "_GameOnDisk":
        return self

    finishes = match

    def __len__(self) -> int:
        return len(self.players)

    def __getitem__(self, index: int) -> _Seat:
        return self._read(self.id)[index]

    def __iter__(self) -> Iterator[_Seat]:
        return iter(self._read(self.id))


def fitted_lucks(games: Iterable[Outcome]) -> Iterator[float]:
    """Return the luck of each seat of each game in turn. It is 0 where none was measured."""
    with TemporaryFile() as file:

        @lru_cache(maxsize=1)
        def read(offset: int) -> list[_Seat]:
            file.seek(offset)
            return cast(list[_Seat], pickle.load(file))

        shared: Callable[[Any], Any] = cache(lambda value: value)  # one copy of equal tuples
        stand_ins = []
        for game in games:
            match = game.match
            deal_id, players = shared(match.deal_id), shared(match.players)
            stand_ins.append(_GameOnDisk(file.tell(), deal_id, match.rotation, players, read))
            pickle.dump([_Seat(s.name, s.win, s.luck, s.luck_terms) for s in game.finishes], file)
        fitted: dict[Any, list[float]] = luck_by_game(whole_deals(cast(list[Outcome], stand_ins)))
        lucks = array("d")
        for each in stand_ins:
            lucks.extend(fitted.get(each.id) or [seat.luck or 0 for seat in each])
    return iter(lucks)
