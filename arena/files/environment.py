"""Reads a limit from an environment variable."""

import math
import os
from contextlib import suppress

from arena.engine.errors import ArenaError, quoted


def positive_number(variable: str, default: float) -> float:
    """Return the number in an environment variable, or `default` if it is not set."""
    text = os.environ.get(variable, "").strip()
    with suppress(ValueError):
        if 0 < (number := float(text or default)) < math.inf:
            return number
    raise ArenaError(f"{variable} is a number above 0, such as {default:g}, not {quoted(text)}.")
