"""What is wrong with a game folder, and where."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    file: Path
    line: int
    cause: str
    fix: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause} {self.fix}"


@dataclass(frozen=True, slots=True)
class FileLine:
    """A line of a file. All the places of one game report to the same list."""

    file: Path
    line: int
    problems: list[Problem] = field(repr=False, compare=False)

    def report(self, cause: str, fix: str) -> None:
        self.problems.append(Problem(self.file, self.line, cause, fix))

    def on_line(self, line: int) -> "FileLine":
        return FileLine(self.file, line, self.problems)
