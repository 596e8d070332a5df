"""The planner judges for itself, and keeps the manners of a reference bot."""

import json
from random import Random

import pytest

from arena import Board, Game, View, load_game
from arena.analysis.winning import win_probabilities
from bots.reference.banker import Banker
from bots.reference.planner import Planner
from bots.reference.strategy import common_moves
from tests.bots.reference.positions import ORANGE, RED, after_rolling, answer, finish_turn
from tests.bots.reference.test_every_game import GAMES, any_options, play


def remote_view(game, board, seat):
    return View.from_state(board, json.loads(json.dumps(game.state(seat, "full"))))


@pytest.mark.parametrize("game", GAMES)
def test_it_is_never_refused_and_never_goes_round_in_circles(game):
    def watch(game, seat, action):
        assert seat != "p1" or game.view(seat).actions_used < common_moves.MAX_ACTIONS

    for seed in range(2):
        rng = Random(f"planner {game} {seed}")
        rivals = rng.sample(["planner", "banker", "random", "lowballer"], rng.randint(1, 3))
        options = any_options(rng) | {"round_limit": 12}
        assert play(load_game(game), ["planner", *rivals], seed, options, watch).over


def test_a_new_planner_on_another_machine_decides_alike():
    game = Game(load_game("mortgage"), list("abc"), 4, {"round_limit": 18, "strict_order": True})
    board, planner, made = Board.from_reference(game.reference()), Planner(1), set()
    while not game.over:
        seat = game.to_act()[0]
        action = planner.decide(game.view(seat))
        if action.type != "roll_dice":
            assert Planner(1).decide(remote_view(game, board, seat)) == action
        game.apply(seat, action.type, action.payload)
        made.add(action.type)
    assert {"propose_trade", "accept_trade"} <= made


def test_it_plays_as_a_banker_where_it_cannot_look_ahead():
    game = Game(load_game("mortgage"), list("abc"), 4, {"round_limit": 14, "strict_order": True})
    board = Board.from_reference(game.reference() | {"plugins": ["speed_die", "elsewhere@0"]})
    while not game.over:
        seat = game.to_act()[0]
        view = remote_view(game, board, seat)
        assert not view.can_play_ahead
        action = Planner(1).decide(view)
        assert action == Banker(1).decide(view)
        game.apply(seat, action.type, action.payload)


def test_it_buys_the_last_street_of_a_group_and_stands_better_for_it():
    game = after_rolling("mortgage", owns={"p1": ORANGE[:2], "p2": ORANGE[2:]})
    before = win_probabilities(game)["p1"]
    finish_turn("planner", game, others="banker")
    assert all(game.view("p1").deed(tile).level for tile in ORANGE)
    assert win_probabilities(game)["p1"] > before


@pytest.mark.parametrize(("cash", "taken"), [(5, False), (200, False), (4000, True)])
def test_it_sells_a_rivals_last_street_only_at_a_high_price(cash, taken):
    game = after_rolling("mortgage", owns={"p1": RED[:2], "p2": RED[2:]}, cash={"p1": 4200})
    reply = answer("planner", game, give={"cash": cash}, get={"properties": RED[2:]})
    assert (reply.type == "accept_trade") == taken


def test_it_takes_a_gift_even_when_it_has_all_but_won():
    game = after_rolling("mortgage", cash={"p2": 900_000})
    assert answer("planner", game, give={"cash": 1}).type == "accept_trade"
