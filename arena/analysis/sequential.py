"""A test that may stop after any deal and still keeps its error rates.

Two gamblers bet on each deal's win share: one that it is above `par`, one that it is below `clear`.
If a gambler is wrong the bets are at best fair, so by Ville's inequality the chance of ever
multiplying the stake by 1 / ERROR_RATE is at most ERROR_RATE. That needs no assumption about how
the games within a deal are related.

Games that are independent can each take a bet of their own, on the result less its luck. Their
means differ with the seat, but a product of factors is at most the power of their mean, so a whole
deal is still at best fair.
"""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

Verdict = Literal["passed", "failed"]

ERROR_RATE = 0.05
# Each gambler splits the stake among these parts of the largest bet that cannot go below zero.
BET_SIZES = (0.2, 0.5, 0.9)
ADJUSTED_BET_SIZES = (0.95,)  # that largest bet is small beside what an adjusted game can bear
# A bet needs a worst case, so the luck that is taken off a game is counted only up to this.
LUCK_LIMIT = 1.1


@dataclass(slots=True)
class SequentialTest:
    """Decides, one deal at a time, whether a win share is above `par` or below `clear`.

    It passes a share of `par` or less, or fails one of `clear` or more, at most 5% of times.
    """

    par: float = 0.25
    clear: float = 0.35
    verdict: Verdict | None = None
    adjusted: bool = False  # it is given each game's result, less luck within LUCK_LIMIT
    _above: dict[float, float] = field(init=False)  # each stake, by its size of bet
    _below: dict[float, float] = field(init=False)

    def __post_init__(self) -> None:
        self._above = dict.fromkeys(ADJUSTED_BET_SIZES if self.adjusted else BET_SIZES, 1.0)
        self._below = dict(self._above)

    def add(self, *results: float) -> Verdict | None:
        """Take one deal: its win share, or each independent game. The first verdict is final."""
        if self.verdict is None:
            reach = LUCK_LIMIT * self.adjusted
            for size in self._above:
                for result in results:
                    self._above[size] *= 1 + size * (result - self.par) / (self.par + reach)
                    self._below[size] *= 1 + size * (self.clear - result) / (1 - self.clear + reach)
            if fmean(self._above.values()) >= 1 / ERROR_RATE:
                self.verdict = "passed"
            elif fmean(self._below.values()) >= 1 / ERROR_RATE:
                self.verdict = "failed"
        return self.verdict
