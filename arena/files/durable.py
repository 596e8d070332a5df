"""Writes files so that they survive the process being killed at any point."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from arena.engine.errors import ArenaError
from arena.files.bounded import MAX_JSON_BYTES, MB, SHAPE_ERRORS, FileTooLarge, opened, parse_json


class WriteError(ArenaError):
    """A file cannot be written, most often because the disk is full. The message has its path."""


class JsonLinesFile:
    """An append-only JSON Lines file. A line that was cut short counts as unwritten."""

    def __init__(self, path: Path, limit: int = 2000 * MB) -> None:
        self.path = path
        self._limit = limit
        self._ends_with_whole_line = False

    def read(self, convert: Callable[[Any], Any] = lambda entry: entry) -> Iterator[Any]:
        """Yield what `convert` makes of each whole entry, or nothing if there is no file yet."""
        for number, line in enumerate(self._whole_lines(), 1):
            try:
                entry = convert(parse_json(line))
            except SHAPE_ERRORS:
                raise self._damaged(number) from None
            yield entry

    def add(self, entry: object, *, sync: bool = False) -> None:
        """Append an entry. With `sync` it also survives a loss of power."""
        with explaining_write_errors(self.path), self.path.open("ab") as file:
            if not self._ends_with_whole_line:
                file.truncate(sum(map(len, self._whole_lines())))
            self._ends_with_whole_line = False
            file.write(orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE))
            file.flush()
            if sync:
                os.fsync(file.fileno())
            self._ends_with_whole_line = True

    def _whole_lines(self) -> Iterator[bytes]:
        if not self.path.exists():
            return
        with opened(self.path) as file:
            if os.fstat(file.fileno()).st_size > self._limit:
                raise FileTooLarge(self.path, self._limit)
            for number, line in enumerate(iter(lambda: file.readline(MAX_JSON_BYTES), b""), 1):
                if line.endswith(b"\n"):
                    yield line
                elif len(line) == MAX_JSON_BYTES:
                    raise self._damaged(number)

    def _damaged(self, number: int) -> ArenaError:
        return ArenaError(
            f"{self.path}, line {number} is damaged. Restore the file or remove that line."
        )


def replace_file(path: Path, data: bytes) -> None:
    """Write a whole file atomically: a reader finds the old one or the new."""
    temporary = path.with_name(f".{path.name}.part")
    with explaining_write_errors(path):
        temporary.write_bytes(data)
        temporary.replace(path)


def replace_json(path: Path, value: object) -> None:
    """Write a value atomically, as indented JSON."""
    replace_file(path, orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    """Make the file's folder, and turn an OSError within the block into a WriteError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise WriteError(
            f"Cannot write {path} ({error.strerror}). Put that right and run the command again: "
            "no finished game is lost."
        ) from None
