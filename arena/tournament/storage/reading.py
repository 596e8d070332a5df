"""Goes through a folder's finished games one at a time, without locking or changing it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.files.bounded import read_json
from arena.files.durable import JsonLinesFile
from arena.players.revision import FIRST_REVISION
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import Outcome
from arena.tournament.storage.header import (
    ENDED_BY_TEST,
    HEADER_FILE,
    FolderHeader,
    kind_of,
    read_header,
)

PLAYED_FILE = "played.jsonl"


class FolderReader:
    """The folder of a tournament, a gauntlet or a comparison. It holds no game in memory."""

    def __init__(self, path: Path) -> None:
        """Raise ArenaError unless `path` is such a folder."""
        if not (path / HEADER_FILE).is_file():
            raise ArenaError(
                f"{path} is not the folder of a tournament, a gauntlet or a comparison: it has no "
                f"{HEADER_FILE}. Name the folder that holds the results."
            )
        self.path = path
        self.header = read_header(path)
        self.plan = self.header.plan
        if self.plan.exam is not None:
            raise ArenaError(f"{path} is an exam's folder: it holds positions, and no whole games.")
        self.has_report = kind_of(self.plan) not in ENDED_BY_TEST
        self.kind = self.plan.format if self.has_report else kind_of(self.plan)

    def games(self) -> Iterator[Outcome]:
        """Yield the finished games, in the order in which they finished."""
        return read_games(self.path, self.header)

    def game(self, game_id: str) -> Outcome:
        """Return the finished game with this id, or raise ArenaError."""
        last = None
        for last in self.games():
            if last.match.id == game_id.strip().lower():
                return last
        if last is None:
            raise ArenaError(f"{self.path} has no finished game yet.")
        listed = "report.html" if self.has_report else PLAYED_FILE
        raise ArenaError(
            f"{self.path} has no finished game {quoted(game_id)}. "
            f"Its {listed} lists them. The latest is {last.match.id}."
        )

    def is_withheld(self, game: Outcome) -> bool:
        """Return whether a game's seed, record and notes must still be kept from the public."""
        return self.plan.withholds(game.match.stage, self._has_ended)

    @cached_property
    def _has_ended(self) -> bool:
        if not self.has_report:
            file = self.path / f"{self.kind}.json"
            return file.exists() and read_json(file, dict).get("status") == "ended"
        played = sum(1 for _ in JsonLinesFile(self.path / PLAYED_FILE).read())
        return played >= find_format(self.plan.format).games_planned(self.plan)


def read_games(path: Path, header: FolderHeader) -> Iterator[Outcome]:
    """Yield the games in a folder's played.jsonl. Raises ArenaError at a damaged line."""
    entrants = set(header.plan.names)

    def outcome(entry: Json) -> Outcome:
        game = Outcome.model_validate(entry)
        names = tuple(finish.name for finish in game.finishes)
        if names != game.match.players or not entrants.issuperset(names) or len(names) < 2:
            raise ValueError("Its players are not this tournament's.")
        fill_in_revisions(game, header)
        return game

    return JsonLinesFile(path / PLAYED_FILE).read(outcome)


def fill_in_revisions(game: Outcome, header: FolderHeader) -> None:
    """Give the reference bots in a game of release 1, which recorded none, their revision."""
    for finish in game.finishes:
        if finish.name in header.revisions and "revision" not in finish.model_fields_set:
            finish.revision = FIRST_REVISION
