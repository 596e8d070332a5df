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
    """A finished game: everything needed to show it, and to play it again from its seed."""

    header: Json
    steps: list[Json]
    result: Json

    def final_state(self) -> Json:
        """Return the public state that the steps' changes lead to."""
        return apply_changes(
            self.header["start"], (c for step in self.steps for c in step["changes"])
        )

    def to_bytes(self) -> bytes:
        lines = [self.header, *self.steps, {"result": self.result}]
        return b"".join(encode(line) + b"\n" for line in lines)

    def digest(self) -> str:
        """Return a hash that is equal for equal play, whatever its times and notes."""
        setting = [self.header[key] for key in ("seed", "players", "options", "start")]
        play = [[s[key] for key in ("seat", "type", "payload", "changes")] for s in self.steps]
        text = orjson.dumps(orjson.loads(encode([setting, play])), option=orjson.OPT_SORT_KEYS)
        return hashlib.sha256(text).hexdigest()
