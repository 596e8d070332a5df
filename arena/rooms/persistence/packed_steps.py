"""`PackedSteps`, which keeps a game's steps in memory in a small part of their usual size."""

import zlib
from collections.abc import Iterable

import orjson

from arena.engine.model.definition import Json
from arena.records.steps import encode

STEPS_PER_PACK = 50


class PackedSteps:
    """A list of steps that only grows. All but the last few are held as compressed JSON."""

    def __init__(self, steps: Iterable[Json] = ()) -> None:
        self._packs: list[bytes] = []
        self._last: list[Json] = []
        self.extend(steps)

    def __len__(self) -> int:
        return len(self._packs) * STEPS_PER_PACK + len(self._last)

    def extend(self, steps: Iterable[Json]) -> None:
        for step in steps:
            self._last.append(step)
            if len(self._last) == STEPS_PER_PACK:
                self._packs.append(zlib.compress(encode(self._last), 1))
                self._last = []

    def read(self, after: int, count: int) -> list[Json]:
        """Return up to `count` steps that follow the first `after`."""
        first, skipped = divmod(after, STEPS_PER_PACK)
        last = (after + count - 1) // STEPS_PER_PACK
        found: list[Json] = []
        for pack in self._packs[first : last + 1]:
            found += orjson.loads(zlib.decompress(pack))
        if first <= len(self._packs) <= last:
            found += self._last
        return found[skipped : skipped + count]
