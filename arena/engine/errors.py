"""What goes wrong, in words that name the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple


class ArenaError(Exception):
    """The base class of users' mistakes. The command line prints its message and nothing else."""


class SetupError(ArenaError, ValueError):
    """A game cannot be set up or restored as asked: a bad option, player list or snapshot."""


class Wording(NamedTuple):
    """A phrase that differs by its reader, usually because an agent's version names a tool."""

    for_agents: str
    for_people: str
    for_authors: str = ""  # of a game's files; "" is the agents'


class Message(NamedTuple):
    """A cause and a suggested fix, kept as data so that each reader gets them in their own words.

    With `facts`, both are format strings like an event's wording. Without, they are plain text.
    """

    cause: str | Wording
    fix: str | Wording = ""
    facts: dict[str, Any] | None = None  # JSON: dollars and ids


class ActionError(ArenaError):
    """Raised when an action is refused. Nothing has changed. `code` is a documented error code."""

    def __init__(
        self, code: str, message: str, details: Message | None = None, field: tuple[str, ...] = ()
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message  # for agents
        self.details = details or Message(message)
        self.field = field  # the payload field at fault, outermost first
        self.short: tuple[str, int] | None = None  # a party, and the cents that it lacks
        self.advice: Any = None  # on how to raise them, once the refusal is to be shown
        self.progress: dict[str, Any] = {}  # for the reply: how far a list of moves got before it

    def __str__(self) -> str:
        return self.message

    def in_field(self, name: str) -> "ActionError":
        """Return the same refusal, laid to a field of the payload."""
        return ActionError(self.code, f"{name}: {self.message}", self.details, (name, *self.field))


class OptionError(SetupError):
    """An option's value is refused. `refusal` is the same for a form."""

    def __init__(self, refusal: ActionError) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return self.refusal.message


def bad_field(field: tuple[str, ...], message: str, for_people: str, **facts: Any) -> ActionError:
    """Make the refusal of one field. A form shows `for_people` after its own name for the field."""
    return ActionError(
        "bad_payload", message, Message(Wording(message, for_people), "", facts), field
    )


def not_allowed(message: str | Wording, fix: str | Wording = "") -> ActionError:
    """Make the refusal of an action that the rules forbid now, from plain text."""
    return plain_refusal("not_allowed", message, fix)


def bad_payload(message: str | Wording, fix: str | Wording = "") -> ActionError:
    """Make the refusal of a payload that cannot be read, from plain text."""
    return plain_refusal("bad_payload", message, fix)


def plain_refusal(code: str, cause: str | Wording, fix: str | Wording = "") -> ActionError:
    """Make a refusal that names no seat or tile, and so needs no facts."""
    text = f"{for_agents(cause)} {for_agents(fix)}" if fix else for_agents(cause)
    return ActionError(code, text, Message(cause, fix))


def for_agents(phrase: str | Wording) -> str:
    return phrase.for_agents if isinstance(phrase, Wording) else phrase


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
