"""Plays scheduled games: bots' in workers, and those with a model, a remote or watchers here."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import anyio

from arena.accounts.caller import Caller
from arena.accounts.tokens import new_agent_key
from arena.players.protocol import MALFORMED, first_error
from arena.players.usage import SeatUsage
from arena.rooms.api import host
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.tournament.formats.dealing import seed_of
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import Match
from arena.tournament.plan import Setup, game_digest
from arena.tournament.running.budget import Budget
from arena.tournament.running.one_game import GameSetAside, play_in_worker, play_table
from arena.tournament.running.remote_entrants import REVOKED, RemoteEntrants, RemoteSeat, until
from arena.tournament.running.scoring import GameJob, score
from arena.tournament.running.workers import Workers
from arena.tournament.storage.folder import Folder

SHOWCASE_PACE = 1.0
HURRIED_PACE = 0.01  # not 0, so that a server's other rooms still get their turn
ILLEGAL = ("not_your_turn", "not_allowed", "insufficient_funds")


@dataclass(frozen=True, slots=True)
class RunContext:
    """Where and how a tournament's games are played, which is no part of its plan."""

    workers: Workers
    rooms: Rooms
    tables: int  # how many games at once in this process
    id: str = "table"  # a game's room is "ID-GAME"
    host: str | None = None  # the account with the host's controls
    watched: bool = False
    compress: bool = False  # keep every record, and keep it small


