"""Files that survive being killed at any moment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from arena.engine.errors import ArenaError


class JsonLinesFile:
    """JSON Lines, added to and never changed. A line that was cut short counts as unwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._mended = False

    def read(self) -> list[Any]:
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
        """With `sync` the entry also survives a loss of power."""
        with writing(self.path), self.path.open("ab") as file:
            if not self._mended:
                file.truncate(len(self._whole_lines()))
            self._mended = False
            file.write(orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE))
            file.flush()
            if sync:
                os.fsync(file.fileno())
            self._mended = True

    def _whole_lines(self) -> bytes:
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return b""
        return data[: data.rfind(b"\n") + 1]


def replace_file(path: Path, data: bytes) -> None:
    """Write a whole file, so that a reader finds the old one or the new."""
    draft = path.with_name(f".{path.name}.part")
    with writing(path):
        draft.write_bytes(data)
        draft.replace(path)


def replace_json(path: Path, value: object) -> None:
    replace_file(path, orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise ArenaError(
            f"Cannot write {path} ({error.strerror}). Put that right and run the command again: "
            "no finished game is lost."
        ) from None
