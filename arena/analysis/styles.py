"""A player's style over several games: four numbers that the luck model can be told beforehand."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

STYLES = ("trades", "borrows", "sleeps", "strength")
UNKNOWN = (0.0,) * len(STYLES)
WEAKEST = -2.0  # a strength is the logarithm of a share of the wins, over an even share
# What a style is worked out from, besides results. These are names in `luck_model.habits.COUNTS`.
STYLE_HABITS = ("turns", "offers", "loans", "bought", "skipped")

_USUAL_OFFERS, _USUAL_LOANS = 0.015, 0.015  # a turn: half way between never and often
_WINS_ASSUMED = 2.0  # a guess at strength weighs as much as the games that would give this many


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

    def style(self, guess: Sequence[float] = UNKNOWN) -> list[float]:
        """Return a number for each of STYLES, mostly from -1 to 1. With no games, it is `guess`."""
        habits, turns = self._habits, self._habits["turns"] + 1
        offers, loans = habits["offers"] / turns, habits["loans"] / turns
        skipped = habits["skipped"] / (habits["skipped"] + habits["bought"] + 1)
        seen = (
            (offers - _USUAL_OFFERS) / (offers + _USUAL_OFFERS),
            (loans - _USUAL_LOANS) / (loans + _USUAL_LOANS),
            min(skipped, 0.6) * 3 - 0.3,
        )
        trust = self._games / (self._games + 2)
        style = [was + trust * (now - was) for was, now in zip(guess, seen, strict=False)]
        wins = max(self._wins, 0) + _WINS_ASSUMED * math.exp(guess[-1])
        return [*style, max(math.log(wins / (self._even_wins + _WINS_ASSUMED)), WEAKEST)]


def at_one_table(styles: Sequence[Sequence[float]]) -> list[list[float]]:
    """Return a table's styles, with each one's strength counted from the table's mean."""
    mean = fmean(style[-1] for style in styles)
    return [[*style[:-1], style[-1] - mean] for style in styles]
