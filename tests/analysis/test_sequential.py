"""The gauntlet's sequential test keeps its error rates."""

import pytest

from arena.analysis.sequential import SequentialTest
from benchmarks.statistics.simulated import LUCK_MODELS, adjusted_verdicts, gauntlet_verdicts


@pytest.mark.parametrize("related", [0.0, 0.5, 1.0])
def test_the_stated_error_rates_hold_however_a_deals_games_are_related(related):
    assert gauntlet_verdicts(0.25, related, 500)[0]["passed"] <= 0.05 * 500
    assert gauntlet_verdicts(0.35, related, 500)[0]["failed"] <= 0.05 * 500


def test_a_clear_case_is_decided_rightly_and_soon():
    strong, strong_games = gauntlet_verdicts(0.6, 0.0, 200)
    weak, weak_games = gauntlet_verdicts(0.05, 0.0, 200)
    assert (strong["passed"], weak["failed"]) == (200, 200)
    assert max(strong_games, weak_games) < 50


@pytest.mark.parametrize("luck", LUCK_MODELS)
def test_the_error_rates_hold_for_adjusted_games_however_poor_the_model(luck):
    most = (
        400 * 0.05 + 2 * (400 * 0.05 * 0.95) ** 0.5
    )  # the rate can be so near 5% that noise tells
    assert adjusted_verdicts(0.25, luck, 400)[0]["passed"] <= most
    assert adjusted_verdicts(0.35, luck, 400)[0]["failed"] <= most


def test_adjusted_games_decide_a_close_case_in_half_as_many():
    assert adjusted_verdicts(0.35, "good", 100)[1] < gauntlet_verdicts(0.35, 0.0, 100)[1] / 2


def test_a_deal_is_judged_whole_since_its_first_seats_may_be_the_best():
    assert SequentialTest(adjusted=True).add(*[2.0] * 4) == "passed"
    assert SequentialTest(adjusted=True).add(*[2.0] * 4, *[-1.0] * 2) is None


def test_the_first_verdict_is_final():
    test = SequentialTest()
    assert [test.add(1.0) for _ in range(3)] == [None, None, "passed"]
    assert {test.add(0.0) for _ in range(50)} == {"passed"}
