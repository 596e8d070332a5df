"""A test that may stop after any deal and still keeps its error rates.

Two gamblers bet on each deal's win share: one that it is above `par`, one that it is below `clear`.
If a gambler is wrong the bets are at best fair, so by Ville's inequality the chance of ever
multiplying the stake by 1 / ERROR_RATE is at most ERROR_RATE. That needs no assumption about how
the games within a deal are related.
"""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

Verdict = Literal["passed", "failed"]

ERROR_RATE = 0.05
# Each gambler splits the stake among these parts of the largest bet that cannot go below zero.
BET_SIZES = (0.2, 0.5, 0.9)


@dataclass(slots=True)
class SequentialTest:
    """Decides, one deal at a time, whether a win share is above `par` or below `clear`.

    It passes a share of `par` or less, or fails one of `clear` or more, at most 5% of times.
    """

    par: float = 0.25
    clear: float = 0.35
    verdict: Verdict | None = None
    _above: list[float] = field(default_factory=lambda: [1.0] * len(BET_SIZES))
    _below: list[float] = field(default_factory=lambda: [1.0] * len(BET_SIZES))

    def add(self, share: float) -> Verdict | None:
        """Take one deal's win share, from 0 to 1. The first verdict is final."""
        if self.verdict is None:
            for index, size in enumerate(BET_SIZES):
                self._above[index] *= 1 + size * (share - self.par) / self.par
                self._below[index] *= 1 + size * (self.clear - share) / (1 - self.clear)
            if fmean(self._above) >= 1 / ERROR_RATE:
                self.verdict = "passed"
            elif fmean(self._below) >= 1 / ERROR_RATE:
                self.verdict = "failed"
        return self.verdict
