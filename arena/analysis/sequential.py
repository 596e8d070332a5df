"""Tests that may stop after any deal and still keep their error rates.

Two gamblers bet on each deal's result: one that it is above `par`, one that it is below `clear`.
If a gambler is wrong the bets are at best fair, so by Ville's inequality the chance of ever
multiplying the stake by 1 / ERROR_RATE is at most ERROR_RATE. That needs no assumption about how
the games within a deal are related, and each bet may be sized from the deals before it.

Games that are independent can each take a bet of their own, on the result less its luck. Their
means differ with the seat, but a product of factors is at most the power of their mean, so a whole
deal is still at best fair.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Literal, NamedTuple

Verdict = Literal["passed", "failed"]

ERROR_RATE = 0.05
# Each gambler splits the stake among these parts of the largest bet that cannot go below zero.
BET_SIZES = (0.2, 0.5, 0.9)
ADJUSTED_BET_SIZES = (0.95,)  # that largest bet is small beside what an adjusted game can bear
# A bet needs a worst case, so the luck that is taken off a game is counted only up to this.
LUCK_LIMIT = 1.1

# In a GapTest most of the stake goes on a size that suits the deals so far. The rest goes on
# BET_SIZES, which keeps the interval narrow when that size is small.
GAP_STAKES = (0.91, 0.03, 0.03, 0.03)
LARGEST_SIZE = 0.9
LUCK_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0)
FIRST_VARIANCE = 0.5  # counted as one more result, since the first few may agree by accident
REFIT_GROWTH = 1.1  # the bets are sized anew when the results have grown by this factor
INTERVAL_STEPS = 10_000  # from a gap of 0 to one of 1


class _Bet(NamedTuple):
    result: float
    worst: float  # the lowest that the result could have been
    sizes: Sequence[float]  # one for each part of the stake


@dataclass(slots=True)
class _Gambler:
    """Bets that results average more than `par`. To bet on less, negate both."""

    par: float
    stakes: Sequence[float]  # they add up to 1 at first

    def settle(self, bet: _Bet) -> None:
        gain = (bet.result - self.par) / (self.par - bet.worst)
        self.stakes = [
            stake * (1 + size * gain) for stake, size in zip(self.stakes, bet.sizes, strict=True)
        ]

    @property
    def has_won(self) -> bool:
        return sum(self.stakes) >= 1 / ERROR_RATE


def _verdict(above: _Gambler, below: _Gambler) -> Verdict | None:
    return "passed" if above.has_won else "failed" if below.has_won else None


@dataclass(slots=True)
class SequentialTest:
    """Decides, one deal at a time, whether a win share is above `par` or below `clear`.

    It passes a share of `par` or less, or fails one of `clear` or more, at most 5% of times.
    """

    par: float = 0.25
    clear: float = 0.35
    verdict: Verdict | None = None
    adjusted: bool = False  # it is given each game's result, less luck within LUCK_LIMIT
    _sizes: Sequence[float] = field(init=False)
    _above: _Gambler = field(init=False)
    _below: _Gambler = field(init=False)

    def __post_init__(self) -> None:
        self._sizes = ADJUSTED_BET_SIZES if self.adjusted else BET_SIZES
        stakes = [1 / len(self._sizes)] * len(self._sizes)
        self._above, self._below = _Gambler(self.par, stakes), _Gambler(-self.clear, stakes)

    def add(self, *results: float) -> Verdict | None:
        """Take one deal: its win share, or each independent game. The first verdict is final."""
        if self.verdict is None:
            reach = LUCK_LIMIT * self.adjusted
            for result in results:
                self._above.settle(_Bet(result, -reach, self._sizes))
                self._below.settle(_Bet(-result, -1 - reach, self._sizes))
            self.verdict = _verdict(self._above, self._below)
        return self.verdict


class Lead(NamedTuple):
    """One player's result less another's."""

    wins: float  # from -1 to 1
    luck: float = 0.0  # it averages zero, and is within twice LUCK_LIMIT


class GapTest:
    """Decides, one deal at a time, whether the gap between two win shares is above `par`.

    It passes a gap of `par` or less, or fails one of `clear` or more, at most 5% of times.
    """

    def __init__(self, par: float, clear: float) -> None:
        self.verdict: Verdict | None = None
        self._above = _GapGambler(par, clear - par)
        self._below = _GapGambler(-clear, clear - par)

    def add(self, *leads: Lead) -> Verdict | None:
        """Take one deal: its mean lead, or each independent one. The first verdict is final."""
        if self.verdict is None:
            self._above.add(leads)
            self._below.add([Lead(-wins, -luck) for wins, luck in leads])
            self.verdict = _verdict(self._above.gambler, self._below.gambler)
        return self.verdict

    @property
    def gap(self) -> float:
        """The mean lead so far, less its luck."""
        return min(1.0, max(-1.0, self._above.sums.mean(luck_weight=1)))

    def interval(self) -> tuple[float, float]:
        """Return the gaps that the bets have not ruled out, so it agrees with the verdict.

        Each end is wrong at most 5% of times, whenever play stops.
        """
        return min(self.gap, self._above.lowest()), max(self.gap, -self._below.lowest())

    def rules_out(self, gap: float) -> bool:
        """Return whether the same bets, made against this gap, would have won."""
        return self._above.would_beat(gap) or self._below.would_beat(-gap)


@dataclass(slots=True)
class _Sums:
    """What gives the mean and the variance of some leads, with any part of their luck off."""

    count: int = 0
    wins: float = 0.0
    luck: float = 0.0
    wins_squared: float = 0.0
    luck_squared: float = 0.0
    products: float = 0.0

    def add(self, wins: float, luck: float) -> None:
        self.count += 1
        self.wins += wins
        self.luck += luck
        self.wins_squared += wins * wins
        self.luck_squared += luck * luck
        self.products += wins * luck

    def mean(self, luck_weight: float) -> float:
        return (self.wins - luck_weight * self.luck) / max(1, self.count)

    def variance(self, luck_weight: float) -> float:
        squares = self.wins_squared - 2 * luck_weight * self.products
        squares += luck_weight**2 * self.luck_squared - self.count * self.mean(luck_weight) ** 2
        return (squares + FIRST_VARIANCE) / (self.count + 1)


class _GapGambler:
    """A gambler on leads, who sizes each bet and weighs its luck by the deals before it.

    Taking luck off makes results vary less, but worsens the worst case and so limits the bet.
    Between players that seldom differ, the raw wins decide sooner.
    """

    def __init__(self, par: float, margin: float) -> None:
        self.gambler, self.sums = _Gambler(par, GAP_STAKES), _Sums()
        self._margin = margin
        self._bets: list[_Bet] = []
        self._fit()

    def add(self, leads: Sequence[Lead]) -> None:
        for wins, luck in leads:
            bet = _Bet(wins - self._luck_weight * luck, self._worst, self._sizes)
            self.gambler.settle(bet)
            self._bets.append(bet)
            self.sums.add(wins, luck)
        if self.sums.count >= self._next_fit:
            self._fit()

    def would_beat(self, par: float) -> bool:
        """Return whether the same bets would have won against another par. A lower is easier."""
        gambler = _Gambler(par, GAP_STAKES)
        for bet in self._bets:
            gambler.settle(bet)
        return gambler.has_won

    def lowest(self) -> float:
        """Return the highest par that the bets would have beaten, or -1."""
        steps = range(1 - INTERVAL_STEPS, INTERVAL_STEPS)
        beaten = bisect_left(steps, True, key=lambda n: not self.would_beat(n / INTERVAL_STEPS))
        return (beaten - INTERVAL_STEPS) / INTERVAL_STEPS

    def _fit(self) -> None:
        _, size, self._luck_weight = max(map(self._best_bet, LUCK_WEIGHTS))
        self._sizes, self._worst = (size, *BET_SIZES), _worst_lead(self._luck_weight)
        self._next_fit = REFIT_GROWTH * self.sums.count

    def _best_bet(self, luck_weight: float) -> tuple[float, float, float]:
        """Return how fast the stake should grow with this weight, the best size, and the weight."""
        par, variance = self.gambler.par, self.sums.variance(luck_weight)
        # It expects to be right by the margin, or by more once the deals clearly show more.
        doubt = sqrt(variance / (self.sums.count + 1))
        edge = max(self._margin, self.sums.mean(luck_weight) - doubt - par)
        largest_loss, square = par - _worst_lead(luck_weight), variance + edge**2
        size = min(LARGEST_SIZE, largest_loss * edge / square)
        rate = size / largest_loss
        return rate * edge - rate**2 * square / 2, size, luck_weight


def _worst_lead(luck_weight: float) -> float:
    return -1 - 2 * LUCK_LIMIT * luck_weight
