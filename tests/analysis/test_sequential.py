"""The sequential tests of the gauntlet and of a comparison keep their error rates."""

import pytest

from arena.analysis.sequential import GapTest, Lead, SequentialTest
from benchmarks.statistics.compared import made_up, simulate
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


@pytest.mark.parametrize("name", made_up())
@pytest.mark.parametrize(
    ("gap", "par", "clear", "wrong"),
    [(0, 0, 0.2, "passed"), (0.2, 0, 0.2, "failed"), (-0.2, -0.2, 0, "passed")],
)
def test_a_comparison_keeps_its_error_rates_on_awkward_results(name, gap, par, clear, wrong):
    runs = simulate(made_up()[name], gap, par, clear, 100, name)
    most = 5 + 2 * (100 * 0.05 * 0.95) ** 0.5
    assert runs.verdicts[wrong] <= most and runs.misses <= most and not runs.verdicts[None]


@pytest.mark.parametrize("margin", [0.01, 0.05, 0.3])
def test_equal_deals_are_proof_only_once_a_rare_loss_would_have_shown(margin):
    test = GapTest(-margin, 0)
    deals = next(n for n in range(1, 1000) if test.add(Lead(0)))
    assert test.verdict == "passed" and deals < 4 / margin
    assert (1 - margin) ** deals <= 0.05  # the chance, for a NEW that loses that part of its deals


def test_luck_that_explains_the_results_shortens_a_comparison_and_noise_does_not_lengthen_it():
    def deals(wins, luck):
        test = GapTest(0, 0.1)
        return next(n for n in range(1, 9999) if test.add(Lead(wins * (-1) ** n, luck(n))))

    assert deals(1, lambda n: 0.7 * (-1) ** n) < deals(1, lambda n: 0) / 3
    assert deals(0.3, lambda n: (-1) ** (n // 2)) < 1.1 * deals(0.3, lambda n: 0)


def test_the_interval_is_what_the_bets_leave_and_ends_at_the_verdict():
    test = GapTest(0, 0.05)
    assert test.interval() == (-1, 1)
    for wins in [1, 0, 1, -0.5] * 20:
        verdict = test.add(Lead(wins))
        low, high = test.interval()
        assert (low >= 0) == (verdict == "passed") and low <= test.gap <= high
    assert test.rules_out(low) and not test.rules_out(low + 0.001) and verdict == "passed"
    assert test.rules_out(high) and not test.rules_out(high - 0.001)
