"""Cleans the names that players and hosts type."""

from arena.engine.errors import bad_payload, quoted
from arena.engine.text import clean_text

NAME_LENGTH = 40


def read_name(value: object, otherwise: str | None = None, length: int = NAME_LENGTH) -> str:
    """Return a typed name, cleaned and cut to length. An empty one is `otherwise`, or refused."""
    if not isinstance(value, str | None):
        raise bad_payload(f"A name must be text, not {quoted(value)}.")
    name = clean_text(value or "")[:length].rstrip()
    if name:
        return name
    if otherwise is None:
        raise bad_payload(f"Give a name of 1 to {length} characters.")
    return otherwise
