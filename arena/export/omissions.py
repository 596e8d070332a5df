"""Counts the games of which something was left out, so that a command can say so."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.engine.errors import ArenaError
from arena.engine.text import plural
from arena.files.bounded import SHAPE_ERRORS

REASONS_SHOWN = 3  # for one kind of omission. Games with yet other reasons are only counted


class Omission(NamedTuple):
    """What was left out of one game, as in "No moves", and a sentence that says why."""

    what: str
    game: str
    why: str


class GameOmissions:
    """Notes what is left out of one game."""

    def __init__(self, game: str) -> None:
        self.game = game
        self.found: list[Omission] = []

    def omit(self, what: str, why: str) -> None:
        self.found.append(Omission(what, self.game, why))

    @contextmanager
    def omitting(self, what: str, source: str) -> Iterator[None]:
        """Note a failure in the block and go on, so that one bad file spoils no other game."""
        try:
            yield
        except ArenaError as error:
            self.omit(what, str(error))
        except SHAPE_ERRORS:
            self.omit(what, f"The {source} of game {self.game} is damaged.")


class Omissions:
    """Keeps a count for each reason, and its first game as the example."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = {}  # by what, and then by reason
        self._examples: dict[tuple[str, str], str] = {}

    def add(self, omission: Omission, games: int = 1) -> None:
        what, game, why = omission
        counts = self._counts.setdefault(what, Counter())
        reason = why.replace(game, "")
        if reason not in counts and len(counts) >= REASONS_SHOWN:
            reason, why = "", "They have other reasons."
        counts[reason] += games
        self._examples.setdefault((what, reason), why)

    def lines(self) -> list[str]:
        """Return a line for each reason."""
        lines = []
        for what, counts in self._counts.items():
            for reason, games in counts.items():
                why = self._examples[what, reason]
                first = "The first: " * (games > 1 and reason not in (why, ""))
                lines.append(f"{what} for {plural(games, 'game')}. {first}{why}")
        return lines
