"""What the shipped win model says of positions."""

from random import Random

import numpy as np
import pytest

from arena import Game, load_game
from arena.analysis.win_model.board_tables import board_tables_of
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import WEIGHTS
from arena.analysis.win_model.positions import Positions
from arena.analysis.winning import chances_in, win_probabilities
from arena.engine.finance.loans.book import cheapest_term
from arena.engine.ledger.net_worth import net_worth
from arena.engine.registry.actions import HOST
from arena.loader.catalog import shipped_games
from arena.testing import play_randomly, scenario

ORANGE = ["st-james-place", "tennessee-ave", "new-york-ave"]
RED = ["kentucky-ave", "indiana-ave", "illinois-ave"]
SWITCHES = ("loans", "corporations", "mortgages", "sell_buildings", "speed_die")


def first_seat(**position):
    return win_probabilities(scenario(**position))["p1"]


def named_features(game):
    positions = Positions(board_tables_of(game.table.rules))
    positions.add(game.table)
    names, values = features(positions.board_tables, positions.to_arrays())
    return dict(zip(names, np.sinh(values[0].T), strict=True))


def test_the_weights_were_fitted_to_these_features():
    with np.load(WEIGHTS) as stored:
        assert stored["features"].tolist() == list(named_features(scenario()))


@pytest.mark.parametrize("players", [2, 4, 8])
def test_a_new_game_is_about_even(players):
    chances = win_probabilities(scenario(players=players))
    assert list(chances.values()) == pytest.approx([1 / players] * players, abs=0.07)


@pytest.mark.parametrize("name", shipped_games())
def test_any_board_and_options_give_chances_that_add_up(name):
    rng = Random(name)
    options = {switch: rng.random() < 0.6 for switch in SWITCHES}
    game = Game(load_game(name), list("ABCDE")[: rng.randint(2, 5)], name, options)
    for step in range(12):
        chances = win_probabilities(play_randomly(game, step, check=False, most_actions=40))
        assert sum(chances.values()) == pytest.approx(1)
        for player in game.public()["players"]:
            assert chances[player["id"]] == 0 if player["bankrupt"] else chances[player["id"]] >= 0


def test_the_model_sees_the_net_worth_that_the_engine_does():
    game = Game(load_game("mortgage"), list("ABCD"), 3, {"mortgages": True})
    unit = board_tables_of(game.table.rules).unit
    for step in range(25):
        table = play_randomly(game, step, check=False, most_actions=20).table
        worths = [net_worth(table, player) for player in table.state.players]
        assert named_features(game)["worth"] * 4 * unit == pytest.approx(worths, abs=5)
    assert game.public()["corporations"] and game.public()["loans_made"]


def test_an_ended_game_gives_its_result():
    game = scenario(players=3, cash={"p2": 10})
    game.apply(HOST, "end_game")
    assert win_probabilities(game) == {"p1": 0.5, "p2": 0, "p3": 0.5}


def test_more_cash_a_whole_group_and_buildings_each_help():
    rising = [
        first_seat(cash={"p1": 500}, owns={"p1": ORANGE[:2]}),
        first_seat(owns={"p1": ORANGE[:2]}),
        first_seat(owns={"p1": ORANGE}),
        first_seat(owns={"p1": dict.fromkeys(ORANGE, 4)}),
    ]
    assert rising == sorted(set(rising))


def test_hotels_just_ahead_are_worse_than_hotels_just_behind():
    owns = {"p2": dict.fromkeys(ORANGE, 5), "p1": dict.fromkeys(RED, 3)}
    before, past = (
        first_seat(owns=owns, cash={"p1": 300}, at={"p1": tile})
        for tile in ("st-charles-place", "free-parking")
    )
    assert before < past - 0.03


