"""An exam's positions, the values that are known for their answers, and the standard set."""

import gzip
import hashlib
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from arena.engine.model.definition import Definition, Json
from arena.exam.answers import SeatMove
from arena.files.bounded import MB, read_unpacked
from arena.files.durable import replace_file
from arena.play.game import Game
from arena.records.positions import new_game_at

STANDARD_FILE = Path(__file__).with_name("standard.json.gz")
STANDARD_SIZE = 240
SEATS = ("Ada", "Bo", "Cy", "Di")
_MAX_SET_BYTES = 50 * MB


class Position(BaseModel):
    """One question of an exam. A player is shown only `public` and `lead_up`."""

    number: int
    seed: str  # of the bots' secrets in it, and of the dice that its answers are played out with
    seat: str
    public: Json
    lead_up: list[str]  # the seat's log, from the latest roll
    about: str  # the kind of decision that it was chosen for, or "" for play in general
    coach_moves: list[SeatMove]
    answers: dict[str, str]  # the key of the coach's answer and of each reference bot's, by name
    values: dict[str, float]  # the seat's chance of winning after the usual answers, by key

    def game(self, definition: Definition, options: Json, names: Sequence[str] = ()) -> Game:
        """Return a game that begins here."""
        names = names or [player["name"] for player in self.public["players"]]
        return new_game_at(definition, options, self.public, names, self.seed)


class Recipe(BaseModel, frozen=True):
    """All that decides a set's positions and their values."""

    seed: str
    game: str
    game_digest: str
    options: Json
    coach: str
    rollout_bot: str
    reference_bots: dict[str, int]  # their revisions
    rollouts: int
    rounds: int

    @property
    def name(self) -> str:
        """A name that changes with any part of it, so that no folder mixes two sets."""
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:8]
        return f"set {digest}"


class PositionSet(BaseModel):
    """A whole set, as its file holds it."""

    recipe: Recipe
    positions: list[Position]

    @classmethod
    def read(cls, path: Path = STANDARD_FILE) -> "PositionSet":
        return cls.model_validate_json(read_unpacked(path, _MAX_SET_BYTES))

    def write(self, path: Path) -> None:
        replace_file(path, gzip.compress(self.model_dump_json().encode(), mtime=0))
