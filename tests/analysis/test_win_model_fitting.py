"""Training the win model, and measuring it."""

import numpy as np
import pytest

from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import Network, load_network
from benchmarks.win_model import self_play
from benchmarks.win_model.calibration import best_exponent, calibration, log_losses, worth_shares
from benchmarks.win_model.learning import (
    BATCH,
    TrainingSet,
    gradient,
    learn,
    training_sets_of,
    untrained,
)


@pytest.fixture(scope="module")
def games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self_play, "GAMES", {"mortgage": 1})
        return self_play.samples("test", 60, explore=True)


def loss(games, network):
    forecasts = [network.chances(features(game.board_tables, game.arrays)[1]) for game in games]
    return log_losses(games, forecasts).mean()


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    network = Network(*[weights.astype(float) for weights in untrained(5, rng)])
    inputs, solvent = rng.normal(size=(6, 3, 5)), np.array([[1, 1, 1], [1, 0, 1]] * 3, dtype=float)
    targets = np.array([[0.2, 0.3, 0.5], [1, 0, 0]] * 3)

    def entropy(network):
        chances = network.run(inputs, solvent).chances
        return -(targets * np.log(chances + 1 - solvent)).sum() / BATCH

    for name, slope in gradient(network, inputs, solvent, targets)._asdict().items():
        nudge = rng.normal(size=slope.shape) * 1e-7
        moved = network._replace(**{name: getattr(network, name) + nudge})
        assert entropy(moved) - entropy(network) == pytest.approx((slope * nudge).sum(), rel=1e-3)


def test_the_shipped_model_beats_net_worth_share_on_games_it_has_not_seen(games):
    tuned = worth_shares(games, best_exponent(games))
    assert loss(games, load_network()) < log_losses(games, tuned).mean()


def test_fitting_learns_and_saves_what_it_learnt(games, tmp_path):
    training_sets = training_sets_of(games[:40])
    *_, network = learn(training_sets, epochs=3)
    network.save(tmp_path / "weights.npz", training_sets[0].names)
    even = log_losses(games[40:], worth_shares(games[40:], 0)).mean()
    assert loss(games[40:], load_network(tmp_path / "weights.npz")) < 0.9 * even


def test_a_result_is_not_credited_to_positions_before_a_random_deal(games):
    game = next(game for game in games if game.interruptions)
    training_set, last = TrainingSet([game]), game.interruptions[-1]
    training_set.update_targets(load_network(), trace=1)
    assert training_set.targets[last + 1] == pytest.approx(game.result)
    assert training_set.targets[last] == pytest.approx(training_set.chances(load_network())[last])


def test_calibration_tells_an_oracle_from_a_boaster(games):
    def always(pick):
        return [np.tile(pick(game.result), (len(game.worths), 1)) for game in games]

    assert calibration(games, always(np.array))[1] == pytest.approx(0)
    assert calibration(games, always(lambda result: np.roll(result, 1)))[1] > 0.3
