"""Shares the seats of some games among workers, and saves each review as its seats finish."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import anyio

from arena.cli.output.simulation import progress_bar
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.files.durable import replace_json
from arena.records.record import Record
from arena.review.bots import ReviewBots
from arena.review.files import merged, read_review
from arena.review.reviewing import review_record
from arena.tournament.running.workers import Workers, open_workers
from spectator.runtime.process import run

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class GameToReview:
    """A game, the seats that are wanted, and where its review is kept."""

    load: Callable[[], Record]  # it is called in a worker, so it must pickle
    seats: list[str]
    path: Path
    digest: str | None = None  # of the record, if that is known without loading it


@dataclass(slots=True)
class ReviewRun:
    """One run of the command: its bots, its workers, and the games that it could not review."""

    bots: ReviewBots
    jobs: int | None
    cluster: str | None
    failures: dict[Path, ArenaError] = field(default_factory=dict)  # by the review's path

    def kept(self, path: Path, digest: str | None = None) -> Json | None:
        """Return the review kept at a path, unless other bots made it."""
        review = read_review(path, digest)
        return review if review and self.bots.labels().items() <= review.items() else None

    def review(self, games: Sequence[GameToReview]) -> None:
        """Review the seats that have no review yet. Raises KeyboardInterrupt if it is stopped."""
        left = [(game, seats) for game in games if (seats := self._seats_left(game))]
        if not left:
            return
        total = sum(len(game.seats) for game in games)
        counter = iter(range(total - sum(len(seats) for _, seats in left), total + 1))
        with progress_bar(total, "seats") as progress:
            progress(next(counter))
            run(partial(self._work, iter(left), lambda: progress(next(counter))))

    def _seats_left(self, game: GameToReview) -> list[str]:
        review = self.kept(game.path, game.digest)
        return [seat for seat in game.seats if not review or seat not in review["seats"]]

    async def _work(
        self, left: Iterator[tuple[GameToReview, list[str]]], count_seat: Callable[[], None]
    ) -> None:
        async def review_seat(game: GameToReview, record: Record, seat: str) -> None:
            work = partial(review_record, record, self.bots, [seat])
            if part := await self._attempt(workers, game, work):
                earlier = self.kept(game.path, part["record"])
                replace_json(game.path, merged([earlier, part] if earlier else [part]))
                count_seat()

        async def take_games() -> None:
            for game, seats in left:
                if record := await self._attempt(workers, game, game.load):
                    async with anyio.create_task_group() as group:
                        for seat in seats:
                            group.start_soon(review_seat, game, record, seat)

        async with (
            open_workers(self.jobs, self.cluster, partial(say, err=True)) as workers,
            anyio.create_task_group() as takers,
        ):
            for _ in range(workers.slots):
                takers.start_soon(take_games)

    async def _attempt(
        self, workers: Workers, game: GameToReview, work: Callable[[], T]
    ) -> T | None:
        """Return what a worker makes of `work`, or note why this game cannot be reviewed."""
        result = await workers.run(partial(_or_error, work))
        if isinstance(result, ArenaError):
            self.failures[game.path] = result
            return None
        return result


def _or_error(work: Callable[[], T]) -> T | ArenaError:
    """Return a game's own error, to tell it from a failure of the workers, which ends the run."""
    try:
        return work()
    except ArenaError as error:
        return ArenaError(str(error))


def seats_named(asked: Sequence[str], players: Sequence[str]) -> list[str]:
    """Return the seats that --seat means at a table, by id, number or name; by default all."""
    seats = {f"p{number}": name for number, name in enumerate(players, 1)}
    words = {word.strip().casefold() for word in asked}
    by_name = {name.casefold() for name in players}
    return [
        seat
        for seat, name in seats.items()
        if not asked or name.casefold() in words or {seat, seat[1:]} & (words - by_name)
    ]


def check_seats(asked: Sequence[str], tables: Sequence[Sequence[str]]) -> None:
    """Raise ArenaError if a --seat means nobody at any of these tables."""
    for word in asked:
        if not any(seats_named([word], players) for players in tables):
            known = [name for players in tables for name in players]
            known += seats_named([], max(tables, key=len))
            advice = did_you_mean(word, dict.fromkeys(known))
            raise ArenaError(f"There is no seat or player {quoted(word)}. {advice}")
