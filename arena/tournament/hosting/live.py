"""The tournaments that a server is playing or showing: it launches, resumes and halts them."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from functools import partial

from arena.engine.errors import ArenaError
from arena.files.durable import WriteError
from arena.players.roster import Roster
from arena.rooms.registry import Rooms
from arena.tournament.config.browser_request import server_setup
from arena.tournament.hosting.background import in_background
from arena.tournament.hosting.hosted import HostedTournament, HostingInfo
from arena.tournament.hosting.stored import CANNOT_WRITE, StoredTournaments
from arena.tournament.plan import Setup
from arena.tournament.running.context import RunContext
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.running.workers import Workers
from arena.tournament.storage.folder import TournamentFolder, is_locked, open_folder

log = logging.getLogger(__name__)

BROKE_OFF = "It broke off. The server's log says why."
WAITING_FOR_SPACE = f"{CANNOT_WRITE} The tournament goes on by itself when there is space."


class LiveTournaments:
    """The tournaments of which memory knows more than disk, and the tasks that play them."""

    def __init__(
        self,
        rooms: Rooms,
        roster: Roster,
        stored: StoredTournaments,
        workers: Workers,
        keeps_transcripts: bool,
    ) -> None:
        self._rooms, self._roster, self._stored = rooms, roster, stored
        self._workers, self._keeps_transcripts = workers, keeps_transcripts
        self.by_id: dict[str, HostedTournament] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def playing(self) -> list[str]:
        """Return the ids of those that this server plays."""
        return list(self._tasks)

    def waiting_for_space(self) -> list[str]:
        """Return the ids of those that a full disk has set aside."""
        return [key for key, each in self.by_id.items() if each.hosting.reason == WAITING_FOR_SPACE]

    async def launch(self, hosting: HostingInfo, setup: Setup) -> HostedTournament:
        """Open a tournament's folder, and play it in a task of its own."""
        with ExitStack() as stack:
            opening = open_folder(self._stored.path_of(hosting.id), setup)
            folder = await in_background(lambda: stack.enter_context(opening))
            context = RunContext(
                self._workers,
                self._rooms,
                1,
                hosting.id,
                hosting.host,
                watched=True,
                compress=True,
                transcripts=self._keeps_transcripts,
            )
            runner = TournamentRunner(setup, folder, context)
            hosted = HostedTournament(hosting, folder, runner)
            self._stored.save(hosted, "running")
            self.by_id[hosting.id] = hosted
            self._stored.forget(hosting.id)
            playing = self._play(hosted, runner, stack.pop_all())
            self._tasks[hosting.id] = asyncio.create_task(playing)
        return hosted

    async def resume(self, hosting: HostingInfo) -> None:
        """Launch a stored tournament again, with the players that the server offers now."""

        def read() -> Setup:
            plan = TournamentFolder.read(self._stored.path_of(hosting.id)).plan
            return server_setup(plan, self._roster, hosting.username)

        await self.launch(hosting, await in_background(read))

    async def resume_or_hold(self, hosting: HostingInfo) -> None:
        """Resume a tournament whose file says "running", or else show it as set aside.

        Its file is left as it is, so that the next start tries again.
        """
        try:
            await self.resume(hosting)
        except ArenaError as error:
            log.warning("The tournament %r is not resumed: %s", hosting.name, error)
            reason = WAITING_FOR_SPACE if isinstance(error, WriteError) else BROKE_OFF
            with suppress(ArenaError, OSError):
                if not is_locked(self._stored.path_of(hosting.id)):  # by another server
                    self.by_id[hosting.id] = await self._stored.load(hosting.id)
                    self.record_end(self.by_id[hosting.id], "set_aside", reason)
                    return
            self.by_id.pop(hosting.id, None)

    async def halt(self, key: str) -> None:
        """Stop playing a tournament, and leave its file as it is."""
        if task := self._tasks.get(key):
            self.by_id[key].stopping.cancel()
            await asyncio.wait([task])
        self.by_id.pop(key, None)

    def record_end(self, hosted: HostedTournament, status: str, reason: str) -> None:
        """Note how a run came out. Once it has ended, its games hold nothing back."""
        hosted.hosting.status, hosted.hosting.reason = status, reason
        if hosted.ended:
            for room in self._rooms.games_of(hosted.hosting.id):
                room.state.metadata.withheld = False

    async def _play(
        self, hosted: HostedTournament, runner: TournamentRunner, lock: ExitStack
    ) -> None:
        hosting = hosted.hosting
        try:
            with lock, hosted.stopping:
                reason = await _play_to_the_end(runner)
                status = "set_aside" if reason else "ended"
                self._stored.save(hosted, status, reason)
                self.record_end(hosted, status, reason)
        except WriteError as error:
            log.error("The tournament %r waits until it can write: %s", hosting.name, error)
            self.record_end(hosted, "set_aside", WAITING_FOR_SPACE)
        finally:
            runner.remote_entrants.set_has_games(lambda name: not hosted.ended)
            runner.remote_entrants.release_calls()
            del self._tasks[hosting.id]
            if hosting.reason != WAITING_FOR_SPACE:  # which its file could not be made to say
                del self.by_id[hosting.id]


async def _play_to_the_end(runner: TournamentRunner) -> str:
    """Play and export a tournament, and return why it is set aside, if it is. Raises WriteError."""
    try:
        await runner.play_all()
        if runner.set_aside.reason:
            log.warning("%r is set aside: %s", runner.plan.name, runner.set_aside.reason)
        await in_background(partial(_export, runner))
    except WriteError:
        raise
    except Exception:
        log.exception("The tournament %r broke off.", runner.plan.name)
        return BROKE_OFF
    return runner.set_aside.public_reason


def _export(runner: TournamentRunner) -> None:
    from arena.tournament.results.exports import export  # Loads scipy, which a server seldom needs.

    export(runner.folder, runner.set_aside.public_reason)
