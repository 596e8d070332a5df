"""The error that lists a broken game's problems."""

from pathlib import Path

from arena.engine.errors import SetupError
from arena.engine.text import plural
from arena.files.problems import Problem, ProblemList, one_line


class GameError(SetupError, ProblemList):
    """A game folder that cannot be played, with every problem found in it."""

    def __init__(self, folder: Path, problems: list[Problem]) -> None:
        super().__init__(folder, problems)
        self.folder = folder
        self.problems = sorted(set(problems))

    def __str__(self) -> str:
        heading = f"The game in {self.folder} has {plural(len(self.problems), 'problem')}:"
        return "\n".join([one_line(heading), *map(str, self.problems)])
