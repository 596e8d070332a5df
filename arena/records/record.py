"""A whole game as JSON Lines: a header, one step a line, and the result."""

import hashlib
from dataclasses import dataclass

import orjson

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.records.changes import apply_changes
from arena.records.steps import encode

RECORD_FORMAT = 1
MARK = "mortgage-arena"


class RecordError(ArenaError):
    """A file is not a whole record."""


@dataclass(frozen=True, slots=True)
class Record:
    header: Json
    steps: list[Json]
    result: Json

    def final_state(self) -> Json:
        return apply_changes(
            self.header["start"], (c for step in self.steps for c in step["changes"])
        )

    def to_bytes(self) -> bytes:
        lines = [self.header, *self.steps, {"result": self.result}]
        return b"".join(encode(line) + b"\n" for line in lines)

    def digest(self) -> str:
        """Equal for equal play, whenever it was played and whatever was noted."""
        setting = [self.header[key] for key in ("seed", "players", "options", "start")]
        play = [[s[key] for key in ("seat", "type", "payload", "changes")] for s in self.steps]
        text = orjson.dumps(orjson.loads(encode([setting, play])), option=orjson.OPT_SORT_KEYS)
        return hashlib.sha256(text).hexdigest()
