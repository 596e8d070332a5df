"""The latest steps of a game, kept so that each seat can be told what it has missed."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, Final

from arena.engine.table import Table
from arena.play.presentation.log import KEPT_STEPS
from arena.play.presentation.recent_log import LoggedStep

_MOST_STEPS: Final = 1000  # kept for a seat that has not acted for long
_TRIM_EVERY: Final = 20  # steps


class StepLog:
    """Each recent version with its events, and the version of each seat's last action."""

    def __init__(self, steps: Iterable[Sequence[Any]] = ()) -> None:
        self.steps: deque[LoggedStep] = deque([(step[0], step[1]) for step in steps], _MOST_STEPS)
        self.acted: dict[str, int] = {}

    def add(self, table: Table, seat: str) -> None:
        """Keep the step that a seat has just made, and drop old ones that every seat has seen."""
        version = self.acted[seat] = table.state.version
        self.steps.append((version, table.events))
        if not version % _TRIM_EVERY:
            read = min([self.acted.get(player.id, 0) for player in table.solvent()], default=0)
            while len(self.steps) > KEPT_STEPS and self.steps[0][0] <= read:
                self.steps.popleft()

    def copy(self) -> "StepLog":
        twin = StepLog()
        twin.steps.extend(self.steps)
        twin.acted.update(self.acted)
        return twin
