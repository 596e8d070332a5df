"""Reads a tournament file, lays the flags over it, and finds the line of each mistake."""

from dataclasses import dataclass, replace
from pathlib import Path

from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile
from arena.files.problems import FileLine, Problem, one_line
from arena.files.text import read_text
from arena.files.toml_tables import TomlTable, parse_toml
from arena.files.value_tables import BadValue
from arena.tournament.config.mistakes import PlanError

NO_LINE = 0


@dataclass(frozen=True, slots=True)
class PlanSource:
    """The unchecked values of a plan from the command line, and the file that gave some of them."""

    values: Json
    file: TomlTable | None = None  # with no lines for the keys that flags have replaced

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return Path() if self.file is None else self.file.place.file.parent

    def raise_mistakes(self, mistakes: list[BadValue]) -> None:
        """Raise PlanError if there are any, each with its line if it is in the file."""
        if mistakes:
            raise _plan_error([self._located(mistake) for mistake in mistakes])

    def _located(self, mistake: BadValue) -> Problem:
        if self.file is None:
            return Problem(Path(), NO_LINE, mistake.cause, mistake.fix)
        place = self.file.at(*mistake.path)
        return Problem(place.file, place.line, mistake.cause, mistake.fix)


def read_plan_source(path: Path | None, flags: Json, options: Json | None = None) -> PlanSource:
    """Return the values of the file, if there is one, with the flags and options laid over them."""
    file = None if path is None else _read(path)
    values = ({} if file is None else file.values) | flags
    if options and isinstance(values.setdefault("options", {}), dict):
        values["options"] |= options
    if file is not None:
        file = replace(file, lines={k: line for k, line in file.lines.items() if k[0] not in flags})
    return PlanSource(values, file)


def _read(path: Path) -> TomlTable:
    place = FileLine(path, NO_LINE, [])
    try:
        file = parse_toml(read_text(path), place)
    except UnreadableFile as error:
        raise PlanError(str(error)) from None
    if file is None:
        raise _plan_error(place.problems)
    return file


def _plan_error(problems: list[Problem]) -> PlanError:
    lines = []
    for problem in sorted(set(problems)):
        where = (
            "" if problem.line == NO_LINE else one_line(f"{problem.file}, line {problem.line}: ")
        )
        lines.append(f"{where}{problem.cause} {problem.fix}".strip())
    return PlanError("\n".join(lines))
