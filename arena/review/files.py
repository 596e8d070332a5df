"""Where reviews are kept, and the shape that they must have to be read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict

from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile, read_json

REVIEW_FORMAT: Final = 1
HABITS: Final = ("bought", "bid", "offered", "accepted", "borrowed", "floated")
FOLDER_FILE: Final = "review.json"


class _Shape(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Decision(_Shape):
    version: int
    round: int
    seat: str
    player: str
    kind: str
    played: str
    better: str
    loss: float
    loss_interval: tuple[float, float]
    grade: Literal["mistake", "blunder"] | None
    sentence: str


class _Player(_Shape):
    player: str
    rank: int | float
    games: int
    decisions: int | float
    mistakes: int | float
    blunders: int | float
    loss: float
    loss_by_kind: dict[str, float]
    luck: float
    habits: dict[str, int | float]


class _SeatedPlayer(_Player):
    seat: str


class _Made(_Shape):
    format: Literal[1]
    coach: str
    rollout_bot: str


class _GameReview(_Made):
    record: str
    name: str
    rounds: int
    seats: list[str]
    decisions: list[_Decision]
    players: list[_SeatedPlayer]


class _DecisionInGame(_Decision):
    game: str


class _Entrant(_Player):
    loss_interval: tuple[float, float] | None
    worst: list[_DecisionInGame]


class _FolderReview(_Made):
    games: int
    players: list[_Entrant]


def review_path(record: Path) -> Path:
    """Return where a record's review is kept: X.review.json for X.jsonl or X.jsonl.gz."""
    return record.with_name(record.name.removesuffix(".gz").removesuffix(".jsonl") + ".review.json")


def game_review_path(folder: Path, game: str) -> Path:
    """Return where the review of a tournament's game is kept, whether or not its record is."""
    return review_path(folder / "records" / f"{game}.jsonl")


def read_review(path: Path, digest: str | None = None) -> Json | None:
    """Return a game's review, or None if it is absent, damaged, or of a record with another digest.

    Its `seats` are those reviewed so far.
    """
    review = _read(path, _GameReview)
    return review if review and digest in (None, review["record"]) else None


def folder_review(folder: Path) -> Json | None:
    """Return what `arena review` last made of a tournament's folder, or None."""
    return _read(folder / FOLDER_FILE, _FolderReview)


def _read(path: Path, shape: type[_Shape]) -> Json | None:
    try:
        return read_json(path, shape.model_validate).model_dump(mode="json")
    except UnreadableFile:
        return None


def merged(parts: Sequence[Json]) -> Json:
    """Return one review of all the seats that reviews of one game cover. Later ones prevail."""
    by_seat = sorted({seat: part for part in parts for seat in part["seats"]}.items())
    players, decisions = (
        [each for seat, part in by_seat for each in part[key] if each["seat"] == seat]
        for key in ("players", "decisions")
    )
    decisions.sort(key=lambda decision: decision["version"])
    seats = [seat for seat, _ in by_seat]
    return parts[-1] | {"seats": seats, "decisions": decisions, "players": players}


def only_seats(review: Json, seats: Sequence[str]) -> Json:
    """Return a review without its other seats."""
    kept = {key: [e for e in review[key] if e["seat"] in seats] for key in ("decisions", "players")}
    return review | kept | {"seats": [seat for seat in review["seats"] if seat in seats]}