class TournamentRunner:
    """Plays a tournament's games, several at once, and adds each to its folder."""

    def __init__(self, setup: Setup, folder: Folder, context: RunContext) -> None:
        self.setup, self.folder, self.context = setup, folder, context
        self.plan = folder.plan
        self.remote_entrants = RemoteEntrants(folder.path, self.plan.names_of("remote"))
        cap = self.plan.budget_usd
        self._budget = None if cap is None else Budget(folder.ledger, cap, folder.spent_usd)
        self.running: dict[str, Match] = {}  # in this process, by room
        self.troubles: list[str] = []
        self.on_game: Callable[[], None] = lambda: None
        self._entrants = {entrant.name: entrant for entrant in self.plan.entrants}
        self._options, self._room_options = setup.game_options, setup.room_options
        self._digest = game_digest(setup.definition)
        self._unable: set[str] = set()

    @property
    def reason(self) -> str:
        """Why games were set aside, if any were."""
        return " ".join(list(dict.fromkeys(self.troubles))[:3])

    @property
    def public_reason(self) -> str:
        """The same for strangers: without a provider's address or an operator's path."""
        if self._unable:
            names = " and ".join(sorted(self._unable))
            return (
                f"{names} cannot play now: the budget is spent, or the provider is not answering."
            )
        return "A game broke off." if self.troubles else ""

    async def play_all(self) -> None:
        """Play every stage, as far as its games can be played."""
        for stage in find_format(self.plan.format).stages(self.plan, self.folder.outcomes):
            self.remote_entrants.has_games = partial(stage.needs, outcomes=self.folder.outcomes)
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

    def _is_local(self, match: Match) -> bool:
        paced = self.context.watched and self._room_options["pace"] > 0
        return paced or any(self._entrants[name].kind != "bot" for name in match.players)

    async def _worker_lane(self, pending: deque[Match], enough: Callable[[], bool]) -> None:
        while pending and not enough():
            try:
                work = partial(play_in_worker, self._job(pending.popleft()))
                self.folder.add(*await self.context.workers.run(work))
                self.on_game()
            except GameSetAside as trouble:
                self._set_aside(trouble)

    async def _local_lane(self, pending: deque[Match], enough: Callable[[], bool]) -> None:
        while pending and not enough():
            match = next(filter(self._can_start, pending), None)
            if match is None:
                await until(lambda: not pending or any(map(self._can_start, pending)))
                continue
            pending.remove(match)
            if self._unable.isdisjoint(match.players):
                await self._play_locally(match, self._room_options["pace"] * self.context.watched)

    async def _showcase_lane(self, pending: deque[Match]) -> None:
        """Give watchers one game at a time that they can follow, without holding up the end."""

        async def hurry_at_last() -> None:
            await until(lambda: not pending)
            for room_id in [room for room, playing in self.running.items() if playing == match]:
                room = await self.context.rooms.get(room_id)
                if not room.game.over:
                    await host.set_options(room, Caller(self.context.host), {"pace": HURRIED_PACE})

        while pending:
            match = pending.popleft()
            async with anyio.create_task_group() as hurry:
                hurry.start_soon(hurry_at_last)
                await self._play_locally(match, SHOWCASE_PACE)
                hurry.cancel_scope.cancel()

    def _can_start(self, match: Match) -> bool:
        remote_entrants = self.remote_entrants
        free = not any(
            remote_entrants.is_expected(name) or name in remote_entrants.seats
            for name in match.players
        )
        return free or not self._unable.isdisjoint(match.players)

    async def _play_locally(self, match: Match, pace: float) -> None:
        job = self._job(match)
        unfinished = self.folder.unfinished_game(match.id)
        for name in match.players:
            unfinished.usages.setdefault(name, SeatUsage())
        remotes = {
            f"p{n}": name
            for n, name in enumerate(match.players, 1)
            if name in self.remote_entrants.names
        }
        keys = {seat: new_agent_key() for seat in remotes}
        # The seat loop times the players that it runs. Only a remote needs the room's clock.
        clock = {"pace": pace, "decision_seconds": job.decision_seconds if remotes else 0}
        room = self.context.rooms.open_table(
            self.setup.definition,
            players=list(match.players),
            seed=job.seed,
            options=self._options | self._room_options | clock,
            name=job.title,
            moves=unfinished.moves,
            keys=keys,
            withheld=True,
            on_step=lambda move, _events: unfinished.add_move(move),
            host=self.context.host,
            room_id=f"{self.context.id}-{match.id}",
        )
        self.running[room.id] = match
        self.remote_entrants.seats |= {
            name: RemoteSeat(room, seat, keys[seat]) for seat, name in remotes.items()
        }
        try:
            try:
                for seat, name in remotes.items():
                    if self.remote_entrants.is_revoked(name):
                        await room.abandon(seat, REVOKED)
                await play_table(room, job, unfinished.usages, self._budget, unfinished.save_usage)
            finally:
                for seat, name in remotes.items():
                    del self.remote_entrants.seats[name]
                    _count_faults(room, seat, unfinished.usages[name])
                    unfinished.save_usage(name)
            work = partial(score, replace(job, factories={}), list(room.moves), unfinished.usages)
            self.folder.add(*await self.context.workers.run(work))
            self.on_game()
        except GameSetAside as trouble:
            self._set_aside(trouble)
        finally:
            del self.running[room.id]
            self.context.rooms.forget(room)

    def _set_aside(self, trouble: GameSetAside) -> None:
        if trouble.entrant not in self._unable:
            self.troubles.append(trouble.reason)
        if trouble.entrant is not None:
            self._unable.add(trouble.entrant)

    def _job(self, match: Match) -> GameJob:
        plan, factories = self.plan, self.setup.factories
        entrants = [self._entrants[name] for name in match.players]
        # Reference bots would play the same game again from its seed.
        needed = any(entrant.kind != "bot" or entrant.file for entrant in entrants)
        wanted = self.context.watched if plan.records is None else plan.records
        return GameJob(
            match=match,
            title=f"{plan.name}: game {match.id}",
            seed=seed_of(match, plan, self.folder.header.salt),
            game_source=self.setup.game_source,
            game_digest=self._digest,
            options=self._options,
            decision_seconds=self._room_options["decision_seconds"],
            factories={name: factories[name] for name in match.players if name in factories},
            luck=plan.adjusts_for_luck,
            record=needed or wanted,
            compress=self.context.compress,
        )


def _count_faults(room: Room, seat: str, usage: SeatUsage) -> None:
    """Set a remote seat's faults from what the room saw, since nobody here runs that seat."""
    refused = room.refusals[seat]
    counts = {
        "malformed": usage.faults.get("malformed", 0) + sum(refused[code] for code in MALFORMED),
        "illegal": usage.faults.get("illegal", 0) + sum(refused[code] for code in ILLEGAL),
        "late": room.late[seat],
    }
    usage.faults = {kind: count for kind, count in counts.items() if count}
    usage.cost_usd = None
    if codes := [code for code in (*MALFORMED, *ILLEGAL) if refused[code]]:
        usage.last_error = f"take_action was refused with {', '.join(codes)}."
