"""Problems found in a file that a person wrote, each with its line."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from arena.engine.errors import ArenaError, SetupError

MAX_PROBLEMS: Final = 200  # looking for a fix to each of many more would take minutes


class TooManyProblems(SetupError):
    """Ends the reading of a file that is wrong throughout. Its argument is the first problem."""

    NOTE: Final = f"(This is the first of over {MAX_PROBLEMS} problems.)"

    def __str__(self) -> str:
        return f"{self.args[0]} {self.NOTE}"


class ProblemList(ArenaError):
    """An error whose message has a line for each problem. Any other error is a single line."""


def one_line(text: str) -> str:
    """Join the lines of a text, so that nothing quoted in it can pass for a line of ours."""
    return " ".join(text.splitlines())


def lines_of(error: ArenaError) -> list[str]:
    """Return the lines in which to tell an error."""
    return str(error).split("\n") if isinstance(error, ProblemList) else [one_line(str(error))]


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    """One thing wrong with a file: where it is, what it is, and what to do about it."""

    file: Path
    line: int
    cause: str
    fix: str

    def __str__(self) -> str:
        return one_line(f"{self.file}:{self.line}: {self.cause} {self.fix}".rstrip())


@dataclass(frozen=True, slots=True)
class FileLine:
    """A line of a file, at which problems can be reported.

    The lines of all the files that are read together share one list of problems.
    """

    file: Path
    line: int
    problems: list[Problem] = field(repr=False, compare=False)

    def report(self, cause: str, fix: str) -> None:
        """Add a problem to the list, or raise TooManyProblems if that is full."""
        if len(self.problems) >= MAX_PROBLEMS:
            raise TooManyProblems(self.problems[0])
        self.problems.append(Problem(self.file, self.line, cause, fix))

    def on_line(self, line: int) -> "FileLine":
        """Return another line of the same file."""
        return FileLine(self.file, line, self.problems)
