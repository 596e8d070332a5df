"""Decides when and where each game is played: bots' in workers, the others in this process."""

from collections import deque
from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import partial

import anyio

from arena.players.errors import first_error
from arena.tournament.formats.registry import find_format
from arena.tournament.formats.series import Series
from arena.tournament.outcomes import Match
from arena.tournament.plan import Setup
from arena.tournament.running.changes import ChangeSignal
from arena.tournament.running.context import RunContext
from arena.tournament.running.game_job import GameJob, GameJobs
from arena.tournament.running.local_games import LocalGames
from arena.tournament.running.one_game import play_in_worker
from arena.tournament.running.remote_entrants import RemoteEntrants
from arena.tournament.running.scoring import ScoredGame
from arena.tournament.running.set_aside import GameSetAside, SetAsideLog
from arena.tournament.storage.folder import TournamentFolder

SHOWCASE_PACE = 1.0


class TournamentRunner:
    """Plays a tournament's games, several at once, and adds each to its folder.

    A lane is a task that takes pending games and plays them one after another.
    """

    def __init__(self, setup: Setup, folder: TournamentFolder, context: RunContext) -> None:
        self.setup, self.folder, self.context = setup, folder, context
        self.plan = folder.plan
        self._changes = ChangeSignal()
        remotes = self.plan.names_of("remote")
        self.remote_entrants = RemoteEntrants(folder.path, remotes, self._changes)
        self.local_games = LocalGames(setup, folder, context, self.remote_entrants)
        self.set_aside = SetAsideLog()
        self.on_game: Callable[[], None] = lambda: None  # called after each finished game
        self.make_job: Callable[[Match], GameJob] = GameJobs(setup, folder, context).make
        self._bots = set(self.plan.names_of("bot"))
        self._revisions = setup.revision_numbers
        self._pace = setup.room_options["pace"] if context.watched else 0

    async def play_all(self) -> None:
        """Play every stage, as far as its games can be played."""
        for stage in find_format(self.plan.format).stages(self.plan, self.folder.outcomes):
            if stage.plan is not None:
                self.folder.store_plan(stage.plan)
            self.remote_entrants.set_has_games(partial(stage.needs, outcomes=self.folder.outcomes))
            await self.play(stage.matches)

    async def play(
        self, matches: Iterable[Match], enough: Callable[[], bool] = lambda: False
    ) -> None:
        """Play the matches not yet played, in about their order. Start none once `enough()`."""
        pending = [match for match in matches if match.id not in self.folder.outcomes]
        local = deque(match for match in pending if self._is_local(match))
        for_workers = deque(match for match in pending if not self._is_local(match))
        try:
            async with anyio.create_task_group() as lanes:
                if self.context.watched and for_workers:
                    lanes.start_soon(self._showcase_lane, for_workers)
                for _ in range(min(len(local), self.context.tables)):
                    lanes.start_soon(self._local_lane, local, enough)
                for _ in range(min(len(for_workers), self.context.workers.slots)):
                    lanes.start_soon(self._worker_lane, for_workers, enough)
        except ExceptionGroup as errors:
            raise first_error(errors) from None

    async def play_series(
        self, series: Series, needed: Collection[str], deals_at_once: int | None = None
    ) -> None:
        """Play until the series is settled. No game is more than `deals_at_once` ahead of it.

        It takes deals in order, so after a game is set aside later ones are of no use. It also
        stops if a remote entrant that is `needed` goes away, or its defaults would decide the test.
        """

        def enough() -> bool:
            for name in sorted(self.local_games.gone_away.intersection(needed)):
                reason = f"{name} stopped answering, so start its agent again."
                self.set_aside.add(GameSetAside(reason, name))
            return series.catch_up(self.folder.outcomes) or bool(self.set_aside.reason)

        while not enough():
            left = series.matches[len(series.games) :]
            await self.play(left[: deals_at_once and deals_at_once * series.games_a_deal], enough)

    def _is_local(self, match: Match) -> bool:
        return self._pace > 0 or not self._bots.issuperset(match.players)

    async def _worker_lane(self, pending: deque[Match], enough: Callable[[], bool]) -> None:
        while pending and not enough():
            work = partial(play_in_worker, self.make_job(pending.popleft()))
            self._changes.notify()
            await self._finish(self.context.workers.run(work))

    async def _local_lane(self, pending: deque[Match], enough: Callable[[], bool]) -> None:
        while pending and not enough():
            match = next(filter(self._can_start, pending), None)
            if match is None:
                await self._changes.until(lambda: not pending or any(map(self._can_start, pending)))
                continue
            pending.remove(match)
            self._changes.notify()
            if self.set_aside.unable.isdisjoint(match.players):
                await self._finish(self.local_games.play(self.make_job(match), self._pace))

    async def _showcase_lane(self, pending: deque[Match]) -> None:
        """Give watchers one game at a time that they can follow, without holding up the end."""

        async def hurry_at_last() -> None:
            await self._changes.until(lambda: not pending)
            await self.local_games.hurry(match)

        while pending:
            match = pending.popleft()
            async with anyio.create_task_group() as hurry:
                hurry.start_soon(hurry_at_last)
                await self._finish(self.local_games.play(self.make_job(match), SHOWCASE_PACE))
                hurry.cancel_scope.cancel()

    def _can_start(self, match: Match) -> bool:
        """Return whether a lane can take the match: to play it, or to drop it if it cannot be."""
        free = all(map(self.remote_entrants.is_available, match.players))
        return free or not self.set_aside.unable.isdisjoint(match.players)

    async def _finish(self, game: Awaitable[ScoredGame]) -> None:
        """Wait for a game, and store it or note why it was set aside."""
        try:
            outcome, record = await game
            for finish in outcome.finishes:
                finish.revision = self._revisions.get(finish.name)
            self.folder.add(outcome, record)
            self.on_game()
        except GameSetAside as trouble:
            self.set_aside.add(trouble)
        self._changes.notify()
