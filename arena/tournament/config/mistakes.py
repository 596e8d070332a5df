"""The error that lists every mistake in what a host asks for."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.engine.errors import ArenaError
from arena.files.problems import ProblemList, lines_of
from arena.files.value_tables import PlainTable


class PlanError(ProblemList):
    """A tournament that cannot be played as asked. The message has every mistake, one a line."""


@contextmanager
def reporting(table: PlainTable, *keys: str | int) -> Iterator[None]:
    """Turn an ArenaError within the block into a mistake in the value under these keys."""
    try:
        yield
    except ArenaError as error:
        table.report(keys, "\n".join(lines_of(error)), "")


def raise_mistakes(table: PlainTable) -> None:
    """Raise PlanError if any mistake has been reported."""
    if found := sorted({(mistake.cause, mistake.fix) for mistake in table.mistakes}):
        raise PlanError("\n".join(f"{cause} {fix}".strip() for cause, fix in found))
