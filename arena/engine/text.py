"""Cleans the text that people and agents type, and writes counts."""

import unicodedata
from typing import Final

_JOINERS: Final = "\u200c\u200d"  # emoji and several scripts need them


def clean_text(text: str) -> str:
    """Return the text as one line that cannot steer a terminal or reverse its direction.

    Control, direction-changing and invisible characters are dropped.
    """
    kept = (
        char
        for char in text
        if char.isspace()
        or char in _JOINERS
        or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(kept).split())


def plural(count: float, noun: str) -> str:
    """Write a count with its noun, as in "3 turns"."""
    return f"{count:,.15g} {noun}{'' if count == 1 else 's'}"
