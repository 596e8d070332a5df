"""Where a room's transcript is kept: in the database, in a file, or nowhere."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from pathlib import Path

import anyio.to_thread
from sqlalchemy import Connection

from arena.accounts.tokens import new_token
from arena.engine.model.definition import Json
from arena.records.steps import encode
from arena.store import transcript_lines
from arena.store.database import Store
from arena.store.errors import ConflictError, StorageError
from arena.transcripts.files import whole_lines
from arena.transcripts.lines import MAX_ATTEMPTS, numbered_attempt

LINES_PER_READ = 20
DELETED_AT_ONCE = 200  # lines
PIECE_BYTES = 64 * 1024


class RoomTranscript:
    """A room's transcript. This one keeps nothing."""

    host: str | None = None  # the account that may read it, where the room has no host itself
    is_public = False  # to whoever has the room's link

    async def add_attempt(self, line: Json) -> None:
        """Keep a remote agent's refused call, if its seat may keep more. This never fails."""

    async def exists(self) -> bool:
        return False

    async def read(self) -> AsyncGenerator[bytes]:
        """Yield it as JSON Lines, a few lines at a time."""
        return
        yield


class FileTranscript(RoomTranscript):
    """The transcript of a tournament's game, in its file."""

    def __init__(self, path: Path, host: str | None = None, is_public: bool = False) -> None:
        self.path, self.host, self.is_public = path, host, is_public

    async def exists(self) -> bool:
        return self.path.is_file()

    async def read(self) -> AsyncGenerator[bytes]:
        if await self.exists():
            lines = whole_lines(self.path)
            while piece := await anyio.to_thread.run_sync(_next_piece, lines):
                yield piece


def _next_piece(lines: Iterator[bytes]) -> bytes:
    piece = b""
    while len(piece) < PIECE_BYTES and (line := next(lines, None)):
        piece += line
    return piece


class StoredTranscript(RoomTranscript):
    """The transcript of a stored room."""

    def __init__(self, store: Store, room_id: str, is_on: bool) -> None:
        self.is_on = is_on  # if not, what was kept earlier can still be read
        self._store, self._room_id = store, room_id
        self._full: set[str] = set()  # seats
        self._one_attempt_at_a_time = asyncio.Lock()

    async def add_attempt(self, line: Json) -> None:
        async with self._one_attempt_at_a_time:
            if self.is_on and line["seat"] not in self._full:
                with suppress(ConflictError, StorageError):  # deleted, or logged by the store
                    if await self._store.run(self._add_attempt, line) >= MAX_ATTEMPTS:
                        self._full.add(line["seat"])

    def _add_attempt(self, db: Connection, line: Json) -> int:
        number = transcript_lines.count_attempts(db, self._room_id, line["seat"]) + 1
        if number <= MAX_ATTEMPTS:
            row = row_of(numbered_attempt(line, number)) | {"attempt_of": line["seat"]}
            transcript_lines.add(db, self._room_id, [row])
        return number

    async def add_rows(self, rows: list[Json]) -> None:
        """Store rows that go with no change to the room. Raises ConflictError if that is gone."""
        await self._store.run(transcript_lines.add, self._room_id, rows)

    async def delete(self) -> None:
        """Delete it a few lines at a time, so that no other room waits long for the database."""
        while await self._store.run(transcript_lines.delete_last, self._room_id, DELETED_AT_ONCE):
            pass

    async def exists(self) -> bool:
        return bool(await self._store.run(transcript_lines.after, self._room_id, 0, 1))

    async def read(self) -> AsyncGenerator[bytes]:
        id = 0
        while rows := await self._store.run(
            transcript_lines.after, self._room_id, id, LINES_PER_READ
        ):
            id = rows[-1][0]
            yield "".join(f"{body}\n" for _, body in rows).encode()


def row_of(line: Json) -> Json:
    """Return a line as a row, whose key keeps a retried write or a prefix from being doubled."""
    key = line["id"] if line["kind"] == "prefix" else new_token()
    return {"key": key, "body": encode(line).decode()}
