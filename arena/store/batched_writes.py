"""Writes to SQLite that arrive while the disk is busy share one commit, and so one sync."""

import sqlite3
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class _Write:
    statement: str
    values: Mapping[str, Any]
    settled: bool = False
    error: Exception | None = None


class Batches:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._waiting: deque[_Write] = deque()

    def add(self, statement: str, values: Mapping[str, Any]) -> Callable[[], None]:
        """A job for the connection's thread, which returns once this write is committed."""
        write = _Write(statement, values)
        self._waiting.append(write)

        def job() -> None:
            if not write.settled:
                self._settle([self._waiting.popleft() for _ in range(len(self._waiting))])
            if write.error:
                raise write.error

        return job

    def _settle(self, batch: list[_Write]) -> None:
        try:
            self._commit(batch)
        except Exception as error:
            for write in batch:
                write.error = error
        for write in batch:
            write.settled = True

    def _commit(self, batch: list[_Write]) -> None:
        with self._db:
            for write in batch:
                try:
                    self._db.execute(write.statement, write.values)
                except sqlite3.IntegrityError as error:  # undoes that statement alone
                    write.error = error
