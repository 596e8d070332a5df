"""A leaderboard's standings after each of its runs."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile, read_json
from arena.tournament.results.standings import Standings
from arena.tournament.storage.folder import HISTORY_FILE


class _Entrant(BaseModel):
    name: str
    rank: int
    games: int
    strength: float
    strength_interval: list[float]
    rating: float
    rating_interval: list[float]


class _Run(BaseModel):
    run: int
    games: int
    joined: list[str]
    anchor: Json | None
    entrants: list[_Entrant]


def history_of(folder: Path, standings: Standings) -> list[Json]:
    """Return the standings as they were at the end of each run that has ended."""
    stored: dict[tuple[int, int], _Run] = {}
    if standings.plan.runs:
        with suppress(UnreadableFile):
            runs = read_json(folder / HISTORY_FILE, TypeAdapter(list[_Run]).validate_python)
            stored = {(run.run, run.games): run for run in runs}
    played = Counter(game.match.stage for game in standings.games)
    history, games = [], 0
    for number in filter(standings.plan.has_ended, sorted(played)):
        games += played[number]
        history.append(stored.get((number, games)) or _after(number, standings))
    return [run.model_dump() for run in history]


def _after(run: int, now: Standings) -> _Run:
    games = [game for game in now.games if game.match.stage <= run]
    first_runs = {name: game.match.stage for game in games[::-1] for name in game.match.players}
    field = tuple(entrant for entrant in now.plan.entrants if entrant.name in first_runs)
    plan = now.plan.model_copy(update={"entrants": field})
    then = Standings(plan, {game.match.id: game for game in games}, now.luck)
    return _Run(
        run=run,
        games=len(games),
        joined=[name for name in plan.names if first_runs[name] == run],
        anchor=then.anchor,
        entrants=[_Entrant.model_validate({"name": name} | then.row(name)) for name in then.order],
    )
