"""Makes a value fit for a transcript: plain JSON of a bounded size, with no key in it."""

import math
import re
from collections.abc import Iterable
from typing import Any

HIDDEN = "[hidden]"
CUT = "[cut]"
SHORTEST_SECRET = 6  # hiding anything shorter would spoil ordinary words and numbers
DEEPEST = 40  # well within what the arena's own readers of JSON accept
ARENA_KEYS = r"mb(?:agent|entrant|guest|host|ticket|user)_[0-9a-f]+"
_COST_OF_A_VALUE = 8  # characters, so that a long list of nothing is cut too


class Cleaner:
    """Copies values, hiding the arena's own keys, these secrets and whatever the patterns match."""

    def __init__(self, secrets: Iterable[str] = (), patterns: Iterable[str] = ()) -> None:
        exact = map(re.escape, sorted(secrets, key=len, reverse=True))
        self._secret = re.compile("|".join([ARENA_KEYS, *exact, *patterns]))
        self._left = 0

    def clean(self, value: object, characters: int) -> Any:
        """Return a copy of about that many characters at most. Each place that is cut says so."""
        self._left = characters
        return self._copy(value, 0)

    def _copy(self, value: object, depth: int) -> Any:
        self._left -= _COST_OF_A_VALUE
        if isinstance(value, dict | list | tuple) and depth == DEEPEST:
            return CUT
        if isinstance(value, dict):
            fields: dict[str, Any] = {}
            for name, inner in value.items():
                if self._left <= 0:
                    return fields | {CUT: CUT}
                name = self._text(str(name))
                fields[name] = self._copy(inner, depth + 1)
            return fields
        if isinstance(value, list | tuple):
            items: list[Any] = []
            for inner in value:
                if self._left <= 0:
                    return [*items, CUT]
                items.append(self._copy(inner, depth + 1))
            return items
        return value if _is_plain(value) else self._text(str(value))

    def _text(self, text: str) -> str:
        # Half of a surrogate pair cannot be written. A key is hidden before a cut could halve it.
        text = self._secret.sub(HIDDEN, text.encode(errors="replace").decode())
        room = max(0, self._left)
        self._left -= len(text)
        return text if len(text) <= room else text[:room] + CUT


def _is_plain(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or (isinstance(value, int) and abs(value) < 2**63)
