"""What goes wrong, in words that name the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArenaError(Exception):
    """The base class of users' mistakes. The command line prints its message and nothing else."""


class SetupError(ArenaError, ValueError):
    """A game cannot be set up or restored as asked: a bad option, player list or snapshot."""


class ActionError(ArenaError):
    """Raised when an action is refused. Nothing has changed. `code` is a documented error code."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def not_allowed(message: str) -> ActionError:
    """Make the refusal of an action that the rules forbid now."""
    return ActionError("not_allowed", message)


def bad_payload(message: str) -> ActionError:
    """Make the refusal of a payload that cannot be read."""
    return ActionError("bad_payload", message)


def quoted(value: object) -> str:
    """Return a caller's value, short and escaped enough to repeat in a message."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 42 else text[:40] + "..."


def closest(word: object, known: Iterable[str]) -> str | None:
    """Return the known name that a mistyped word most likely means, or None if none is close."""
    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word[:80].lower(), by_lower, n=1) if isinstance(word, str) else []
    return by_lower[close[0]] if close else None


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest of `known`, or lists them if none is close."""
    names = list(known)
    if (meant := closest(word, names)) is not None:
        return f"Did you mean {meant}?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
