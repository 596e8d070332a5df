"""Reads a record from a file, and names the line that is damaged."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.engine.model.definition import Json
from arena.records.record import MARK, RECORD_FORMAT, Record, RecordError


def read_record(path: Path) -> Record:
    """Read a record from a file, which may be gzipped. Raises RecordError."""
    try:
        data = path.read_bytes()
        return parse_record(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "its compression is damaged"
        raise RecordError(f"Cannot read {path}: {cause}.") from None
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None


class _RecordLine(BaseModel):
    """The shape that a line must have. Fields beyond it are kept."""

    model_config = ConfigDict(strict=True)


class _HeaderLine(_RecordLine):
    """The first line."""

    rules_version: int | str
    name: str
    players: list[str]
    kinds: list[Literal["person", "agent", "bot"]] = []
    seed: str
    seed_hash: str
    options: Json
    reference: Json
    definition: Json
    start: Json


class _StepLine(_RecordLine):
    """Each line between the first and the last."""

    version: int
    seat: str
    by: Literal["player", "stand_in", "orders", "clock", "host"]
    type: str
    payload: Json | None
    events: list[Json]
    changes: list[list[Any]]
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
    texts = data.decode(json.detect_encoding(data), errors="replace").split("\n")
    lines = [(number, _json(text)) for number, text in enumerate(texts, 1) if text.strip()]
    header = lines[0][1] if lines else None
    if header is None or header.get("record") != MARK or type(header.get("format")) is not int:
        raise RecordError("This is not a Mortgage Arena record. Download one from an ended game.")
    if header["format"] > RECORD_FORMAT:
        raise RecordError("A newer Mortgage Arena wrote this record. Upgrade to open it.")
    if "result" not in (lines[-1][1] or {}):
        raise RecordError("The record is cut short: its last line is not the result.")
    return Record(
        _checked(_HeaderLine, *lines[0]),
        [_checked(_StepLine, *line) for line in lines[1:-1]],
        _checked(_ResultLine, *lines[-1])["result"],
    )


def _json(text: str) -> Json | None:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return value if isinstance(value, dict) else None


def _checked(shape: type[_RecordLine], number: int, line: Json | None) -> Json:
    if line is None:
        raise RecordError(f"Line {number} is not a JSON object.")
    try:
        shape.model_validate(line)
    except ValidationError as error:
        first = error.errors()[0]
        raise RecordError(f"Line {number} is damaged: {first['loc'][0]}: {first['msg']}.") from None
    return line
