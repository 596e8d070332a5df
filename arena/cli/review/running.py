"""Shares the seats of some games among workers, and saves each review as its seats finish."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from arena.cli.output.simulation import progress_bar
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.files.durable import replace_json
from arena.records.record import Record
from arena.review.bots import ReviewBots
from arena.review.files import merged, read_review
from arena.review.reviewing import review_record
from arena.tournament.running.batches import run_each
from arena.tournament.running.workers import Workers, open_workers
from spectator.runtime.process import run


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

        async def on_own_workers() -> None:
            async with open_workers(self.jobs, self.cluster, partial(say, err=True)) as workers:
                await self.review_on(workers, games)

        if any(map(self._seats_left, games)):
            run(on_own_workers)

    async def review_on(self, workers: Workers, games: Sequence[GameToReview]) -> None:
        """Do as `review` does, on workers that are already open."""
        pieces = [
            partial(_review_seat, game, seat, self.bots)
            for game in games
            for seat in self._seats_left(game)
        ]
        total = sum(len(game.seats) for game in games)
        done = count(total - len(pieces))

        def keep(result: tuple[Path, Json | ArenaError]) -> None:
            path, part = result
            if isinstance(part, ArenaError):
                self.failures[path] = part
            else:
                earlier = self.kept(path, part["record"])
                replace_json(path, merged([earlier, part] if earlier else [part]))
                progress(next(done))

        if pieces:
            with progress_bar(total, "seats") as progress:
                progress(next(done))
                await run_each(workers, pieces, keep)

    def _seats_left(self, game: GameToReview) -> list[str]:
        review = self.kept(game.path, game.digest)
        return [seat for seat in game.seats if not review or seat not in review["seats"]]


def _review_seat(game: GameToReview, seat: str, bots: ReviewBots) -> tuple[Path, Json | ArenaError]:
    """Return where a seat's review belongs, and that review or else the game's own error.

    The error is returned to tell it from a failure of the workers, which ends the run.
    """
    try:
        return game.path, review_record(game.load(), bots, [seat])
    except ArenaError as error:
        return game.path, ArenaError(str(error))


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
