"""Net worth and win probability by round, worked out from the steps when somebody asks."""

import asyncio
from typing import NamedTuple

import anyio.to_thread

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition, Json
from arena.engine.saving import load_table
from arena.play.game import Game, playable_rules
from arena.records.changes import apply_changes
from arena.rooms.persistence.journal import STEPS_PER_READ, Journal

MAX_ROUNDS = 2000  # with a point each. A longer game has one for every second round, and so on


class _Progress(NamedTuple):
    """How far a chart has read, the public state there, and the points up to it."""

    version: int
    public: Json
    points: list[Json]


class Chart:
    """A room's chart points. It remembers its place, so each step is read once for all watchers.

    Points are worked out in a thread, a few at a time, while holding `long_reads`.
    """

    def __init__(
        self, definition: Definition, options: Json, start: Json, long_reads: asyncio.Lock
    ) -> None:
        self._definition, self._options = definition, options
        self._long_reads = long_reads
        self._progress = _Progress(0, start, [])
        self._newest: Json = {}  # the point for the last step that was read
        self._lock = asyncio.Lock()

    async def points(self, journal: Journal, through: int, rounds: int) -> list[Json]:
        """Return a point for the start of each round, and one for the version `through`."""
        stride = 1 << ((rounds - 1) // MAX_ROUNDS).bit_length()
        async with self._lock:
            while (read := self._progress.version) < through or not self._progress.points:
                async with self._long_reads:
                    steps = await journal.steps(read, STEPS_PER_READ)
                    self._progress = await anyio.to_thread.run_sync(self._advanced, steps, stride)
                if not steps:  # the game has just begun, or the room has been deleted
                    break
            read, public, points = self._progress
            if points[-1]["version"] == read:
                return points
            if self._newest.get("version") != read:
                async with self._long_reads:
                    self._newest = await anyio.to_thread.run_sync(self._point, read, public)
            return [*points, self._newest]

    def _advanced(self, steps: list[Json], stride: int) -> _Progress:
        read, public, known = self._progress
        points = [p for p in known or [self._point(read, public)] if (p["round"] - 1) % stride == 0]
        for step in steps:
            read = step["version"]
            before, public = public["round"], apply_changes(public, step["changes"])
            if public["round"] != before and (public["round"] - 1) % stride == 0:
                points.append(self._point(read, public))
        return _Progress(read, public, points)

    def _point(self, version: int, public: Json) -> Json:
        return {
            "version": version,
            "round": public["round"],
            "net_worth": {player["id"]: player["net_worth"] for player in public["players"]},
            "win": {seat: round(chance, 4) for seat, chance in self._chances(public).items()},
        }

    def _chances(self, public: Json) -> dict[str, float]:
        from arena.analysis.winning import win_probabilities  # numpy, which few rooms need

        try:
            rules = playable_rules(self._definition, self._options)
        except SetupError:
            return {}
        return win_probabilities(Game.at(load_table(rules, public, secrets=None)))
