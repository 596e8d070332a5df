"""What goes wrong, in words that name the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArenaError(Exception):
    """A user's mistake. The command line prints its message and nothing else."""


class SetupError(ArenaError, ValueError):
    """A game cannot be set up or restored as asked: a bad option, player list or snapshot."""


class ActionError(ArenaError):
    """A refusal. Nothing has changed. `code` is one of the documented error codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def not_allowed(message: str) -> ActionError:
    return ActionError("not_allowed", message)


def bad_payload(message: str) -> ActionError:
    return ActionError("bad_payload", message)


def quoted(value: object) -> str:
    """A caller's value, short and escaped enough to repeat in a message."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 42 else text[:40] + "..."


def closest(word: object, known: Iterable[str]) -> str | None:
    """The known name that a mistyped word most likely means, or None if none is close."""
    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word[:80].lower(), by_lower, n=1) if isinstance(word, str) else []
    return by_lower[close[0]] if close else None


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the closest of `known`, or lists them if none is close."""
    names = list(known)
    if (meant := closest(word, names)) is not None:
        return f"Did you mean {meant}?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
