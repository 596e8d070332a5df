"""Made-up deals whose truth is known, for checking the statistics."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class SyntheticTable:
    """Entrants of known skill, whose games are drawn and not played.

    A performance is skill, plus the seat's dice, plus noise. The best performance wins.
    """

    skills: tuple[float, ...]
    dice: float  # How much of the chance is the dice, which all games of a deal share.
    luck_known: float = 0.0  # How much of the chance luck adjustment sees.

    @property
    def adjusted(self) -> bool:
        return self.luck_known > 0

    def performances(self, chance: np.random.Generator, deals: int) -> tuple[Floats, Floats]:
        """Return the part that luck adjustment sees and the whole, by deal, game and entrant."""
        seats = len(self.skills)
        seat_of = (np.arange(seats)[:, None] + np.arange(seats)) % seats

        def draw() -> Floats:
            shared = chance.normal(size=(deals, seats))[:, seat_of]
            own = chance.normal(size=(deals, seats, seats))
            return np.asarray(self.dice**0.5 * shared + (1 - self.dice) ** 0.5 * own)

        seen = self.luck_known**0.5 * draw()
        return seen, np.array(self.skills) + seen + (1 - self.luck_known) ** 0.5 * draw()

    def shares(self, chance: np.random.Generator, deals: int) -> Floats:
        """Return each entrant's win share by deal, less a luck whose mean is zero."""
        seen, whole = self.performances(chance, deals)
        wins = (whole == whole.max(axis=2, keepdims=True)).astype(float)
        odds = np.exp(1.3 * seen / (1 - self.luck_known) ** 0.5)
        luck = odds / odds.sum(axis=2, keepdims=True) - 1 / len(self.skills)
        return np.asarray((wins - luck).mean(axis=1))

    def rankings(self, chance: np.random.Generator, deals: int) -> list[list[dict[int, int]]]:
        """Return each entrant's rank, by deal and game."""
        ranks = (-self.performances(chance, deals)[1]).argsort(axis=2).argsort(axis=2) + 1
        return [[dict(enumerate(game)) for game in deal] for deal in ranks.tolist()]

    def true_shares(self) -> Floats:
        if len(set(self.skills)) == 1:
            return np.full(len(self.skills), 1 / len(self.skills))
        return np.asarray(self.shares(np.random.default_rng(0), 100_000).mean(axis=0))


EQUAL_ENTRANTS = {
    "4 seats, unrelated games": SyntheticTable((0, 0, 0, 0), dice=0.0),
    "4 seats, duplicates": SyntheticTable((0, 0, 0, 0), dice=0.7),
    "4 seats, duplicates and luck": SyntheticTable((0, 0, 0, 0), dice=0.7, luck_known=0.7),
    "2 seats, unrelated games": SyntheticTable((0, 0), dice=0.0),
    "2 seats, duplicates and luck": SyntheticTable((0, 0), dice=0.7, luck_known=0.7),
    "8 seats, duplicates": SyntheticTable((0,) * 8, dice=0.7),
}
