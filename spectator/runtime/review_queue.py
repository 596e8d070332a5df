"""The reviews that visitors have asked for, made one at a time in a process of low priority."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, Protocol, Self
from weakref import WeakKeyDictionary

import anyio

from arena.engine.errors import ActionError, ArenaError, not_allowed
from arena.engine.model.definition import Json
from arena.files.durable import WriteError, replace_file
from arena.records.reading import read_record
from arena.records.record import Record
from arena.rooms.api.watcher import long_answers
from arena.rooms.persistence.reviews import FileReview, Kept, ReviewPlace
from arena.rooms.room import Room
from arena.store.errors import ConflictError, StorageError
from arena.tournament.running.workers import ProcessWorkers

log = logging.getLogger(__name__)

MAX_QUEUED: Final = 10
MAX_MOVES: Final = 10_000
CLAIM_SECONDS: Final = 30.0  # for which other servers take a review to be in hand; renewed sooner
CANNOT_KEEP: Final = "The review cannot be kept: the disk is full, or cannot be written to."
BROKE_OFF: Final = "The review broke off. The server's log says why."
UNFINISHED: Final = "The last review did not finish, as happens when the server is restarted."


class Reviewer(Protocol):
    """Reviews a record, or raises ArenaError. It is pickled, and called in another process.

    `earlier` is a review of only some of its seats, which it may build on.
    """

    def __call__(
        self, record: Record, /, *, earlier: Json | None, on_progress: Callable[[int, int], None]
    ) -> Json: ...


@dataclass(slots=True)
class _Job:
    """A review that is waiting or being made."""

    room: Room
    place: ReviewPlace
    task: "asyncio.Task[None] | None" = None
    progress_file: Path | None = None  # once it is being made


class ReviewQueue:
    """One server's reviews. Leaving it as a context manager stops them, and ends their process."""

    def __init__(self, reviewer: Reviewer | None) -> None:
        self._reviewer = reviewer
        self.in_files: dict[str, FileReview] = {}  # by room id
        self._workers = ProcessWorkers(1, low_priority=True)
        self._jobs: dict[str, _Job] = {}  # by their places' keys, the oldest first
        self._turn = asyncio.Lock()
        self._problems = WeakKeyDictionary[Room, str]()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [job.task for job in self._jobs.values() if job.task]
        for task in tasks:
            task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.gather(*tasks, return_exceptions=True)

    def keep_in_file(self, room: Room, path: Path, digest: str) -> None:
        """Keep the review of a room that shows a record in a file. Any visitor may ask for it."""
        self.in_files[room.id] = FileReview(path, digest)

    async def describe(self, room: Room, place: ReviewPlace) -> Json:
        """Return the review's `status`, and the `review` as far as it goes."""
        under_way = self._under_way(place)  # first, as it may end while the place is being read
        kept = await place.read()
        if kept.review and await _covers_every_player(kept.review, room):
            return {"status": "done", "review": kept.review}
        status = under_way or self._not_under_way(room, kept)
        return status | {"review": kept.review} if kept.review else status

    def _under_way(self, place: ReviewPlace) -> Json | None:
        if (job := self._jobs.get(place.key)) is None:
            return None
        if job.progress_file:
            return {"status": "running", "progress": _read_progress(job.progress_file)}
        return {"status": "queued", "ahead": list(self._jobs).index(place.key)}

    def _not_under_way(self, room: Room, kept: Kept) -> Json:
        if problem := self._problems.get(room):
            return {"status": "failed", "message": problem}
        if kept.is_elsewhere:
            return {"status": "running", "progress": None}
        return {"status": "failed", "message": UNFINISHED} if kept.was_asked else {"status": "none"}

    def add(self, room: Room, place: ReviewPlace) -> None:
        """Queue a room's review unless it is queued already, or raise ActionError."""
        if place.key in self._jobs:
            return
        if self._reviewer is None:
            raise not_allowed("This server makes no reviews. Run `arena review` on the record.")
        if room.state.version > MAX_MOVES:
            raise not_allowed(
                f"A server reviews games of up to {MAX_MOVES:,} moves. "
                "Download the record, and run `arena review` on it."
            )
        if len(self._jobs) >= MAX_QUEUED:
            raise ActionError("busy", f"{MAX_QUEUED} reviews are waiting. Try again later.")
        job = self._jobs[place.key] = _Job(room, place)
        job.task = asyncio.create_task(self._run(job, self._reviewer))
        self._problems.pop(room, None)

    async def _run(self, job: _Job, reviewer: Reviewer) -> None:
        making = asyncio.create_task(self._make(job, reviewer))
        try:
            await _claim_until_done(job, making)
        except ConflictError:
            pass  # the room has been deleted
        except (WriteError, StorageError) as error:
            log.error("A review cannot be kept: %s", error)
            self._problems[job.room] = CANNOT_KEEP
        except ActionError as error:
            self._problems[job.room] = error.message
        except Exception:
            log.exception("A review broke off")
            self._problems[job.room] = BROKE_OFF
        finally:
            making.cancel()
            await asyncio.wait([making])
            del self._jobs[job.place.key]

    async def _make(self, job: _Job, reviewer: Reviewer) -> Json:
        async with self._turn:
            with TemporaryDirectory(prefix="arena-review-") as folder:
                record, job.progress_file = Path(folder, "game.jsonl"), Path(folder, "progress")
                async with await anyio.open_file(record, "wb") as file:
                    async for piece in long_answers.record(job.room):
                        await file.write(piece)
                earlier = (await job.place.read()).review
                work = partial(_work, reviewer, record, earlier, job.progress_file)
                made = await self._workers.run(work)
        if isinstance(made, str):
            raise not_allowed(made)
        return made


async def _covers_every_player(review: Json, room: Room) -> bool:
    """Return whether a review is whole. `arena review` leaves a part, with --seat or if stopped."""
    start = (await room.journal.header(room.state))["start"]
    return all(seat["bankrupt"] or seat["id"] in review["seats"] for seat in start["players"])


async def _claim_until_done(job: _Job, making: "asyncio.Task[Json]") -> None:
    """Keep the review once it is made. Give up if its room is deleted first."""
    renew_at = 0.0
    while not making.done() and not job.room.discarded:
        if time.monotonic() > renew_at:
            renew_at = time.monotonic() + CLAIM_SECONDS / 3
            await job.place.note_asked(CLAIM_SECONDS)
        await asyncio.wait([making], timeout=1)
    if not job.room.discarded:
        await job.place.keep(making.result())


def _read_progress(path: Path) -> float:
    with suppress(FileNotFoundError):
        return float(path.read_bytes())
    return 0.0


def _work(
    reviewer: Reviewer, record: Path, earlier: Json | None, progress_file: Path
) -> Json | str:
    """Return the review of a record, or why there can be none. This runs in the worker."""

    def on_progress(done: int, total: int) -> None:
        replace_file(progress_file, b"%.3f" % (done / max(1, total)))

    try:
        game = read_record(record)
        record.unlink()  # or a server that is killed would leave it behind
        return reviewer(game, earlier=earlier, on_progress=on_progress)
    except ArenaError as error:
        return str(error).replace(str(record), "The record")
