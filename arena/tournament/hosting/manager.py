"""What hosts can do with a server's tournaments, and the limits on it."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

import anyio
import anyio.to_thread

from arena.accounts.caller import Caller
from arena.accounts.tokens import new_token
from arena.engine.errors import ActionError, did_you_mean, not_allowed, quoted
from arena.engine.model.definition import Json
from arena.files.durable import WriteError
from arena.players.roster import Roster
from arena.rooms.registry import Rooms
from arena.rooms.state.closures import DELETED
from arena.tournament.config.browser_request import read_request
from arena.tournament.formats.registry import find_format
from arena.tournament.hosting.background import in_background
from arena.tournament.hosting.entrant_keys import EntrantKeys
from arena.tournament.hosting.finished_games import finished_game
from arena.tournament.hosting.hosted import GameReplayer, HostedTournament, HostingInfo
from arena.tournament.hosting.live import LiveTournaments
from arena.tournament.hosting.stored import StoredTournaments, hiding_paths
from arena.tournament.plan import Setup
from arena.tournament.running.runner import TournamentRunner
from arena.tournament.running.workers import ProcessWorkers
from arena.tournament.storage.folder import is_locked

MAX_RUNNING = 4
MAX_KEPT_PER_ACCOUNT = 20
RETRY_SECONDS = 3.0  # between looks for space on a full disk


class TournamentManager:
    """Starts, stops, resumes and deletes a server's tournaments, within its limits."""

    def __init__(
        self, rooms: Rooms, roster: Roster, root: Path, keeps_transcripts: bool = True
    ) -> None:
        self._rooms, self._roster = rooms, roster
        self._stored = StoredTournaments(root)
        workers = ProcessWorkers(1, low_priority=True)  # for all their bots, so rooms come first
        self._live = LiveTournaments(rooms, roster, self._stored, workers, keeps_transcripts)
        self._starting = anyio.Lock()
        self._keys = EntrantKeys(self.get)
        rooms.finders.append(partial(finished_game, rooms, self.get))
        rooms.entrant_hooks.append(self._keys.join)

    @asynccontextmanager
    async def open(self) -> AsyncIterator["TournamentManager"]:
        """Resume whatever was running when the server last stopped, and halt all on leaving."""
        for hosting in self._stored.list_all():
            self._keys.read(hosting.id, self._stored.path_of(hosting.id))
            if hosting.status == "running":
                await self._live.resume_or_hold(hosting)
        retrying = asyncio.create_task(self._resume_when_there_is_space())
        try:
            yield self
        finally:
            with anyio.CancelScope(shield=True):
                async with self._starting:
                    retrying.cancel()
                for key in self._live.playing():
                    await self._live.halt(key)

    async def start(self, caller: Caller, body: Json) -> HostedTournament:
        """Start the tournament that a request's body asks for."""
        setup = await in_background(partial(read_request, body, self._roster, caller.username))
        async with self._starting:
            if len(await self.list_for(caller)) >= MAX_KEPT_PER_ACCOUNT:
                raise not_allowed(f"You have {MAX_KEPT_PER_ACCOUNT} tournaments. Delete one first.")
            hosting = _hosting(new_token(), caller, setup)
            with hiding_paths():
                await self._check_capacity(hosting)
                try:
                    return await self._live.launch(hosting, setup)
                except WriteError:
                    await self._stored.delete(hosting.id)
                    raise

    @contextmanager
    def show_run(
        self, runner: TournamentRunner, replayer: GameReplayer | None = None
    ) -> Iterator[HostedTournament]:
        """Serve a tournament that the command line runs."""
        hosting = _hosting(runner.context.id, Caller(runner.context.host), runner.setup)
        self._live.by_id[hosting.id] = HostedTournament(
            hosting, runner.folder, runner, from_command_line=True, replayer=replayer
        )
        try:
            yield self._live.by_id[hosting.id]
        finally:
            del self._live.by_id[hosting.id]

    def record_end(self, hosted: HostedTournament, status: str, reason: str) -> None:
        """Note how a run came out. Once it has ended, its games hold nothing back."""
        self._live.record_end(hosted, status, reason)

    async def list_for(self, caller: Caller) -> list[HostingInfo]:
        """Return the caller's tournaments, newest first."""
        found = {each.id: each for each in await in_background(self._stored.list_all)}
        for key, hosted in self._live.by_id.items():
            found[key] = hosted.hosting.model_copy(update={"games": len(hosted.folder.outcomes)})
        own = [hosting for hosting in found.values() if hosting.host == caller.account]
        return sorted(own, key=lambda hosting: -hosting.created)

    async def get(self, key: str) -> HostedTournament:
        """Return a live or stored tournament by its id, or raise ActionError."""
        return self._live.by_id.get(key) or await self._stored.load(key)

    async def hosted_by(self, caller: Caller, key: str) -> HostedTournament:
        """Return a tournament, or raise ActionError unless the caller is its host."""
        hosted = await self.get(key)
        if hosted.hosting.host != caller.account:
            raise ActionError("forbidden", "Only the tournament's host can do that.")
        return hosted

    async def stop(self, caller: Caller, key: str) -> None:
        async with self._starting:
            hosted = await self._controlled(caller, key)
            if hosted.hosting.status == "running" or key in self._live.by_id:
                with hiding_paths():
                    self._stored.save(hosted, "stopped")
                await self._live.halt(key)

    async def resume(self, caller: Caller, key: str) -> None:
        async with self._starting:
            hosted = await self._controlled(caller, key)
            if key not in self._live.playing() and not hosted.ended:
                with hiding_paths():
                    await self._check_capacity(hosted.hosting)
                    await self._live.resume(hosted.hosting)
                    self._keys.read(key, hosted.folder.path)  # another server may have given some
                    hosted.remote_entrants.release_calls()  # they ask again, and get a game

    async def invite(self, caller: Caller, key: str, name: str) -> tuple[HostedTournament, str]:
        """Give a remote entrant a key in place of any that it had, and return that."""
        async with self._starting:
            hosted = await self._with_remote(caller, key, name)
            with hiding_paths():
                entrant_key = hosted.remote_entrants.invite(name)
            self._keys.read(key, hosted.folder.path)
        return hosted, entrant_key

    async def revoke(self, caller: Caller, key: str, name: str) -> None:
        async with self._starting:
            hosted = await self._with_remote(caller, key, name)
            with hiding_paths():
                await hosted.remote_entrants.revoke(name)

    async def _with_remote(self, caller: Caller, key: str, name: str) -> HostedTournament:
        hosted = await self.hosted_by(caller, key)
        if name not in (remotes := hosted.folder.plan.names_of("remote")):
            hint = did_you_mean(name, remotes)
            raise ActionError("not_found", f"There is no remote entrant {quoted(name)}. {hint}")
        self._check_not_elsewhere(hosted)
        return hosted

    async def delete(self, caller: Caller, key: str) -> None:
        """Delete a tournament. That writes nothing, so it can make space on a full disk."""
        async with self._starting:
            await self._controlled(caller, key)
            await self._live.halt(key)
            await self._erase(key)

    async def delete_ended_before(self, cutoff: float) -> None:
        for key in await in_background(partial(self._stored.ended_before, cutoff)):
            await self._erase(key)

    async def _erase(self, key: str) -> None:
        await self._stored.delete(key)
        self._keys.forget(key)
        for room in self._rooms.games_of(key):
            room.close(DELETED)

    async def _controlled(self, caller: Caller, key: str) -> HostedTournament:
        hosted = await self.hosted_by(caller, key)
        if hosted.from_command_line:
            raise not_allowed("This tournament runs from the command line. Ctrl-C there stops it.")
        self._check_not_elsewhere(hosted)
        return hosted

    def _check_not_elsewhere(self, hosted: HostedTournament) -> None:
        elsewhere = hosted.hosting.status == "running" and hosted.hosting.id not in self._live.by_id
        if elsewhere and is_locked(hosted.folder.path):
            raise not_allowed("Another server is playing this tournament. Stop it there.")

    async def _check_capacity(self, hosting: HostingInfo) -> None:
        await anyio.to_thread.run_sync(self._stored.check_space)
        others = {*self._live.playing(), *self._live.waiting_for_space()} - {hosting.id}
        if any(self._live.by_id[key].hosting.host == hosting.host for key in others):
            raise not_allowed("One of your tournaments is running. Let it end, or stop it.")
        if len(others) >= MAX_RUNNING:
            raise ActionError("busy", f"{MAX_RUNNING} tournaments are running. Try again later.")

    async def _resume_when_there_is_space(self) -> None:
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            async with self._starting:
                for key in self._live.waiting_for_space():
                    with suppress(WriteError):
                        await anyio.to_thread.run_sync(self._stored.check_space)
                        await self._live.resume_or_hold(self._live.by_id[key].hosting)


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
