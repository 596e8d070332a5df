"""A player's style over several games: four numbers that the luck model can be told beforehand."""

import math
from collections import Counter
from collections.abc import Mapping

STYLES = ("trades", "borrows", "sleeps", "wins")
# What a style is worked out from, besides results. These are names in `luck_model.habits.COUNTS`.
STYLE_HABITS = ("turns", "offers", "loans", "bought", "skipped")

_USUAL_OFFERS, _USUAL_LOANS = 0.015, 0.015  # a turn: half way between never and often


class StyleEvidence:
    """One player's habits and results, added up over games."""

    def __init__(self) -> None:
        self._habits: Counter[str] = Counter()
        self._games, self._wins, self._even_wins = 0, 0.0, 0.0

    def add(self, habits: Mapping[str, int], win: float, seats: int) -> None:
        self._habits.update(habits)
        self._games += 1
        self._wins += win
        self._even_wins += 1 / seats

    def style(self) -> list[float]:
        """Return a number for each of STYLES, mostly from -1 to 1. With no games, each is 0."""
        habits, turns = self._habits, self._habits["turns"] + 1
        offers, loans = habits["offers"] / turns, habits["loans"] / turns
        skipped = habits["skipped"] / (habits["skipped"] + habits["bought"] + 1)
        strength = math.log((max(self._wins, 0) + 1.5) / (self._even_wins + 1.5))
        trust = self._games / (self._games + 1)
        return [
            trust * (offers - _USUAL_OFFERS) / (offers + _USUAL_OFFERS),
            trust * (loans - _USUAL_LOANS) / (loans + _USUAL_LOANS),
            trust * (min(skipped, 0.6) * 3 - 0.3),
            max(strength, -1.5),
        ]
