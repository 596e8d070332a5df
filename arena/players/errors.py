"""The error that stops a seat through no fault of its player, and finding it in a task group."""

from arena.engine.errors import ArenaError


class SetAsideError(ArenaError):
    """The seat cannot go on through no fault of its player, so the game must not be scored."""


def first_error(error: BaseException) -> BaseException:
    """Return the first error inside any nested exception groups, as task groups raise them."""
    return first_error(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
