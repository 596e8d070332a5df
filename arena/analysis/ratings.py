"""Plackett-Luce ratings on an Elo scale, with intervals that count a deal as one observation."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import choix
import numpy as np
from numpy.typing import NDArray

from arena.analysis.intervals import CONFIDENCE, Gap, Interval, guess_weight, quantile

Ranks = Mapping[int, int]  # One game: each entrant's index to its rank. Ties share a rank.
Pick = tuple[int, tuple[int, ...]]  # Who came next, and who else could have.

AVERAGE = 1500.0
ELO = 400 / math.log(10)
# Everyone starts with this part of a win, so that never losing is not an infinite rating.
PRIOR_WINS = 0.5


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


def rate(entrants: int, deals: Sequence[Sequence[Ranks]]) -> Ratings:
    """Fit ratings to whole finishing orders, given as the games of each deal."""
    by_deal = [[pick for game in deal for pick in _picks(game)] for deal in deals]
    picks = [pick for deal in by_deal for pick in deal]
    strength = choix.ilsr_top1(
        entrants, picks, alpha=PRIOR_WINS / entrants, max_iter=5000, tol=1e-6
    )
    played = Counter(entrant for deal in deals for entrant in {e for game in deal for e in game})
    counts = [played[entrant] for entrant in range(entrants)]
    covariance = _covariance(np.exp(strength), by_deal, counts)
    return Ratings(AVERAGE + ELO * (strength - strength.mean()), ELO**2 * covariance, counts)


def _picks(game: Ranks) -> Iterator[Pick]:
    """Yield a finishing order as one pick after another.

    Tied players are picked from the same field.
    """
    for entrant, rank in game.items():
        others = tuple(e for e, theirs in game.items() if theirs >= rank and e != entrant)
        if others:
            yield entrant, others


def _covariance(
    weights: NDArray[np.float64], by_deal: Sequence[Sequence[Pick]], played: Sequence[int]
) -> NDArray[np.float64]:
    """Return the sandwich estimate, which allows for the games of one deal being related."""
    size = len(weights)
    information, shown = np.zeros((size, size)), np.zeros((size, size))
    for deal in by_deal:
        score = np.zeros(size)
        for (picked, others), times in Counter(deal).items():
            field = [picked, *others]
            chance = weights[field] / weights[field].sum()
            score[picked] += times
            score[field] -= times * chance
            information[np.ix_(field, field)] += times * (
                np.diag(chance) - np.outer(chance, chance)
            )
        shown += np.outer(score, score)
    deals = max(1, round(float(np.mean(played))))
    weight = guess_weight(deals)
    blended = (deals * shown + weight * information) / (deals - 1 + weight)
    prior = PRIOR_WINS * np.eye(size)
    centred = np.eye(size) - 1 / size
    bread = centred @ np.linalg.inv(information + prior)
    return np.asarray(bread @ (blended + prior) @ bread.T, dtype=np.float64)


def _standard_errors(deals: int, confidence: float) -> float:
    return quantile(deals - 1 + guess_weight(max(deals, 1)), confidence)
