"""The part of gauntlet.json that a site shows. The rest has paths, errors and the seed."""

from pathlib import Path

from pydantic import BaseModel

from arena.engine.errors import ArenaError
from arena.files.bounded import read_json


class _Check(BaseModel):
    check: str
    ok: bool
    detail: str


class _Protocol(BaseModel):
    passed: bool
    checks: list[_Check]


class _Rung(BaseModel):
    bot: str
    revision: int | None = None  # release 1 wrote none
    verdict: str
    games: int
    win_share: float
    win_share_interval: tuple[float, float]
    raw_win_share: float | None = None  # release 1 took no luck off

    @property
    def wins(self) -> float:
        return self.games * (self.win_share if self.raw_win_share is None else self.raw_win_share)


class GauntletResults(BaseModel):
    """A gauntlet's protocol check, its rungs and what it cost."""

    status: str
    protocol: _Protocol | None
    rungs: list[_Rung]
    reached: str | None
    faults: int
    tokens: int
    cost_usd: float | None


def read_gauntlet(folder: Path) -> GauntletResults:
    """Return the results in a gauntlet's folder, or raise ArenaError."""
    if not (file := folder / "gauntlet.json").exists():
        raise ArenaError(f"{folder} has no results yet. Let its gauntlet end, or stop it.")
    return read_json(file, GauntletResults.model_validate)
