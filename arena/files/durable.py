"""Writes files so that they survive the process being killed at any point."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from arena.engine.errors import ArenaError


class JsonLinesFile:
    """An append-only JSON Lines file. A line that was cut short counts as unwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ends_with_whole_line = False

    def read(self) -> list[Any]:
        """Return every whole entry, or none if there is no file yet."""
        entries = []
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                entries.append(orjson.loads(line))
            except orjson.JSONDecodeError:
                raise ArenaError(
                    f"{self.path}, line {number} is damaged. Restore the file or remove that line."
                ) from None
        return entries

    def add(self, entry: object, *, sync: bool = False) -> None:
        """Append an entry. With `sync` it also survives a loss of power."""
        with explaining_write_errors(self.path), self.path.open("ab") as file:
            if not self._ends_with_whole_line:
                file.truncate(len(self._whole_lines()))
            self._ends_with_whole_line = False
            file.write(orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE))
            file.flush()
            if sync:
                os.fsync(file.fileno())
            self._ends_with_whole_line = True

    def _whole_lines(self) -> bytes:
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return b""
        return data[: data.rfind(b"\n") + 1]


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
    """Make the file's folder, and turn an OSError within the block into an ArenaError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise ArenaError(
            f"Cannot write {path} ({error.strerror}). Put that right and run the command again: "
            "no finished game is lost."
        ) from None
