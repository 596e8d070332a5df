"""Plackett-Luce ratings on an Elo scale, with intervals that count a deal as one observation."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from choix.convergence import NormOfDifferenceTest
from choix.utils import exp_transform, log_transform, statdist
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arena.analysis.intervals import CONFIDENCE, Gap, Interval, guess_weight, quantile

Ranks = Mapping[int, int]  # One game: each entrant's index to its rank. Ties share a rank.
Pick = tuple[int, list[int]]  # Who came next, and all who could have.

AVERAGE = 1500.0
ELO = 400 / math.log(10)
# Everyone starts with this part of a win, so that never losing is not an infinite rating.
PRIOR_WINS = 0.5
MOST_STEPS = 5000


@dataclass(frozen=True, slots=True)
class Ratings:
    """Fitted ratings by entrant's index, with their covariance and the deals that each played."""

    values: NDArray[np.float64]
    covariance: NDArray[np.float64]
    deals: Sequence[int]

    def rating(self, entrant: int) -> float:
        return float(self.values[entrant])

    def interval(self, entrant: int) -> Interval:
        error = math.sqrt(self.covariance[entrant, entrant])
        margin = _standard_errors(self.deals[entrant], CONFIDENCE) * error
        return self.rating(entrant) - margin, self.rating(entrant) + margin

    def gap(self, ahead: int, behind: int, confidence: float = CONFIDENCE) -> Gap:
        spread = self.covariance
        variance = spread[ahead, ahead] + spread[behind, behind] - 2 * spread[ahead, behind]
        deals = min(self.deals[ahead], self.deals[behind])
        margin = _standard_errors(deals, confidence) * math.sqrt(variance)
        return Gap(self.rating(ahead) - self.rating(behind), margin, deals)


@dataclass(frozen=True, slots=True)
class _Picks:
    """Finishing orders as sparse tables of ones, with a row for each pick."""

    picked: csr_array  # by entrant
    field: csr_array  # by entrant: who could have been picked
    deal: csr_array  # by deal

    @classmethod
    def of(cls, entrants: int, deals: Sequence[Sequence[Ranks]]) -> "_Picks":
        picks = [
            (n, *pick) for n, deal in enumerate(deals) for game in deal for pick in _picks(game)
        ]
        return cls(
            _ones([[picked] for _, picked, _ in picks], entrants),
            _ones([field for _, _, field in picks], entrants),
            _ones([[deal] for deal, _, _ in picks], len(deals)),
        )


def rate(entrants: int, deals: Sequence[Sequence[Ranks]]) -> Ratings:
    """Fit ratings to whole finishing orders, given as the games of each deal."""
    picks = _Picks.of(entrants, deals)
    strength = _fit(picks)
    played = Counter(entrant for deal in deals for entrant in {e for game in deal for e in game})
    counts = [played[entrant] for entrant in range(entrants)]
    covariance = _covariance(np.exp(strength), picks, counts)
    return Ratings(AVERAGE + ELO * (strength - strength.mean()), ELO**2 * covariance, counts)


def _picks(game: Ranks) -> Iterator[Pick]:
    """Yield a finishing order as one pick after another.

    Tied players are picked from the same field.
    """
    for entrant, rank in game.items():
        field = [each for each, theirs in game.items() if theirs >= rank]
        if len(field) > 1:
            yield entrant, field


def _ones(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns)), columns, starts), (len(rows), width))


def _fit(picks: _Picks) -> NDArray[np.float64]:
    """Return what choix.ilsr_top1 does, whose loop over the picks is too slow for a live report."""
    size = picks.field.shape[1]
    strength, converged = np.zeros(size), NormOfDifferenceTest(1e-6, order=1)
    for _ in range(MOST_STEPS):
        pulls = picks.picked.multiply(1 / (picks.field @ exp_transform(strength))[:, None])
        flows = PRIOR_WINS / size + (picks.field.T @ pulls).toarray()
        strength = log_transform(statdist(flows - np.diag(flows.sum(axis=1))))
        if converged(strength):
            break
    return strength


def _covariance(
    weights: NDArray[np.float64], picks: _Picks, played: Sequence[int]
) -> NDArray[np.float64]:
    """Return the sandwich estimate, which allows for the games of one deal being related."""
    size = len(weights)
    chances = picks.field.multiply(weights).multiply(1 / (picks.field @ weights)[:, None]).tocsr()
    information = np.diag(chances.sum(axis=0)) - (chances.T @ chances).toarray()
    scores = picks.deal.T @ (picks.picked - chances)
    shown = (scores.T @ scores).toarray()
    deals = max(1, round(float(np.mean(played))))
    weight = guess_weight(deals)
    blended = (deals * shown + weight * information) / (deals - 1 + weight)
    prior = PRIOR_WINS * np.eye(size)
    centred = np.eye(size) - 1 / size
    bread = centred @ np.linalg.inv(information + prior)
    return np.asarray(bread @ (blended + prior) @ bread.T, dtype=np.float64)


def _standard_errors(deals: int, confidence: float) -> float:
    return quantile(deals - 1 + guess_weight(max(deals, 1)), confidence)
