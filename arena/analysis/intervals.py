"""95% intervals for win shares, and for the gap between two of them. A deal is one observation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import TypeVar

Interval = tuple[float, float]
Deal = TypeVar("Deal")

CONFIDENCE = 0.95
# A few deals can agree by accident, so their spread is blended with that of unrelated games.
# That guess weighs as one deal up to this many deals, and fades beyond.
FEW_DEALS = 5
# Luck adjustment leaves about this much of the variance, and so of the guess.
LEFT_BY_LUCK = 1 / 3
# A few deals whose luck is fitted on each other err together, which their spread hides.
LEFT_BY_FITTED_LUCK = 2 / 3
# So few wins (or losses) can be flukes, which Wilson's interval is known to rule out too soon.
FEW_WINS = 3


def quantile(freedom: float, confidence: float = CONFIDENCE) -> float:
    """Return how many standard errors a two-sided interval reaches, by Student's t."""
    from scipy.special import stdtrit  # Slow to import, and `wilson` does without it.

    return float(stdtrit(max(freedom, 1.0), (1 + confidence) / 2))


def guess_weight(deals: int) -> float:
    """Return how many deals' worth of trust goes to the spread that unrelated games would have."""
    return min(1.0, FEW_DEALS / deals)


def wilson(wins: float, games: int) -> Interval:
    """Return Wilson's interval for a share of independent games."""
    if not games:
        return 0.0, 1.0
    reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / games
    return _score_interval(wins / games, reach, 0.0)


def mean_interval(
    deals: Sequence[float], games_a_deal: float = 1.0, adjusted: bool = False, fitted: bool = True
) -> Interval:
    """Return the interval for a win share, given its value in each deal.

    It is Wilson's interval with the variance that the deals show, so it narrows as duplicates and
    luck adjustment remove noise, and is never empty. An adjusted value may lie outside 0 to 1.
    Its luck was `fitted` on the other deals, unless release 1 scored them.
    """
    count = len(deals)
    if count < 2:
        return 0.0, 1.0
    share = clamp(fmean(deals))
    variance = _variance(deals, _guess(share * (1 - share), games_a_deal, adjusted, fitted))
    # Up to what unrelated games would show, the variance moves with the share, as a binomial's.
    scale = 1 / games_a_deal
    if 0 < share < 1:
        scale = min(scale, variance / (share * (1 - share)))
    rest = max(0.0, variance - scale * share * (1 - share))
    reach = quantile(count - 1 + guess_weight(count)) ** 2 / count
    low, high = _score_interval(share, reach * scale, reach * rest)
    if rest and not all(0 <= value <= 1 for value in deals):
        # Mostly the adjustment's own noise, which does not shrink towards 0 or 1 as wins' does.
        margin = math.sqrt(reach * variance)
        low, high = clamp(min(low, share - margin)), clamp(max(high, share + margin))
    few = FEW_WINS / (count * games_a_deal)
    return 0.0 if share <= few else low, 1.0 if 1 - share <= few else high


def clamp(share: float) -> float:
    """Return the nearest value from 0 to 1."""
    return min(1.0, max(0.0, share))


@dataclass(frozen=True, slots=True)
class Gap:
    """How far one entrant is ahead of another, and the 95% margin of error of that."""

    size: float
    margin: float
    deals: int

    @property
    def is_clear(self) -> bool:
        return self.size > self.margin

    @property
    def more_deals(self) -> int | None:
        """About how many more deals would make it clear, if it stayed this size."""
        if self.size < 1e-6 or math.isinf(self.margin):
            return None
        more = max(1.0, self.deals * ((self.margin / self.size) ** 2 - 1))
        digits = 1 - math.floor(math.log10(more))
        return math.ceil(round(more, digits))


def gap(
    ahead: Mapping[Deal, float],
    behind: Mapping[Deal, float],
    games_a_deal: float = 1.0,
    adjusted: bool = False,
    fitted: bool = True,
) -> Gap:
    """Compare two entrants' win shares by deal. The deals that both played count as pairs."""
    deals = min(len(ahead), len(behind))
    if not deals:
        return Gap(0.0, math.inf, 0)
    first, second = fmean(ahead.values()), fmean(behind.values())
    if deals < 2:
        return Gap(first - second, math.inf, deals)
    pulls = {deal: (value - first) / len(ahead) for deal, value in ahead.items()}
    for deal, value in behind.items():
        pulls[deal] = pulls.get(deal, 0.0) - (value - second) / len(behind)
    # At one table a win for one is a loss for the other: were they equal, this is the variance.
    unrelated = _guess(max(clamp(first) + clamp(second), 1 / deals), games_a_deal, adjusted, fitted)
    weight = guess_weight(deals)
    squares = deals**2 * math.fsum(pull * pull for pull in pulls.values())
    freedom = deals - 1 + weight
    variance = (squares + weight * unrelated) / freedom
    return Gap(first - second, quantile(freedom) * math.sqrt(variance / deals), deals)


def _guess(of_a_game: float, games_a_deal: float, adjusted: bool, fitted: bool) -> float:
    left = LEFT_BY_FITTED_LUCK if fitted else LEFT_BY_LUCK
    return of_a_game / games_a_deal * (left if adjusted else 1)


def _variance(deals: Sequence[float], guess: float) -> float:
    mean, weight = fmean(deals), guess_weight(len(deals))
    squares = math.fsum((value - mean) ** 2 for value in deals)
    return (squares + weight * guess) / (len(deals) - 1 + weight)


def _score_interval(share: float, moving: float, fixed: float) -> Interval:
    """Return the range of all p with (share - p)^2 <= moving * p * (1 - p) + fixed."""
    middle = (share + moving / 2) / (1 + moving)
    half = math.sqrt(middle**2 - (share**2 - fixed) / (1 + moving))
    return clamp(min(share, middle - half)), clamp(max(share, middle + half))
