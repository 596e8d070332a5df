"""Ratings find known strengths, with sound intervals."""

import math

import choix
import numpy as np
import pytest

from arena.analysis.ratings import PRIOR_WINS, rate
from benchmarks.statistics.simulated import rating_coverage
from benchmarks.statistics.synthetic_deals import EQUAL_ENTRANTS


def test_winning_three_in_four_is_191_elo_points():
    ratings = rate(2, [[{0: 1, 1: 2}] * 3 + [{0: 2, 1: 1}]] * 200)
    assert ratings.rating(0) - ratings.rating(1) == pytest.approx(400 * math.log10(3), abs=1)
    assert ratings.rating(0) + ratings.rating(1) == pytest.approx(3000)


def test_true_strengths_are_found_from_finishing_orders():
    truth = np.array([1700, 1550, 1450, 1300])
    performances = truth * math.log(10) / 400 + np.random.default_rng(1).gumbel(size=(600, 4))
    ranks = (-performances).argsort().argsort() + 1
    ratings = rate(4, [[dict(enumerate(game))] for game in ranks.tolist()])
    assert ratings.values == pytest.approx(truth, abs=25)


def test_the_fit_is_that_of_choix():
    orders = [[0, 1, 2], [1, 0, 3], [0, 2, 3], [2, 1, 3]]
    picks = [(order[n], order[n + 1 :]) for order in orders for n in range(2)]
    theirs = choix.ilsr_top1(4, picks, alpha=PRIOR_WINS / 4, tol=1e-6)
    ours = rate(4, [[{each: order.index(each) for each in order}] for order in orders])
    assert ours.values == pytest.approx(1500 + theirs * 400 / math.log(10))


def test_a_tie_favours_nobody():
    ratings = rate(3, [[{0: 1, 1: 1, 2: 3}]] * 5)
    assert ratings.rating(0) == pytest.approx(ratings.rating(1))
    assert ratings.rating(0) > ratings.rating(2)


def test_never_losing_and_never_playing_are_finite():
    ratings = rate(3, [[{0: 1, 1: 2}]] * 30)
    assert all(math.isfinite(end) for entrant in range(3) for end in ratings.interval(entrant))
    assert ratings.gap(0, 1).is_clear
    assert not ratings.gap(0, 2).is_clear


def test_repeating_a_deals_game_is_no_new_evidence():
    games = [{0: 1, 1: 2}, {0: 2, 1: 1}] * 50
    once, four_times = rate(2, [[g] for g in games]), rate(2, [[g] * 4 for g in games])
    assert four_times.interval(0) == pytest.approx(once.interval(0), abs=1)


@pytest.mark.parametrize(("deals", "most"), [(5, 1.0), (25, 0.975)])
def test_among_equals_the_interval_holds_the_truth(deals, most):
    assert 0.93 <= rating_coverage(EQUAL_ENTRANTS["4 seats, duplicates"], deals, 100) <= most
