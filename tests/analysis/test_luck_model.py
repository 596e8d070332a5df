"""What the luck model sees of each seat, and its training."""

import numpy as np
import pytest

from arena import ArenaError
from arena.analysis.luck_model.features import luck_features
from arena.analysis.luck_model.habits import Habits
from arena.analysis.luck_model.likely_trades import LIKELY_FEATURES
from arena.analysis.luck_model.model import WEIGHTS, LuckModel, load_luck_model
from arena.analysis.luck_model.possible_trades import PossibleTrades
from arena.analysis.styles import StyleEvidence
from arena.analysis.win_model.network import Network, load_network, solvency
from arena.testing import scenario
from benchmarks.win_model import luck_games
from benchmarks.win_model.fit_luck import fit
from benchmarks.win_model.learning import untrained
from benchmarks.win_model.luck_learning import BATCH, LuckSet, TrainingPass, styles_of, widened
from benchmarks.win_model.players import player_named
from benchmarks.win_model.self_play import definition_of, new_game, play


@pytest.fixture(scope="module")
def block():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(luck_games, "random_rules", lambda *_: ("mortgage", {"round_limit": 15}))
        return luck_games.luck_block("test", 0, None)


def counted(game, *moves):
    habits = Habits(game.table)
    for seat, type, *payload in moves:
        habits.see(game.table, seat, type)
        game.apply(seat, type, *payload)
    return [{name: n for name, n in each.items() if n} for each in habits.counts.values()]


def test_habits_tell_a_deed_passed_over_from_one_too_dear_however_the_move_is_spelt():
    for cash, name in ((500, "skipped"), (5, "too_dear")):
        game = scenario(cash={"p1": cash}, dice=[(1, 2)])
        [mine, _] = counted(game, ("p1", "Roll Dice"), ("p1", "endTurn"))
        assert mine == {name: 1, "turns": 1, "turns_since_trade": 1}


def test_habits_count_a_trade_for_both_sides():
    owns = {"p1": ["st-james-place", "tennessee-ave"], "p2": ["new-york-ave"]}
    game = scenario(owns=owns, dice=[(4, 6)])
    offer = {"to": "p2", "give": {"cash": 500}, "get": {"properties": ["new-york-ave"]}}
    assert counted(game.copy(), ("p1", "roll_dice"), ("p1", "end_turn"))[0]["could_offer"] == 1
    assert counted(
        game, ("p1", "propose_trade", offer), ("p2", "accept_trade", {"offer": "t1"})
    ) == [
        {"offers": 1, "offers_taken": 1},
        {"accepted": 1},
    ]


def test_the_shipped_weights_were_fitted_to_these_features(block):
    positions = block.positions()
    names = [*luck_features(positions)[0], *LIKELY_FEATURES]
    with np.load(WEIGHTS) as stored:
        assert stored["features"].tolist() == names + PossibleTrades(positions).features()[0]


def test_a_style_is_unknown_until_games_show_it():
    active, idle = StyleEvidence(), StyleEvidence()
    assert active.style() == [0, 0, 0, 0]
    for _ in range(4):
        active.add({"turns": 30, "offers": 4, "loans": 4, "bought": 6, "skipped": 0}, 1, 4)
        idle.add({"turns": 30, "offers": 0, "loans": 0, "bought": 3, "skipped": 3}, 0, 4)
    assert np.sign(active.style()).tolist() == [1, 1, -1, 1] == (-np.sign(idle.style())).tolist()


def small_case():
    rng = np.random.default_rng(0)
    network = Network(*[weights.astype(float) for weights in untrained(5, rng, (6, 4))])
    solvent = np.array([[1, 1, 1], [1, 0, 1]] * 3, dtype=float)
    model = LuckModel(network, rng.normal(size=(4, 8)))
    return rng, model, rng.normal(size=(6, 3, 5)), solvent


def test_the_gradient_is_the_slope_of_the_loss():
    rng, model, inputs, solvent = small_case()
    styles, targets = rng.normal(size=(6, 3, 4)), np.array([[0.2, 0.3, 0.5], [1, 0, 0]] * 3)

    def entropy():
        run = TrainingPass(model, inputs, solvent, styles)
        logs = np.log(run.plain + 1 - solvent) + np.log(run.styled + 1 - solvent)
        return -(targets * logs).sum() / BATCH / 2

    slopes = TrainingPass(model, inputs, solvent, styles).gradient(targets)
    for weights, slope in zip([*model.network, model.styles], slopes, strict=True):
        before, nudge = entropy(), rng.normal(size=slope.shape) * 1e-8
        weights += nudge
        assert entropy() - before == pytest.approx((slope * nudge).sum(), rel=1e-3)


def test_the_styled_chances_and_slopes_are_those_of_the_model_that_was_trained():
    rng, model, inputs, solvent = small_case()
    weights, styles, nudge = rng.normal(size=6), *rng.normal(size=(2, 3, 4))
    before, after = (
        TrainingPass(model, inputs, solvent, np.tile(each, (6, 1, 1))).styled
        for each in (styles, styles + nudge * 1e-6)
    )
    chances, slopes = model.styled(model.run(inputs, solvent), styles, weights)
    assert chances == pytest.approx(before)
    moved = weights @ (after - before)
    assert (slopes * nudge).sum(axis=(1, 2)) == pytest.approx(moved * 1e6, rel=1e-3)


def test_fitting_starts_from_the_win_model_learns_and_saves(block, tmp_path):
    names, values = luck_features(block.positions())
    start = widened(load_network(), len(names), np.random.default_rng(0))
    assert start.run(values, solvency(values)).chances == pytest.approx(
        load_network().chances(values[:, :, : len(load_network().see)]), abs=1e-5
    )
    model, names = fit([block] * 3, load_network())
    model.save(tmp_path / "luck.npz", names)

    def error(model):
        games = LuckSet([(block.games, model.inputs(block.positions()))], styles_of(block.games))
        return ((games.chances(model) - games.targets.values) ** 2).sum()

    assert error(load_luck_model(tmp_path / "luck.npz")) < 0.9 * error(start)


def test_a_sleeper_plays_defaults_and_a_quiet_bot_makes_no_offer():
    bots = ["landlord:sleeps100", "banker:quiet", "landlord"]
    game = new_game(definition_of("mortgage"), bots, "1", {"round_limit": 25})
    made = {move[:2] for move in play(game, bots)}
    assert {("p3", "buy_property"), ("p2", "buy_property"), ("p3", "propose_trade")} <= made
    assert not {("p1", "buy_property"), ("p2", "propose_trade")} & made
    with pytest.raises(ArenaError, match=":sleeps30"):
        player_named("landlord:naps")
