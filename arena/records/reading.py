"""Reads a record from a file, and names the line that is damaged."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.engine.errors import SetupError, quoted
from arena.engine.model.definition import DEFINITION_FORMAT, Json
from arena.engine.setup import MAX_PLAYERS
from arena.files.bounded import (
    MAX_DEPTH,
    MAX_JSON_BYTES,
    MB,
    SHAPE_ERRORS,
    FileTooLarge,
    UnreadableFile,
    is_too_deep,
    read_unpacked,
)
from arena.loader.limits import check_limits
from arena.records.record import MARK, RECORD_FORMAT, Record, RecordError

_DEFAULT_MAX_MB: Final = 100
_MAX_MARKS_PER_MB: Final = 80_000  # of the limit; each can take 80 bytes of memory once parsed
_FILLED_LINE: Final = re.compile(rb"\S[^\n]*")
_CUT_SHORT: Final = "The record is cut short or edited: its last line is not the result."
_HOW_TO_RAISE: Final = "If you trust it and have the memory, set ARENA_MAX_RECORD_MB higher."


def read_record(path: Path) -> Record:
    """Read a record from a file, which may be gzipped. Raises RecordError."""
    data = read_record_bytes(path)
    try:
        return parse_record(data)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None


def read_record_bytes(path: Path) -> bytes:
    """Return a record's file unpacked, if it is within the limit. Raises RecordError."""
    if path.is_dir():
        advice = "Name one game's record. A tournament keeps any in its records folder."
        raise RecordError(f"{path} is a folder. {advice}")
    try:
        return read_unpacked(path, _max_mb() * MB)
    except FileTooLarge as error:
        raise RecordError(f"{path}: {error.cause} {_HOW_TO_RAISE}") from None
    except UnreadableFile as error:
        raise RecordError(str(error)) from None


def _max_mb() -> int:
    text = os.environ.get("ARENA_MAX_RECORD_MB", "").strip() or str(_DEFAULT_MAX_MB)
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise RecordError(f"ARENA_MAX_RECORD_MB is {quoted(text)}. Set it to a whole number.")
    return int(text)


class _RecordLine(BaseModel):
    """The shape that a line must have. Fields beyond it are kept."""

    model_config = ConfigDict(strict=True)


class _Origin(_RecordLine):
    """Where a game's first position was taken from."""

    name: str
    version: int
    round: int


class _HeaderLine(_RecordLine):
    """The first line."""

    rules_version: int | str
    name: str
    players: list[str] = Field(max_length=MAX_PLAYERS, fail_fast=True)
    kinds: list[Literal["person", "agent", "bot"]] = Field(default=[], fail_fast=True)
    seed: str
    seed_hash: str
    options: Json
    reference: Json
    definition: Json
    start: Json
    origin: _Origin = Field(default=_Origin(name="", version=0, round=1), alias="from")


class _StepLine(_RecordLine):
    """Each line between the first and the last."""

    version: int
    seat: str
    by: Literal["player", "stand_in", "orders", "clock", "host"]
    type: str
    payload: Json | None
    events: list[Json] = Field(fail_fast=True)
    changes: list[list[Any]] = Field(fail_fast=True)
    note: str | None = None
    time: float | None = Field(default=None, strict=False)


class _ResultLine(_RecordLine):
    """The last line."""

    result: Json


def parse_record(data: bytes) -> Record:
    """Parse a record and check the shape of each line. Raises RecordError."""
    # Windows editors and shells add a byte order mark, and PowerShell's ">" writes UTF-16.
    # JSON's own rule reads both. Unlike a guess at the encoding, it lets a damaged byte spoil
    # only its own line, which can then be named.
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, errors="replace").encode()
    lines = _lines(data)
    number, header = next(lines, (1, None))
    if header is None or header.get("record") != MARK or type(header.get("format")) is not int:
        if f'"{MARK}"'.encode() in data[:1000]:
            cause = "The record was edited or saved in another form: its first line is no header."
            raise RecordError(f"{cause} Use it as it was written, with one JSON object a line.")
        raise RecordError("This is not a Mortgage Arena record. Download one from an ended game.")
    if header["format"] > RECORD_FORMAT:
        raise RecordError("A newer Mortgage Arena wrote this record. Upgrade to open it.")
    # Small values take many times their size once parsed. An object takes most, so counts twice.
    if sum(map(data.count, b"{{[:,")) > _max_mb() * _MAX_MARKS_PER_MB:
        raise RecordError(f"The record holds too many values. {_HOW_TO_RAISE}")
    # Both ends come first, since that is where a long file is most often damaged.
    last_number, last = next(_lines(data, data.rstrip().rfind(b"\n") + 1))
    if last_number == number or "result" not in (last or {}):
        raise RecordError(_CUT_SHORT)
    _check_definition(_checked(_HeaderLine, number, header)["definition"])
    result = _checked(_ResultLine, last_number, last)["result"]
    steps = [_checked(_StepLine, *line) for line in lines if line[0] < last_number]
    return Record(header, steps, result)


def _lines(data: bytes, offset: int = 0) -> Iterator[tuple[int, Json | None]]:
    """Yield the number of each line that is not blank, and its object if it holds one."""
    number, start = 1, 0
    for found in _FILLED_LINE.finditer(data, offset):
        number += data.count(b"\n", start, found.start())
        start = found.end()
        if found.end() - found.start() > MAX_JSON_BYTES:
            cause = f"Line {number} is over {MAX_JSON_BYTES // MB} MB."
            raise RecordError(f"{cause} This is not a record that a game wrote.")
        try:
            value = orjson.loads(found[0].decode(errors="replace"))
        except orjson.JSONDecodeError:
            value = None
        if sum(map(found[0].count, b"[{")) > MAX_DEPTH and is_too_deep(value):
            raise RecordError(f"Line {number} is damaged: it is nested over {MAX_DEPTH} deep.")
        yield number, value if isinstance(value, dict) else None


def _check_definition(definition: Json) -> None:
    try:
        if definition["format"] <= DEFINITION_FORMAT:  # a newer one is refused as such, later
            check_limits(definition)
    except SetupError as error:
        raise RecordError(f"The record's game is beyond the limits. {error}") from None
    except SHAPE_ERRORS:
        raise RecordError("The record is damaged: its header does not describe a game.") from None


def _checked(shape: type[_RecordLine], number: int, line: Json | None) -> Json:
    if line is None:
        raise RecordError(f"Line {number} is not a JSON object.")
    try:
        shape.model_validate(line)
    except ValidationError as error:
        first = error.errors()[0]
        raise RecordError(f"Line {number} is damaged: {first['loc'][0]}: {first['msg']}.") from None
    return line
