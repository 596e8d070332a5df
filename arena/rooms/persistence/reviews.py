"""Where a room's review is kept: in the database, or in a file beside its record."""

import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

import anyio.to_thread
import orjson

from arena.engine.model.definition import Json
from arena.files.durable import replace_file, replace_json
from arena.records.steps import encode
from arena.review.files import read_review
from arena.store import reviews
from arena.store.database import Store


class Kept(NamedTuple):
    """What is kept of a review: the seats that are done, and whether it was asked for."""

    review: Json | None = None
    was_asked: bool = False
    is_elsewhere: bool = False  # another server is working on it


class ReviewPlace(ABC):
    """Keeps one game's review. Two places with the same `key` are the same."""

    key: str

    @abstractmethod
    async def read(self) -> Kept: ...

    @abstractmethod
    async def note_asked(self, seconds: float) -> None:
        """Keep that a review was asked for, and that this server is at it for so much longer."""

    @abstractmethod
    async def keep(self, review: Json) -> None: ...


class StoredReview(ReviewPlace):
    """The review of a stored room, which is deleted with it."""

    def __init__(self, store: Store, room_id: str) -> None:
        self._store, self.key = store, room_id

    async def read(self) -> Kept:
        row = await self._store.run(reviews.get, self.key)
        if row is None:
            return Kept()
        body, alive_until = row
        is_elsewhere = self._store.shared and alive_until > time.time()
        return Kept(orjson.loads(body) if body else None, True, is_elsewhere)

    async def note_asked(self, seconds: float) -> None:
        await self._store.run(reviews.put, self.key, None, time.time() + seconds)

    async def keep(self, review: Json) -> None:
        await self._store.run(reviews.put, self.key, encode(review).decode(), 0)


class FileReview(ReviewPlace):
    """A review in the file where `arena review` keeps it too.

    With the record's `digest`, a review of some other game counts as none.
    """

    def __init__(self, path: Path, digest: str | None = None) -> None:
        self._path, self._digest = path, digest
        self._asked = self._path.with_name(f".{self._path.name}.asked")
        self.key = str(self._path)

    async def read(self) -> Kept:
        review = await anyio.to_thread.run_sync(read_review, self._path, self._digest)
        return Kept(review, self._asked.exists())

    async def note_asked(self, seconds: float) -> None:
        if not self._is_deleted():
            replace_file(self._asked, b"")

    async def keep(self, review: Json) -> None:
        if not self._is_deleted():
            replace_json(self._path, review)
            self._asked.unlink(missing_ok=True)

    def _is_deleted(self) -> bool:
        """Whether a tournament's folder has gone, which writing to its records would make again."""
        return not self._path.parent.parent.is_dir()
