"""Net worth by round, and win probability by round and by move, worked out from the steps."""

import asyncio
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import anyio.to_thread

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition, Json
from arena.engine.saving import load_table
from arena.play.game import playable_rules
from arena.records.changes import apply_changes
from arena.rooms.persistence.journal import STEPS_PER_READ, Journal

MAX_ROUNDS = 2000  # with a point each. A longer game has one for every second round, and so on
WHOLE = 1000  # chances by move are in thousandths


def states_through(start: Json, steps: Iterable[Json]) -> Iterator[Json]:
    """Yield the public state at the start, and after each step."""
    return accumulate((step["changes"] for step in steps), apply_changes, initial=start)


def chances_of(definition: Definition, options: Json, states: Iterable[Json]) -> list[list[float]]:
    """Return the chances of winning by public state and seat, or [] if the rules are missing."""
    from arena.analysis.winning import chances_in  # numpy, which few rooms need

    try:
        rules = playable_rules(definition, options)
    except SetupError:
        return []
    tables = (load_table(rules, public, secrets=None) for public in states)
    rows: list[list[float]] = chances_in(tables, rescues=True).tolist()
    return rows


def in_thousandths(chances: list[float]) -> list[int]:
    """Round chances so that they add up to exactly WHOLE. One of zero stays zero."""
    parts = [int(chance * WHOLE) for chance in chances]
    most_cut_first = sorted(range(len(parts)), key=lambda at: parts[at] - chances[at] * WHOLE)
    for at in most_cut_first[: WHOLE - sum(parts)]:
        parts[at] += 1
    return parts


class MoveChances:
    """Each seat's chance of winning after every move of a room, kept for all watchers.

    They are worked out in a thread, a few at a time, while holding `long_reads`.
    """

    def __init__(
        self, definition: Definition, options: Json, start: Json, long_reads: asyncio.Lock
    ) -> None:
        self._definition, self._options = definition, options
        self._long_reads = long_reads
        self._seats = len(start["players"])
        self._public = start  # the last state that has been read
        self._known = array("H")  # by move, then by seat
        self._lock = asyncio.Lock()

    async def page(self, journal: Journal, first: int, last: int) -> list[list[int]] | None:
        """Return the chances at those versions, or None if the game's rules are not installed.

        A call works out no more than a page's worth, so one that asks far ahead gets fewer rows.
        """
        async with self._lock:
            reach = min(last, self._public["version"] + last - first + 1)
            while not self._known or self._public["version"] < reach:
                async with self._long_reads:
                    steps = await journal.steps(self._public["version"], STEPS_PER_READ)
                    await anyio.to_thread.run_sync(self._add, steps)
                if not self._known:
                    return None
                if not steps:  # the game has just begun, or the room has been deleted
                    break
        seats = self._seats
        rows = self._known[first * seats : (last + 1) * seats]
        return [rows[at : at + seats].tolist() for at in range(0, len(rows), seats)]

    def _add(self, steps: list[Json]) -> None:
        states = list(states_through(self._public, steps))[1 if self._known else 0 :]
        if states and (rows := chances_of(self._definition, self._options, states)):
            self._known.extend(part for row in rows for part in in_thousandths(row))
            self._public = states[-1]


class _Progress(NamedTuple):
    """How far a chart has read, the public state there, and the points up to it."""

    version: int
    public: Json
    points: list[Json]


class Chart:
    """A room's chart points. It remembers its place, so each step is read once for all watchers.

    Points are worked out in a thread, a few at a time, while holding `long_reads`. They do not
    come from `by_move`, which only a replay needs: it values every move, and this one a round.
    """

    def __init__(
        self, definition: Definition, options: Json, start: Json, long_reads: asyncio.Lock
    ) -> None:
        self._definition, self._options = definition, options
        self._long_reads = long_reads
        self._progress = _Progress(0, start, [])
        self._newest: Json = {}  # the point for the last step that was read
        self._lock = asyncio.Lock()
        self.by_move = MoveChances(definition, options, start, long_reads)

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
        first, *later = known or [self._point(read, public)]
        points = [first, *(point for point in later if (point["round"] - 1) % stride == 0)]
        for step in steps:
            read = step["version"]
            before, public = public["round"], apply_changes(public, step["changes"])
            if public["round"] != before and (public["round"] - 1) % stride == 0:
                points.append(self._point(read, public))
        return _Progress(read, public, points)

    def _point(self, version: int, public: Json) -> Json:
        players = public["players"]
        [chances] = chances_of(self._definition, self._options, [public]) or [[]]
        return {
            "version": version,
            "round": public["round"],
            "net_worth": {player["id"]: player["net_worth"] for player in players},
            "win": {p["id"]: round(chance, 4) for p, chance in zip(players, chances, strict=False)},
        }
