"""Plays games in this process, for those with a model, a remote entrant or watchers."""

from collections import Counter
from dataclasses import replace
from functools import partial

import anyio.to_thread

from arena.accounts.caller import Caller
from arena.accounts.tokens import new_agent_key
from arena.players.protocol import MALFORMED
from arena.players.usage import SeatUsage
from arena.rooms.api.hosting import host
from arena.rooms.room import Room
from arena.tournament.outcomes import Match
from arena.tournament.plan import Setup
from arena.tournament.running.budget import Budget, spent_usd
from arena.tournament.running.context import RunContext
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.one_game import play_table
from arena.tournament.running.remote_entrants import REVOKED, RemoteEntrants, RemoteSeat
from arena.tournament.running.scoring import ScoredGame, score
from arena.tournament.storage.folder import TournamentFolder, transcript_path
from arena.tournament.storage.game_transcript import GameTranscript
from arena.tournament.storage.unfinished_game import UnfinishedGame

HURRIED_PACE = 0.01  # not 0, so that a server's other rooms still get their turn
ILLEGAL = ("not_your_turn", "not_allowed", "insufficient_funds")


class LocalGames:
    """Gives each game a room that can be watched and joined, and writes down its moves."""

    def __init__(
        self,
        setup: Setup,
        folder: TournamentFolder,
        context: RunContext,
        remote_entrants: RemoteEntrants,
    ) -> None:
        self._setup, self._folder, self._context = setup, folder, context
        self._remote_entrants = remote_entrants
        cap = folder.plan.budget_usd
        self._budget = (
            None
            if cap is None
            else Budget(folder.ledger, cap, spent_usd(folder), folder.overrun_usd)
        )
        self.running: dict[str, Match] = {}  # by room
        self.gone_away: set[str] = set()  # remote entrants that were away as a game ended

    async def play(self, job: GameJob, pace: float) -> ScoredGame:
        """Play a game on from where it was left, and have it scored, or raise GameSetAside."""
        match, remote_entrants = job.match, self._remote_entrants
        unfinished = self._folder.unfinished_game(match.id)
        for name in match.players:
            unfinished.usages.setdefault(name, SeatUsage())
        remotes = {
            f"p{n}": name
            for n, name in enumerate(match.players, 1)
            if name in remote_entrants.names
        }
        keys = {seat: new_agent_key() for seat in remotes}
        transcript = GameTranscript(
            transcript_path(self._folder.path, match.id),
            unfinished,
            is_on=self._context.transcripts and self._folder.plan.transcripts,
        )
        # A kill may have cut it. Nothing may be awaited until the remote entrants are seated, or
        # another lane would take them too.
        transcript.rewrite()
        room = self._open_room(job, pace, unfinished, keys)
        room.transcript = transcript
        transcript.on_attempt = lambda seat: _save_faults(room, seat, remotes[seat], unfinished)
        self.running[room.id] = match
        for seat, name in remotes.items():
            remote_entrants.seat(name, RemoteSeat(room, seat, keys[seat]))
        try:
            try:
                for seat, name in remotes.items():
                    if remote_entrants.is_revoked(name):
                        await room.abandon(seat, REVOKED)
                await play_table(
                    room,
                    job,
                    unfinished.usages,
                    self._budget,
                    unfinished.save_usage,
                    transcript.writer_for,
                )
            finally:
                for seat, name in remotes.items():
                    if room.state.clocks.is_away(seat):
                        self.gone_away.add(name)
                    remote_entrants.unseat(name)
                    _save_faults(room, seat, name, unfinished)
            await anyio.to_thread.run_sync(transcript.rewrite)  # whole, it packs far smaller
            work = partial(score, replace(job, factories={}), list(room.moves), unfinished.usages)
            outcome, record = await self._context.workers.run(work)
            for finish in outcome.finishes:
                if latest := self._setup.revisions.get(finish.name):
                    played = unfinished.revisions_of(finish.name)
                    finish.earlier_revisions = sorted(played - {latest.number})
            return outcome, record
        finally:
            del self.running[room.id]
            self._context.rooms.forget(room)

    async def hurry(self, match: Match) -> None:
        """Take the pace off a game, if it is still being played."""
        for room_id in [room for room, playing in self.running.items() if playing == match]:
            room = await self._context.rooms.get(room_id)
            if not room.game.over:
                await host.set_options(room, Caller(self._context.host), {"pace": HURRIED_PACE})

    def _open_room(
        self, job: GameJob, pace: float, unfinished: UnfinishedGame, keys: dict[str, str]
    ) -> Room:
        """Open the game's room. `keys` has the agent key of each remote seat."""
        # The seat loop times the players that it runs. Only a remote needs the room's clock.
        clock = {"pace": pace, "decision_seconds": job.decision_seconds if keys else 0}
        numbers = self._setup.revision_numbers
        revisions = {name: numbers[name] for name in job.match.players if name in numbers}
        return self._context.rooms.open_table(
            self._setup.definition,
            players=list(job.match.players),
            seed=job.seed,
            options=job.options | self._setup.room_options | clock,
            name=job.title,
            moves=unfinished.moves,
            keys=keys,
            withheld=True,
            on_step=lambda move, _events: unfinished.add_move(move, revisions),
            host=self._context.host,
            room_id=f"{self._context.id}-{job.match.id}",
            position=job.position,
        )


def _save_faults(room: Room, seat: str, name: str, game: UnfinishedGame) -> None:
    """Move the room's count of a remote seat's faults to the journal, as nobody runs that seat."""
    usage, refused = game.usages[name], room.refusals.pop(seat, Counter[str]())
    counts = {
        "malformed": usage.faults.get("malformed", 0) + sum(refused[code] for code in MALFORMED),
        "illegal": usage.faults.get("illegal", 0) + sum(refused[code] for code in ILLEGAL),
        "late": room.late[seat],
    }
    usage.faults = {kind: count for kind, count in counts.items() if count}
    usage.cost_usd = None
    if codes := [code for code in (*MALFORMED, *ILLEGAL) if refused[code]]:
        usage.last_error = f"take_action was refused with {', '.join(codes)}."
    game.save_usage(name)
