"""A transcript's file: JSON Lines, gzipped if its name ends in .gz.

A file that a kill has cut short is read up to its last whole line.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import orjson

from arena.engine.model.definition import Json
from arena.files.bounded import MAX_JSON_BYTES, SHAPE_ERRORS, UnreadableFile, opened, parse_json
from arena.files.durable import explaining_write_errors

_LINE_START = b'{"kind":'
_PIECE_BYTES = 4096  # which unpack to 4 MB at the very most


class TranscriptFile:
    """Writes a transcript, with each prefix once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._gzipped = path.suffix == ".gz"
        self._prefixes: set[str] = set()

    def add(self, line: Json) -> None:
        """Append a line. In a gzipped file it is a member of its own, so the file stays whole."""
        if self._is_new(line):
            data = _encoded(line)
            with explaining_write_errors(self.path), self.path.open("ab") as file:
                file.write(gzip.compress(data, 6) if self._gzipped else data)

    async def flush(self) -> None:
        """Do nothing, since `add` has already written its line."""

    def replace(self, lines: Iterable[Json]) -> None:
        """Write the whole file anew, atomically and packed tightly, or remove it if it is empty."""
        self._prefixes.clear()
        kept = filter(self._is_new, lines)
        temporary = self.path.with_name(f".{self.path.name}.part")
        if (first := next(kept, None)) is None:
            if self.path.exists():
                with explaining_write_errors(self.path):
                    self.path.unlink()
            return
        with explaining_write_errors(self.path):
            try:
                with (
                    gzip.open(temporary, "wb", 6) if self._gzipped else temporary.open("wb") as file
                ):
                    file.writelines(map(_encoded, chain([first], kept)))
                temporary.replace(self.path)
            finally:
                temporary.unlink(missing_ok=True)

    def _is_new(self, line: Json) -> bool:
        if line["kind"] != "prefix":
            return True
        is_new = line["id"] not in self._prefixes
        self._prefixes.add(line["id"])
        return is_new


def continue_file(path: Path) -> TranscriptFile:
    """Return a file to add to, after any lines that it has. Raise ArenaError if it cannot be."""
    file = TranscriptFile(path.resolve())
    if path.exists() and not path.is_file():
        raise UnreadableFile(path, "It is not a plain file.", "Name a file for the transcript.")
    if path.exists():
        file.replace(read_transcript(path))
    with explaining_write_errors(path):
        path.touch()
    return file


def read_transcript(path: Path | str) -> Iterator[Json]:
    """Yield a transcript's lines, one at a time. Raise UnreadableFile if it is not one."""
    path = Path(path)
    for number, text in enumerate(whole_lines(path), 1):
        try:
            line = parse_json(text)
            line["kind"]
        except SHAPE_ERRORS:
            raise _damaged(path, f"Line {number} is not a line of a transcript.") from None
        yield line


def whole_lines(path: Path) -> Iterator[bytes]:
    """Yield each whole line's text, with its line break."""
    rest = b""
    with opened(path) as file:
        try:
            for piece in _unpacked(file):
                *lines, rest = (rest + piece).split(b"\n") if b"\n" in piece else [rest + piece]
                yield from (line + b"\n" for line in lines)
                if len(rest) > MAX_JSON_BYTES:
                    raise _damaged(path, "A line is too long for a transcript.")
        except zlib.error:
            raise _damaged(path, "Its compression is damaged.") from None
    if not _LINE_START.startswith(rest[: len(_LINE_START)]):
        raise _damaged(path, "Its last line is not a line of a transcript.")


def _unpacked(file: BinaryIO) -> Iterator[bytes]:
    """Yield a file's contents. The gzip module would raise at a cut, as it does for damage."""
    first = file.read(_PIECE_BYTES)
    pieces = chain([first], iter(partial(file.read, _PIECE_BYTES), b""))
    if not first.startswith(b"\x1f"):
        yield from pieces
        return
    member = zlib.decompressobj(wbits=31)
    for piece in pieces:
        while piece:
            yield member.decompress(piece)
            piece = member.unused_data
            if member.eof:
                member = zlib.decompressobj(wbits=31)


def _encoded(line: Json) -> bytes:
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def _damaged(path: Path, cause: str) -> UnreadableFile:
    return UnreadableFile(path, cause, "Check that it is the right file.")
