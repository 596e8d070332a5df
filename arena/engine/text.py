"""Cleans the text that people and agents type, and writes counts."""

import unicodedata
from typing import Final

_JOINERS: Final = "\u200c\u200d"  # emoji and several scripts need them


def clean_text(text: str) -> str:
    """Return the text as one line that cannot steer a terminal or reverse its direction.

    Control, direction-changing and invisible characters are dropped.
    """
    dropped = {
        ord(char): None
        for char in set(text)  # each once, so that a huge text is quick too
        if unicodedata.category(char) in ("Cc", "Cf", "Cs")
        and not (char.isspace() or char in _JOINERS)
    }
    return " ".join((text.translate(dropped) if dropped else text).split())


def plural(count: float, noun: str) -> str:
    """Write a count with its noun, as in "3 turns"."""
    return f"{count:,.15g} {noun}{'' if count == 1 else 's'}"
