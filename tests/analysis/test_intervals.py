"""Intervals and gaps hold the truth as often as they say."""

import numpy as np
import pytest
from scipy.stats import binomtest

from arena.analysis.intervals import Gap, gap, mean_interval, wilson
from benchmarks.statistics.simulated import UNEQUAL, false_calls, share_coverage
from benchmarks.statistics.synthetic_deals import EQUAL_ENTRANTS

FOUR_SEATS = [name for name in EQUAL_ENTRANTS if name.startswith("4")]


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (450, 1000)])
def test_wilson_agrees_with_scipy(wins, games):
    assert wilson(wins, games) == pytest.approx(
        tuple(binomtest(wins, games).proportion_ci(method="wilson")), abs=1e-9
    )


@pytest.mark.parametrize("table", FOUR_SEATS)
@pytest.mark.parametrize("deals", [10, 25, 50])
def test_among_equals_the_interval_holds_the_truth_93_to_97_percent_of_the_time(table, deals):
    assert 0.93 <= share_coverage(EQUAL_ENTRANTS[table], deals, 2000) <= 0.97


@pytest.mark.parametrize("table", EQUAL_ENTRANTS)
def test_five_deals_are_enough_for_93_percent(table):
    assert share_coverage(EQUAL_ENTRANTS[table], 5, 1000) >= 0.93


@pytest.mark.parametrize("table", FOUR_SEATS)
@pytest.mark.parametrize("deals", [5, 25])
def test_equals_are_seldom_told_apart(table, deals):
    assert false_calls(EQUAL_ENTRANTS[table], deals, 1000) <= 0.07


@pytest.mark.parametrize("share", [0.0, 0.25, 1.0, -0.05, 1.1])
@pytest.mark.parametrize("deals", [1, 2, 5, 200])
def test_deals_that_all_agree_still_give_an_interval(share, deals):
    low, high = mean_interval([share] * deals, 4)
    assert 0 <= low <= min(max(share, 0), 1) <= high <= 1
    assert high - low > (0.1 if deals <= 5 else 0)


def test_five_deals_that_were_fitted_on_each_other_still_give_about_95_percent():
    """The share and both variances are those of a `landlord` against three `hoarder`s."""
    rng, truth = np.random.default_rng(0), 0.745
    runs = rng.normal(truth, 0.028**0.5, (2000, 5)) + rng.normal(0, 0.05, (2000, 1))
    intervals = (mean_interval(deals, 4, adjusted=True) for deals in runs.tolist())
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.945


def test_a_fluke_or_two_do_not_lift_an_outsider():
    assert share_coverage(UNEQUAL["an outsider (0.2%), duplicates"], 10, 1000) >= 0.93


def test_less_noise_gives_a_narrower_interval():
    noisy, quiet = mean_interval([0, 0.5] * 25, 4), mean_interval([0.2, 0.3] * 25, 4)
    assert quiet[1] - quiet[0] < (noisy[1] - noisy[0]) / 4


def test_a_gap_cancels_what_both_had_in_common():
    dice = [0.0, 0.4] * 20
    ahead = {deal: luck + 0.05 for deal, luck in enumerate(dice)}
    assert gap(ahead, dict(enumerate(dice)), 4).is_clear
    assert not gap(ahead, dict(enumerate(dice, 100)), 4).is_clear


def test_half_the_margin_takes_four_times_the_deals():
    assert Gap(size=0.05, margin=0.1, deals=20).more_deals == 60
    assert Gap(size=0.0, margin=0.1, deals=20).more_deals is None
