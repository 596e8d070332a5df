"""The luck model foresees trades, so that the roll which opens one gets the credit."""

import numpy as np
import pytest

from arena.analysis.luck_model.features import LuckPositions, luck_features, quick_arcsinh, rung_of
from arena.analysis.luck_model.habits import Habits
from arena.analysis.luck_model.likely_trades import TradeNetwork
from arena.analysis.luck_model.model import load_luck_model
from arena.analysis.luck_model.possible_trades import PossibleTrades
from arena.analysis.win_model.board_tables import board_tables_of
from arena.analysis.win_model.positions import Positions
from arena.testing import scenario
from benchmarks.win_model.luck_games import LuckGame, Trade
from benchmarks.win_model.self_play import definition_of, new_game, play
from benchmarks.win_model.trade_learning import (
    BATCH,
    FADING,
    SOON,
    outcomes_of,
    trade_gradient,
    untrained_trades,
)

# Each of the first two seats holds the street that the other lacks.
SWAP = {
    "p1": ["st-james-place", "tennessee-ave", "kentucky-ave"],
    "p2": ["new-york-ave", "indiana-ave", "illinois-ave"],
}
BUY = {"to": "p2", "give": {"cash": 500}, "get": {"properties": ["new-york-ave"]}}


def positions_of(*games, habits=None, bot=""):
    positions = Positions(board_tables_of(games[0].table.rules))
    for game in games:
        positions.add(game.table)
    counts = np.array([(habits or Habits(games[0].table)).rows()] * len(games), np.float32)
    rungs = np.full(counts.shape[:2], rung_of(bot), np.float32)
    drawing = np.zeros(len(games), np.float32)
    return LuckPositions(positions.board_tables, positions.to_arrays(), counts, drawing, rungs)


def listed(game, trades):
    """Each option as position, buyer, seller, group got and group given."""
    groups = [*game.table.board.groups, None]
    return [
        (row, trades.buyer[n], trades.seller[n], groups[trades.got[n]], groups[trades.given[n]])
        for row, n in zip(trades.row, trades.trade, strict=True)
    ]


def test_every_purchase_and_swap_in_a_sold_group_is_listed_once_for_each_position():
    game, bare = scenario(players=3, owns=SWAP), scenario(players=3, owns={"p1": ["boardwalk"]})
    found = listed(game, PossibleTrades(positions_of(game, bare, game)))
    purchases = [(a, 1 - a, group, None) for a in (0, 1) for group in ("orange", "red")]
    each = [*purchases, (0, 1, "red", "orange"), (1, 0, "red", "orange")]
    assert sorted(found, key=str) == sorted([(r, *t) for r in (0, 2) for t in each], key=str)


def test_the_position_after_a_trade_is_the_one_that_the_engine_reaches():
    game = scenario(players=3, owns=SWAP)
    before, habits = positions_of(game), Habits(game.table)
    trades = PossibleTrades(before)
    option = listed(game, trades).index((0, 0, 1, "orange", None))
    price = np.array([50_000 / before.seats.board_tables.unit])
    foreseen = luck_features(trades.after(np.array([option]), price))[1]
    for move in (("p1", "propose_trade", BUY), ("p2", "accept_trade", {"offer": "t1"})):
        habits.see(game.table, *move[:2])
        game.apply(*move)
    reached = luck_features(positions_of(game, habits=habits))[1]
    assert foreseen == pytest.approx(reached, abs=1e-4)
    assert np.abs(luck_features(before)[1] - reached).max() > 0.5


def test_the_shipped_network_expects_far_more_trades_of_traders_than_of_hoarders():
    game = scenario(players=4, owns=SWAP)
    landlords, hoarders = (
        load_luck_model().inputs(positions_of(game, bot=bot))[0, 0, -1]
        for bot in ("landlord", "hoarder")
    )
    assert landlords > max(0.5, 4 * hoarders)


def test_foreseeing_trades_takes_much_of_the_surprise_out_of_them():
    model, bots = load_luck_model(), ["landlord"] * 4
    blind = model._replace(trades=model.trades._replace(trade_answer_bias=np.float32([-99, 0])))
    surprise = np.zeros(2)
    for seed in map(str, range(12)):
        game = new_game(definition_of("mortgage"), bots, seed, {"round_limit": 100})
        for _, type, _ in play(game, bots):
            if type == "roll_dice":
                before = game.copy()
            elif type == "accept_trade":
                both = positions_of(before, game, bot="landlord")
                chances = [each.network.chances(each.inputs(both)) for each in (model, blind)]
                surprise += (np.diff(chances, axis=1) ** 2).sum(axis=(1, 2))
            if game.round > 20:
                break
    assert surprise[0] < 0.6 * surprise[1]


def test_a_position_gets_the_same_inputs_whatever_else_is_in_its_batch():
    games = [scenario(players=3, owns=SWAP, cash={"p1": 100 * n}) for n in range(1, 20)]
    inputs = load_luck_model().inputs
    together = inputs(positions_of(*games))
    for row in (0, 1, 7, 18):
        assert np.array_equal(inputs(positions_of(games[row]))[0], together[row])


def test_an_option_is_labelled_by_how_soon_it_was_taken():
    game = scenario(players=3, owns=SWAP)
    trades = PossibleTrades(positions_of(game, game))
    deed = [tile.id for tile in game.table.board.deeds].index("new-york-ave")
    made = Trade(1, 1 + SOON + 2, [(deed, 1, 0)], [50_000, -50_000, 0])
    labels, prices = outcomes_of([LuckGame([], range(2), [made], [], [], True)], trades)
    [option] = np.flatnonzero(labels)
    assert listed(game, trades)[option] == (0, 0, 1, "orange", None)
    assert labels[option] == pytest.approx(FADING**2)
    assert prices[option] * trades.positions.seats.board_tables.unit == pytest.approx(50_000)


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    network = TradeNetwork(*[weights.astype(float) for weights in untrained_trades(5, rng)])
    inputs, answers = rng.normal(size=(20, 5)), rng.random((20, 3))
    label, price, weight = answers.T

    def loss():
        values = inputs
        for layer in (0, 2):
            values = np.maximum(values @ network[layer] + network[layer + 1], 0)
        odds, said = (values @ network[4] + network[5]).T
        miss = np.abs(said - price)
        huber = np.where(miss < 0.5, miss**2 / 2, (miss - 0.25) / 2)
        return weight @ (np.logaddexp(0, odds) - label * odds + 0.7 * label * huber) / BATCH

    for weights, slope in zip(network, trade_gradient(network, inputs, answers), strict=True):
        before, nudge = loss(), rng.normal(size=slope.shape) * 1e-8
        weights += nudge
        assert loss() - before == pytest.approx((slope * nudge).sum(), rel=1e-3)


def test_the_quick_arcsinh_agrees_with_numpy():
    values = np.array([-1e6, -3, -1e-3, 0, 1e-3, 0.5, 40], np.float32)
    assert quick_arcsinh(values) == pytest.approx(np.arcsinh(values), abs=2e-6)
