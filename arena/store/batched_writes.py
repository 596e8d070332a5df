"""Batches the writes to SQLite that arrive while the disk is busy, so that they share a sync."""

import sqlite3
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class _QueuedWrite:
    """A statement that waits for its batch, and then how it fared."""

    statement: str
    values: Mapping[str, Any]
    settled: bool = False
    error: Exception | None = None


class WriteBatcher:
    """Commits all waiting writes together. A conflict fails only its own write."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._waiting: deque[_QueuedWrite] = deque()

    def add(self, statement: str, values: Mapping[str, Any]) -> Callable[[], None]:
        """Queue a write, and return a job for the connection's thread that sees it committed."""
        write = _QueuedWrite(statement, values)
        self._waiting.append(write)

        def job() -> None:
            if not write.settled:
                self._settle([self._waiting.popleft() for _ in range(len(self._waiting))])
            if write.error:
                raise write.error

        return job

    def _settle(self, batch: list[_QueuedWrite]) -> None:
        try:
            self._commit(batch)
        except Exception as error:
            for write in batch:
                write.error = error
        for write in batch:
            write.settled = True

    def _commit(self, batch: list[_QueuedWrite]) -> None:
        with self._db:
            for write in batch:
                try:
                    self._db.execute(write.statement, write.values)
                except sqlite3.IntegrityError as error:  # undoes that statement alone
                    write.error = error
