"""A tournament as a server shows it: live results, and its games as rooms."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import anyio
from pydantic import BaseModel

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.records.reading import read_record
from arena.records.record import Record
from arena.tournament.hosting.background import in_background
from arena.tournament.outcomes import Outcome
from arena.tournament.running.changes import ChangeSignal
from arena.tournament.running.remote_entrants import RemoteEntrants
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.storage.folder import TournamentFolder

RELEASED_SUFFIX = "-ended"
# Results are worked out anew only after this many times as long as that last took.
REST_FACTOR = 20


class HostingInfo(BaseModel):
    """What a server keeps beside a tournament that was started in the browser."""

    format: int = 1
    id: str
    host: str
    username: str | None = None
    created: float
    name: str
    game: str
    status: str = "running"
    reason: str = ""
    games: int = 0
    games_planned: int


class GameReplayer(NamedTuple):
    """Plays a game that kept no record again from its seed. Only the command line has the bots."""

    record_of: Callable[[Outcome], Record]
    why_no_record: Callable[[Outcome], str]  # "" if it can


@dataclass(slots=True)
class HostedTournament:
    """A tournament that a server runs or shows. One that was read from disk has no runner."""

    hosting: HostingInfo
    folder: TournamentFolder
    runner: TournamentRunner | None = None
    from_command_line: bool = False
    replayer: GameReplayer | None = None
    stopping: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    _results: Json = field(default_factory=dict)
    _idle_entrants: RemoteEntrants | None = None
    _fresh_until: float = 0.0
    _working: anyio.Lock = field(default_factory=anyio.Lock)

    @property
    def ended(self) -> bool:
        return self.hosting.status == "ended"

    @property
    def remote_entrants(self) -> RemoteEntrants:
        """Its remote entrants, whose keys work and can be replaced while it is stopped too."""
        if self.runner:
            return self.runner.remote_entrants
        if self._idle_entrants is None:
            names = self.folder.plan.names_of("remote")
            self._idle_entrants = RemoteEntrants(self.folder.path, names, ChangeSignal())
            self._idle_entrants.set_has_games(lambda name: not self.ended)
        return self._idle_entrants

    def withholds(self, game: Outcome) -> bool:
        """Return whether a finished game's seed, record and notes are still kept back."""
        if self.folder.plan.is_leaderboard:
            return self.folder.is_withheld(game)
        return not self.ended

    def why_no_record(self, game: Outcome) -> str:
        """Return why a finished game cannot be shown, or nothing if it can."""
        if game.record is not None:
            return ""
        return self.replayer.why_no_record(game) if self.replayer else "This game kept no record."

    def record_of(self, game: Outcome) -> Record:
        """Read a game's record, or play it again. Call it in a thread. Raises ArenaError."""
        if game.record is not None:
            return read_record(self.folder.path / game.record)
        if self.replayer is None:
            raise ArenaError(self.why_no_record(game))
        return self.replayer.record_of(game)

    async def results(self) -> Json:
        """Return the results so far, from a cache that a running tournament renews now and then."""
        async with self._working:
            status = self.hosting.status
            stale = status == "running" and time.monotonic() > self._fresh_until
            if stale or self._results.get("status") != status:
                work = partial(self._compute_results, status, self.hosting.reason)
                self._results = await in_background(work)
        return self._results

    def room_id(self, game: Outcome) -> str:
        """Return the id of the room that shows a finished game.

        It changes once the game is released, as a second server may still hold the first as
        withheld.
        """
        return f"{self.hosting.id}-{game.match.id}{RELEASED_SUFFIX * (not self.withholds(game))}"

    def game_shown_in(self, room_id: str) -> Outcome | None:
        """Return the finished game that a room of this tournament shows: `room_id` reversed."""
        name = room_id.removeprefix(f"{self.hosting.id}-")
        game = self.folder.outcomes.get(name.removesuffix(RELEASED_SUFFIX))
        # A league that is being extended keeps its old links, and has no second server.
        too_early = name.endswith(RELEASED_SUFFIX) and not self.from_command_line
        return None if game and too_early and self.withholds(game) else game

    def running_games(self) -> list[Json]:
        """Describe the games that can be watched now, in the order in which they began."""
        if self.runner is None:
            return []
        rooms = {room.id: room for room in self.runner.context.rooms.games_of(self.hosting.id)}
        return [
            {"id": match.id, "deal": match.deal, "players": match.players, "room": id}
            | {"status": rooms[id].status, "round": rooms[id].game.round}
            for id, match in self.runner.local_games.running.items()
        ]

    def describe_remotes(self) -> list[Json]:
        """Describe each remote entrant's key, for the host."""
        entrants = self.remote_entrants
        return [
            {
                "name": name,
                "invited": entrants.is_invited(name),
                "revoked": entrants.is_revoked(name),
            }
            for name in entrants.names
        ]

    def waiting_for(self) -> list[str]:
        """Return the remote entrants that have yet to call."""
        remote_entrants = self.runner.remote_entrants if self.runner and not self.ended else None
        return (
            list(filter(remote_entrants.is_expected, remote_entrants.names))
            if remote_entrants
            else []
        )

    def _compute_results(self, status: str, reason: str) -> Json:
        # Loads scipy, which a server seldom needs.
        from arena.tournament.results.summary import summarize

        began = time.thread_time()
        found = summarize(self.folder, status, reason)
        self._fresh_until = time.monotonic() + min(60, REST_FACTOR * (time.thread_time() - began))
        return found


def game_json(game: Outcome) -> Json:
    """Describe a finished game, but not its seed: that would give away the dice of its deal."""
    return {
        "id": game.match.id,
        **game.match.model_dump(exclude={"players"}),
        "players": [
            finish.model_dump(include={"name", "seat", "rank", "net_worth", "revision"})
            for finish in game.finishes
        ],
        "winners": game.winners,
        "rounds": game.rounds,
        "ending": game.ending,
    }
