"""Plays one game: each seat through the same tools and loop as in any room."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial

import anyio

from arena.engine.errors import ArenaError
from arena.files.durable import WriteError
from arena.play.bot import seat_seed
from arena.players.errors import SetAsideError, first_error
from arena.players.protocol import SeatContext
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.scoring import ScoredGame, score
from arena.tournament.running.set_aside import BudgetSpent, GameSetAside
from arena.transcripts.lines import TranscriptWriter


async def play_table(
    room: Room,
    job: GameJob,
    usages: Mapping[str, SeatUsage],
    spending_cap: SpendingCap | None = None,
    usage_changed: Callable[[str], None] = lambda name: None,
    transcripts: Callable[[str], TranscriptWriter | None] = lambda name: None,
) -> None:
    """Play the seats that the job has factories for, to the end, or raise GameSetAside."""
    troubles: list[GameSetAside] = []
    if job.prepare_room is not None:
        job.prepare_room(room)

    async def play_seat(seat: str, name: str) -> None:
        context = SeatContext(
            SeatTools.local(room, seat),
            seed=seat_seed(job.seed, seat),
            usage=usages[name],
            spending_cap=spending_cap,
            off_the_clock=partial(room.off_the_clock, seat),
            usage_changed=partial(usage_changed, name),
            decision_seconds=job.decision_seconds or None,
            transcript=transcripts(name),
        )
        try:
            await job.factories[name]().play(context)
        except SetAsideError as error:
            troubles.append(GameSetAside(f"{name}: {error}", name, isinstance(error, BudgetSpent)))
            seats.cancel_scope.cancel()

    try:
        async with anyio.create_task_group() as seats:
            for number, name in enumerate(job.match.players, 1):
                if name in job.factories:
                    seats.start_soon(play_seat, f"p{number}", name)
            await room.ended()
    except ExceptionGroup as errors:
        # Not a player's doing, which the seat loop absorbs: a game's own rules, or a full disk.
        error = first_error(errors)
        if isinstance(error, WriteError):  # the next game would fare no better
            raise error from None
        kind = "" if isinstance(error, ArenaError) else f"{type(error).__name__}: "
        raise GameSetAside(f"Game {job.match.id} broke off: {kind}{error}") from error
    if troubles:
        raise troubles[0]


def play_in_worker(job: GameJob) -> ScoredGame:
    """Play and score a whole game among bots. This is what a worker is handed."""
    return asyncio.run(_play_in_worker(job))


async def _play_in_worker(job: GameJob) -> ScoredGame:
    players = list(job.match.players)
    usages = {name: SeatUsage() for name in players}
    async with Rooms() as rooms:
        room = rooms.open_table(
            job.definition, players, job.seed, job.options, position=job.position
        )
        await play_table(room, job, usages)
        return score(job, room.moves, usages)
