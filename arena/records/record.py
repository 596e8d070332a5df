"""A whole game as JSON Lines: a header, one step a line, and the result."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from arena.engine.model.definition import Json
from arena.play.game import Game, Seed
from arena.records import positions
from arena.records.changes import apply_changes
from arena.records.errors import RecordError
from arena.records.steps import encode

__all__ = ["MARK", "PLAIN_FORMAT", "RECORD_FORMAT", "Record", "RecordError"]

RECORD_FORMAT = 2  # the newest that can be read: a game that began at a position
PLAIN_FORMAT = 1  # any other game, which every release can read
MARK = "mortgage-arena"


@dataclass(frozen=True, slots=True)
class Record:
    """A finished game: everything needed to show it, and to play it again from its seed."""

    header: Json
    steps: list[Json]
    result: Json

    def __repr__(self) -> str:
        return f"<Record of {', '.join(self.players)}: {len(self.steps):,} steps>"

    @property
    def players(self) -> list[str]:
        """The players' names, in seat order."""
        return list(self.header["players"])

    def game_at(self, version: int, seed: Seed | None = None) -> Game:
        """Return the game after that many actions. Raises RecordError.

        With no seed it is the game as it was, with its secrets and the dice that were to come.
        With one it has fresh dice and no secrets.
        """
        game = positions.game_at(self.header, self.steps, version)
        return game if seed is None else positions.with_fresh_dice(game, seed)

    def positions(self) -> Iterator[tuple[Game, Json | None]]:
        """Yield each position in order, with the step that was played there; last, with None.

        It is one `Game` that moves on, so copy it to keep it or to play on it. Raises RecordError.
        """
        return positions.walk(self.header, self.steps)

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