def landed_on_a_hotel(**position):
    owns = {"p2": dict.fromkeys(ORANGE, 5)} | position.pop("owns", {})
    game = scenario(owns=owns, cash={"p1": 700}, at={"p1": "virginia-ave"}, **position)
    game.apply("p1", "roll_dice")
    assert game.public()["claims"]
    return game


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("dice", [(1, 3), (2, 2)])
def test_a_debt_that_cannot_be_paid_counts_as_the_bankruptcy_that_follows(players, dice):
    game = landed_on_a_hotel(players=players, dice=[dice])
    before, foreseen = game.public(), win_probabilities(game)
    assert game.public() == before
    game.apply("p1", "end_turn")
    assert foreseen == pytest.approx(win_probabilities(game))
    assert foreseen["p1"] == 0


def test_a_debt_that_a_loan_would_cover_does_not():
    game = landed_on_a_hotel(owns={"p1": RED}, dice=[(1, 3)])
    assert win_probabilities(game)["p1"] > 0


def chairman_on_a_hotel(cash):
    """Its own credit is used up, and its corporation's is not."""
    owns = {"p1": RED, "p2": dict.fromkeys(ORANGE, 5)}
    game = scenario(players=3, owns=owns, at={"p1": "virginia-ave"}, dice=[(1, 3)])
    game.apply("p1", "create_ipo", {"ticker": "RED", "properties": RED})
    credit = game.view("p1").can_borrow()
    game.apply("p1", "take_loan", {"amount": credit, "term": 15, "autopay": False})
    game.apply("p1", "send_money", {"to": "p3", "amount": game.view("p1").cash - cash})
    game.apply("p1", "roll_dice")
    return game


def test_a_chairman_whose_corporation_can_raise_the_money_is_not_shown_as_bankrupt():
    game = chairman_on_a_hotel(cash=800)
    before, foreseen = game.public(), win_probabilities(game)
    assert game.public() == before and foreseen["p1"] > 0
    assert chances_in([game.table])[0, 0] == 0  # as the planner and rollouts have always seen it
    term = cheapest_term(game.table)
    game.apply("p1", "take_loan", {"amount": 150, "term": term, "corp": "RED"})
    game.apply("p1", "pay_dividend", {"amount": 150, "corp": "RED"})
    assert foreseen == pytest.approx(win_probabilities(game))


def test_a_chairman_whose_corporation_cannot_is():
    game = chairman_on_a_hotel(cash=10)
    foreseen = win_probabilities(game)
    game.apply("p1", "end_turn")
    assert foreseen == pytest.approx(win_probabilities(game)) and foreseen["p1"] == 0


def test_cash_decides_the_last_round_and_buildings_a_long_game():
    position = {"cash": {"p1": 4000, "p2": 1000}, "owns": {"p2": dict.fromkeys(ORANGE, 5)}}
    assert first_seat(**position, options={"round_limit": 1}) > 0.8
    assert first_seat(**position, options={"round_limit": 100}) < 0.5


def test_it_looks_through_shareholdings():
    game = scenario(owns={"p1": dict.fromkeys(ORANGE, 3), "p2": dict.fromkeys(RED, 3)})
    outright, income = win_probabilities(game)["p1"], named_features(game)["income"]
    game.apply("p1", "create_ipo", {"ticker": "ORG", "properties": ORANGE})
    assert win_probabilities(game)["p1"] == pytest.approx(outright)
    game.apply("p1", "propose_trade", {"to": "p2", "give": {"shares": {"ORG": 3000}}})
    game.apply("p2", "accept_trade", {"offer": game.open_offers()[0]})
    moved = named_features(game)["income"] - income
    assert moved == pytest.approx([-income[0] / 4, income[0] / 4], rel=1e-4)
    assert win_probabilities(game)["p1"] < outright - 0.05


def test_a_position_gets_the_same_chances_alone_in_a_batch_and_restored():
    game = Game(load_game("mortgage"), list("ABC"), 2)
    games = [play_randomly(game, step, check=False, most_actions=25).copy() for step in range(8)]
    alone = [list(win_probabilities(Game.restore(g.snapshot())).values()) for g in games]
    batch = chances_in([g.table for g in games] * 70, rescues=True)  # more than one batch
    assert batch == pytest.approx(np.array(alone * 70), abs=1e-6)
