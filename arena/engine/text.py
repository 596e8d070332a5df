"""What people and agents type is data: it must not steer a terminal or reverse a line."""

import unicodedata
from typing import Final

_JOINERS: Final = "\u200c\u200d"  # emoji and several scripts need them


def clean_text(text: str) -> str:
    """One line, without control, direction-changing or invisible characters."""
    kept = (
        char
        for char in text
        if char.isspace()
        or char in _JOINERS
        or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(kept).split())


def plural(count: float, noun: str) -> str:
    return f"{count:,.15g} {noun}{'' if count == 1 else 's'}"
