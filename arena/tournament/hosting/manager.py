"""The tournaments of one server. Their bots share one worker process of the lowest priority."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import anyio
import anyio.to_thread

from arena.accounts.caller import Caller
from arena.accounts.tokens import new_token
from arena.engine.errors import ActionError, ArenaError, not_allowed
from arena.engine.model.definition import Json
from arena.players.roster import Roster
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.tournament.config.browser_request import read_request, server_setup
from arena.tournament.formats.registry import find_format
from arena.tournament.hosting.hosted import (
    HostedTournament,
    HostingInfo,
)
from arena.tournament.hosting.stored import StoredTournaments
from arena.tournament.plan import Setup
from arena.tournament.running.context import RunContext
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.running.workers import ProcessWorkers
from arena.tournament.storage.folder import TournamentFolder, is_locked, open_folder

log = logging.getLogger(__name__)

MAX_RUNNING = 4
MAX_KEPT_PER_ACCOUNT = 20


class TournamentManager:
    """Starts, stops, resumes and deletes a server's tournaments, within its limits."""

    def __init__(self, rooms: Rooms, roster: Roster, root: Path) -> None:
        self._rooms, self._roster = rooms, roster
        self._stored = StoredTournaments(root)
        self._workers = ProcessWorkers(1, low_priority=True)
        self._live: dict[str, HostedTournament] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._starting = anyio.Lock()
        rooms.finders.append(self._finished_game)

    @asynccontextmanager
    async def open(self) -> AsyncIterator["TournamentManager"]:
        """Resume whatever was running when the server last stopped, and halt all on leaving."""
        for hosting in self._stored.list_all():
            if hosting.status == "running":
                try:
                    self._resume(hosting)
                except ArenaError as error:
                    log.warning("The tournament %r is not resumed: %s", hosting.name, error)
        try:
            yield self
        finally:
            with anyio.CancelScope(shield=True):
                for key in list(self._tasks):
                    await self._halt(key)

    async def start(self, caller: Caller, body: Json) -> HostedTournament:
        """Start the tournament that a request's body asks for."""
        setup = read_request(body, self._roster, caller.username)
        async with self._starting:
            if len(await self.list_for(caller)) >= MAX_KEPT_PER_ACCOUNT:
                raise not_allowed(f"You have {MAX_KEPT_PER_ACCOUNT} tournaments. Delete one first.")
            self._check_capacity(caller)
            return self._launch(_hosting(new_token(), caller, setup), setup)

    @contextmanager
    def show_run(self, runner: TournamentRunner) -> Iterator[HostedTournament]:
        """Serve a tournament that the command line runs."""
        hosting = _hosting(runner.context.id, Caller(runner.context.host), runner.setup)
        self._live[hosting.id] = HostedTournament(
            hosting, runner.folder, runner, from_command_line=True
        )
        try:
            yield self._live[hosting.id]
        finally:
            del self._live[hosting.id]

    def record_end(self, hosted: HostedTournament, status: str, reason: str) -> None:
        """Note how a run came out. Once it has ended, its games hold nothing back."""
        hosted.hosting.status, hosted.hosting.reason = status, reason
        if hosted.ended:
            self._rooms.release(f"{hosted.hosting.id}-")

    async def list_for(self, caller: Caller) -> list[HostingInfo]:
        """Return the caller's tournaments, newest first."""
        found = {each.id: each for each in await anyio.to_thread.run_sync(self._stored.list_all)}
        for key, hosted in self._live.items():
            found[key] = hosted.hosting.model_copy(update={"games": len(hosted.folder.outcomes)})
        own = [hosting for hosting in found.values() if hosting.host == caller.account]
        return sorted(own, key=lambda hosting: -hosting.created)

    async def get(self, key: str) -> HostedTournament:
        """Return a live or stored tournament by its id, or raise ActionError."""
        return self._live.get(key) or await self._stored.load(key)

    async def hosted_by(self, caller: Caller, key: str) -> HostedTournament:
        """Return a tournament, or raise ActionError unless the caller is its host."""
        hosted = await self.get(key)
        if hosted.hosting.host != caller.account:
            raise ActionError("forbidden", "Only the tournament's host can do that.")
        return hosted

    async def stop(self, caller: Caller, key: str) -> None:
        hosted = await self._controlled(caller, key)
        if hosted.hosting.status == "running":
            if key not in self._live and is_locked(hosted.folder.path):
                raise not_allowed("Another server is playing this tournament. Stop it there.")
            hosted.hosting.status = "stopped"
            await self._halt(key)
            self._stored.save(hosted)

    async def resume(self, caller: Caller, key: str) -> None:
        async with self._starting:
            hosted = await self._controlled(caller, key)
            if key not in self._live and not hosted.ended:
                self._check_capacity(caller)
                self._resume(hosted.hosting)

    async def delete(self, caller: Caller, key: str) -> None:
        async with self._starting:
            await self.stop(caller, key)
            await self._stored.delete(key)

    async def _controlled(self, caller: Caller, key: str) -> HostedTournament:
        hosted = await self.hosted_by(caller, key)
        if hosted.from_command_line:
            raise not_allowed("This tournament runs from the command line. Ctrl-C there stops it.")
        return hosted

    def _check_capacity(self, caller: Caller) -> None:
        if any(self._live[key].hosting.host == caller.account for key in self._tasks):
            raise not_allowed("One of your tournaments is running. Let it end, or stop it.")
        if len(self._tasks) >= MAX_RUNNING:
            raise ActionError("busy", f"{MAX_RUNNING} tournaments are running. Try again later.")

    def _resume(self, hosting: HostingInfo) -> None:
        plan = TournamentFolder.read(self._stored.path_of(hosting.id)).plan
        self._launch(hosting, server_setup(plan, self._roster, hosting.username))

    def _launch(self, hosting: HostingInfo, setup: Setup) -> HostedTournament:
        with ExitStack() as stack:
            folder = stack.enter_context(open_folder(self._stored.path_of(hosting.id), setup))
            context = RunContext(
                self._workers, self._rooms, 1, hosting.id, hosting.host, watched=True, compress=True
            )
            hosting.status, hosting.reason = "running", ""
            runner = TournamentRunner(setup, folder, context)
            hosted = HostedTournament(hosting, folder, runner)
            self._stored.save(hosted)
            self._live[hosting.id] = hosted
            self._stored.forget(hosting.id)
            playing = self._play(hosted, runner, stack.pop_all())
            self._tasks[hosting.id] = asyncio.create_task(playing)
        return hosted

    async def _play(
        self, hosted: HostedTournament, runner: TournamentRunner, lock: ExitStack
    ) -> None:
        hosting = hosted.hosting
        try:
            with lock, hosted.stopping:
                try:
                    await runner.play_all()
                    if runner.set_aside.reason:
                        log.warning("%r is set aside: %s", hosting.name, runner.set_aside.reason)
                    await anyio.to_thread.run_sync(_export, runner)
                    reason = runner.set_aside.public_reason
                except Exception:
                    log.exception("The tournament %r broke off.", hosting.name)
                    reason = "It broke off. The server's log says why."
                self.record_end(hosted, "set_aside" if reason else "ended", reason)
                with suppress(ArenaError):  # a full disk: it then resumes at the next start
                    self._stored.save(hosted)
        finally:
            del self._live[hosting.id], self._tasks[hosting.id]

    async def _halt(self, key: str) -> None:
        if task := self._tasks.get(key):
            self._live[key].stopping.cancel()
            await asyncio.wait([task])

    async def _finished_game(self, room_id: str) -> Room | None:
        """Open a finished game's record as a room, if the id names one."""
        try:
            hosted = await self.get(room_id.partition("-")[0])
        except ActionError:
            return None
        outcome = hosted.game_shown_in(room_id)
        if outcome is None or outcome.record is None:
            return None
        room = await self._rooms.show_record_file(hosted.folder.path / outcome.record, room_id)
        room.state.metadata.withheld = not hosted.ended
        return room


def _hosting(key: str, caller: Caller, setup: Setup) -> HostingInfo:
    assert caller.account is not None
    plan = setup.plan
    return HostingInfo(
        id=key,
        host=caller.account,
        username=caller.username,
        created=time.time(),
        name=plan.name,
        game=plan.game,
        games_planned=find_format(plan.format).games_planned(plan),
    )


def _export(runner: TournamentRunner) -> None:
    from arena.tournament.results.exports import export  # Loads scipy, which a server seldom needs.

    export(runner.folder, runner.set_aside.public_reason)
