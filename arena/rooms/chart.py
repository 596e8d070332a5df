"""Net worth and win probability by round, worked out from the steps when somebody asks."""

import asyncio

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition, Json
from arena.engine.saving import load_table
from arena.play.game import Game, playable_rules
from arena.records.changes import apply_changes
from arena.rooms.persistence.journal import Journal

PAGE = 100  # steps between chances for other tasks to run


class Chart:
    """A room's chart points. It remembers its place, so each step is read once for all watchers."""

    def __init__(self, definition: Definition, options: Json, start: Json) -> None:
        self._definition, self._options = definition, options
        self._public = start
        self._read = 0
        self._points = [self._point()]
        self._lock = asyncio.Lock()

    async def points(self, journal: Journal, through: int) -> list[Json]:
        """Return a point for the start of each round, and one for the version `through`."""
        async with self._lock:
            while self._read < through:
                for step in await journal.steps(self._read, PAGE):
                    self._read = step["version"]
                    self._public = apply_changes(self._public, step["changes"])
                    if self._public["round"] != self._points[-1]["round"]:
                        self._points.append(self._point())
                await asyncio.sleep(0)
            is_current = self._points[-1]["version"] == self._read
            return self._points + ([] if is_current else [self._point()])

    def _point(self) -> Json:
        public = self._public
        return {
            "version": self._read,
            "round": public["round"],
            "net_worth": {player["id"]: player["net_worth"] for player in public["players"]},
            "win": {seat: round(chance, 4) for seat, chance in self._chances().items()},
        }

    def _chances(self) -> dict[str, float]:
        from arena.analysis.winning import win_probabilities  # numpy, which few rooms need

        try:
            rules = playable_rules(self._definition, self._options)
        except SetupError:
            return {}
        return win_probabilities(Game.at(load_table(rules, self._public, secrets=None)))
