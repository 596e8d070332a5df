"""Reads files within limits, so that a huge, endless or deeply nested one is refused at once."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Final, TypeVar

import orjson

from arena.engine.errors import SetupError
from arena.files.problems import one_line

MB: Final = 1_000_000
MAX_JSON_BYTES: Final = 10 * MB  # of a file, or of a line of JSON Lines
MAX_DEPTH: Final = 64
# What code raises when it is handed JSON of another shape than it expects.
SHAPE_ERRORS: Final = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)

T = TypeVar("T")


class UnreadableFile(SetupError):
    """A file that is missing, too large or damaged."""

    def __init__(self, path: Path, cause: str, fix: str) -> None:
        super().__init__(path, cause, fix)
        self.path, self.cause, self.fix = path, cause, fix

    def __str__(self) -> str:
        return one_line(f"{self.path}: {self.cause} {self.fix}")


class FileTooLarge(UnreadableFile):
    """A file that is over its limit."""

    def __init__(self, path: Path, limit: int) -> None:
        cause = f"The file is over the limit of {limit // MB:,} MB."
        super().__init__(path, cause, "Check that it is the right file, or make it smaller.")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open a file to read, and turn an OSError within the block into UnreadableFile."""
    try:
        with open(path, "rb", opener=_open_at_once) as file:
            yield file
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
        raise UnreadableFile(path, cause, "Check its name and permissions.") from None


def _open_at_once(path: str, flags: int) -> int:
    """Open without waiting, which a pipe that nobody writes to would make us do for ever."""
    if not hasattr(os, "O_NONBLOCK"):
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file's bytes, or raise UnreadableFile."""
    with opened(path) as file:
        return _read_up_to(file, limit, path)


def read_unpacked(path: Path, limit: int) -> bytes:
    """Return a file's bytes, unpacked if it is gzipped. The limit holds before and after."""
    data = read_bytes(path, limit)
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return _read_up_to(gzip.GzipFile(fileobj=io.BytesIO(data)), limit, path)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile(path, "Its compression is damaged.", "Fetch it again.") from None


def _read_up_to(file: BinaryIO | gzip.GzipFile, limit: int, path: Path) -> bytes:
    data = io.BytesIO()
    while piece := file.read(MB):
        data.write(piece)
        if data.tell() > limit:
            raise FileTooLarge(path, limit)
    return data.getvalue()


def read_json(path: Path, convert: Callable[[Any], T]) -> T:
    """Return what `convert` makes of a JSON file that the arena wrote, or raise UnreadableFile."""
    data = read_bytes(path, MAX_JSON_BYTES)
    try:
        return convert(parse_json(data.decode(json.detect_encoding(data))))
    except SHAPE_ERRORS:
        raise UnreadableFile(path, "The file is damaged.", "Restore it.") from None


def parse_json(data: bytes | str) -> Any:
    """Parse JSON. Raises ValueError, also if it is nested too deeply for other code to walk."""
    value = orjson.loads(data)
    if len(data) > 2 * MAX_DEPTH and is_too_deep(value):
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    return value


def is_too_deep(value: object, limit: int = MAX_DEPTH) -> bool:
    """Return whether lists and tables lie more than `limit` deep in a value."""
    level: list[Any] = [[value]]
    for _ in range(limit + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return False
    return True
