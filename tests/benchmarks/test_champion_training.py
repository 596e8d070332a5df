"""The champion's training: its gradients, its simplified game, and going on after a stop."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from arena.testing import scenario
from benchmarks.champion import league, self_play, train
from benchmarks.champion.self_play import Table, new_games, untrained
from bots.reference import Champion
from bots.reference.learned.deals.pricing import CUES
from bots.reference.learned.features import features
from bots.reference.learned.reading import read_position
from bots.reference.learned.weights import load_weights
from tests.bots.reference.positions import ORANGE, RED


def assert_is_gradient(network, grads, loss, rng):
    for weights, grad in zip(network, grads, strict=True):
        nudge = rng.normal(0, 1e-6, weights.shape)
        weights += nudge
        above = loss()
        weights -= 2 * nudge
        below = loss()
        weights += nudge
        assert (above - below) / 2 == pytest.approx((grad * nudge).sum(), rel=1e-3)


def test_the_value_networks_gradient_is_that_of_its_loss():
    rng = np.random.default_rng(0)
    value = self_play.Value(*[weights.astype(float) for weights in untrained(5, rng)])
    solvent = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 0], [1, 1, 0]], dtype=float)
    inputs, targets = rng.normal(size=(4, 5, 3)), solvent * rng.random((4, 3))
    targets /= targets.sum(axis=0)

    def loss():
        chances = value.run(inputs, solvent).chances
        return -(targets * np.log(chances + 1 - solvent)).sum() / self_play.BATCH

    grads = self_play.gradient(value, self_play.Samples(inputs, solvent, targets))
    assert_is_gradient(value, grads, loss, rng)


def test_the_acceptance_networks_gradient_is_that_of_its_loss():
    rng = np.random.default_rng(0)
    network = league.Acceptance(*[rng.normal(0, 0.3, w.shape) for w in league.first_guess(rng)])
    cues, accepted = rng.normal(size=(6, CUES)), np.arange(6) % 2

    def loss():
        return np.logaddexp(0, network.log_odds(cues) * (1 - 2 * accepted)).mean()

    assert_is_gradient(network, league.gradient(network, cues, accepted), loss, rng)


@pytest.mark.parametrize("game", ["mortgage", "classic"])
def test_the_simplified_game_charges_the_engines_rents_and_lends_what_it_lends(game):
    owns = {"p1": ["baltic-ave"], "p2": {**dict.fromkeys(ORANGE, 0), **dict.fromkeys(RED, 3)}}
    owns["p2"] |= {"reading-railroad": 0, "short-line-railroad": 0, "boardwalk": 0}
    view = scenario(game, owns=owns).view("p1")
    tiles = list(owns["p2"])
    games = new_games(Table(game, {}, [2], len(tiles)), np.random.default_rng(0))
    games.positions = now = read_position(view, floats=False).arrays.pick(0 * games.all)
    unit, before = games.board.unit, now.balance.copy()
    credit = view.can_borrow() or view.plots["baltic-ave"].mortgage
    assert games.means(now.mover, games.all).funds * unit == pytest.approx(1500 + credit)
    games.land(games.all, np.array([view.plots[tile].place for tile in tiles]))
    paid = (now.balance - before) * unit
    assert paid[1] == pytest.approx([view.rent(tile) for tile in tiles], abs=0.01)
    assert paid[0] == pytest.approx(-paid[1], abs=0.01)


def test_self_play_ends_games_and_its_targets_are_chances():
    games = new_games(Table("pocket", {}, [3, 2], 16), np.random.default_rng(0))
    games.positions.rounds_left[:] = 4
    samples, ended = self_play.play(games, load_weights(Champion.weights).value, turns=20)
    assert ended >= 16
    assert samples.inputs.shape[1] == len(features(games.board, games.positions)[0])
    assert samples.targets.sum(axis=0) == pytest.approx(1, abs=1e-4)
    assert not samples.targets[samples.solvent == 0].any()


def test_training_that_was_stopped_ends_with_the_same_weights(tmp_path, monkeypatch):
    tiny = (Table("mortgage", {}, [3], 4),)
    for name, small in {"USUAL": tiny, "OTHERS": tiny, "TURNS": 3}.items():
        monkeypatch.setattr(self_play, name, small)
    monkeypatch.setattr(train, "SPELLS", 1)
    monkeypatch.setattr(league, "ROUNDS", 3)
    monkeypatch.setattr(league, "STEPS", 5)
    learn, calls = train._learn, []

    def stopping(learner, rate):
        calls.append(rate)
        if len(calls) == train.LEARNERS + 1:
            raise InterruptedError
        return learn(learner, rate)

    def run(folder):
        folder.mkdir(exist_ok=True)
        with ThreadPoolExecutor(1) as pool:
            train.train_value(folder, 2, pool)
            return load_weights(train.train_acceptance(folder, 1, 2, pool))

    whole = run(tmp_path / "whole")
    monkeypatch.setattr(train, "_learn", stopping)
    with pytest.raises(InterruptedError):
        run(tmp_path / "stopped")
    resumed = run(tmp_path / "stopped")
    assert calls.count(calls[0]) == train.LEARNERS
    for one, other in zip(
        [*whole.value, *whole.acceptance], [*resumed.value, *resumed.acceptance], strict=True
    ):
        np.testing.assert_array_equal(one, other)
