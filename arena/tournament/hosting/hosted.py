"""A tournament as a server shows it: live results, and its games as rooms."""

import time
from dataclasses import dataclass, field
from functools import partial

import anyio
from pydantic import BaseModel

from arena.engine.model.definition import Json
from arena.tournament.hosting.background import in_background
from arena.tournament.outcomes import Outcome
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


@dataclass(slots=True)
class HostedTournament:
    """A tournament that a server runs or shows. One that was read from disk has no runner."""

    hosting: HostingInfo
    folder: TournamentFolder
    runner: TournamentRunner | None = None
    from_command_line: bool = False
    stopping: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    _results: Json = field(default_factory=dict)
    _fresh_until: float = 0.0
    _working: anyio.Lock = field(default_factory=anyio.Lock)

    @property
    def ended(self) -> bool:
        return self.hosting.status == "ended"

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

        It changes when the tournament ends, as a second server may still hold the first as
        withheld.
        """
        return f"{self.hosting.id}-{game.match.id}{RELEASED_SUFFIX * self.ended}"

    def game_shown_in(self, room_id: str) -> Outcome | None:
        """Return the finished game that a room of this tournament shows: `room_id` reversed."""
        game = room_id.removeprefix(f"{self.hosting.id}-")
        if game.endswith(RELEASED_SUFFIX) and not self.ended:
            return None
        return self.folder.outcomes.get(game.removesuffix(RELEASED_SUFFIX))

    def running_games(self) -> list[Json]:
        running = self.runner.local_games.running if self.runner else {}
        return [
            {"id": match.id, "deal": match.deal, "players": match.players, "room": room}
            for room, match in running.items()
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
