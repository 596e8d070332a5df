"""The champion plays every game soundly, haggles, uses corporations and cannot be cheated."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from arena import Board, load_game
from arena.engine.finance.loans.book import loan_book
from arena.testing import scenario
from bots.reference import Banker, Champion
from bots.reference.learned.features import features
from bots.reference.learned.judge import Judge
from bots.reference.learned.positions import Change
from bots.reference.learned.weights import load_weights
from bots.reference.strategy import common_moves
from tests.bots.reference.positions import (
    ORANGE,
    RED,
    after_rolling,
    answer,
    decide,
    finish_turn,
    types,
)
from tests.bots.reference.test_every_game import GAMES, any_options, play, unseen  # noqa: F401
from tests.bots.reference.test_planner import remote_view

BLUE = ["park-place", "boardwalk"]
RIVALS = ["champion", "banker", "random", "lowballer", "hoarder", "landlord", "banker"]


def never_in_circles(game, seat, action):
    assert seat != "p1" or game.view(seat).actions_used < common_moves.MAX_ACTIONS


@pytest.mark.parametrize(("game", "rivals"), list(zip(GAMES, [3, 1, 2, 7, 4, 5, 1], strict=True)))
def test_it_is_never_refused_and_never_goes_round_in_circles(game, rivals):
    rng = Random(f"champion {game}")
    options = any_options(rng) | {"round_limit": 12}
    names = ["champion", *rng.sample(RIVALS, rivals)]
    assert play(load_game(game), names, 0, options, never_in_circles).over


def test_it_plays_a_game_that_it_has_never_seen(unseen):  # noqa: F811
    options = {"round_limit": 15, "loans": True, "corporations": True}
    assert play(unseen, ["champion", "champion", "banker"], 0, options).over


@pytest.mark.parametrize("plugins", [[], ["elsewhere@0"]])
def test_a_new_champion_on_another_machine_decides_alike_even_without_the_games_code(plugins):
    owns = {"p1": [*ORANGE[:2], RED[0]], "p2": [ORANGE[2], *RED[1:]], "p3": BLUE}
    game = scenario(players=3, owns=owns, options={"strict_order": True})
    reference = game.reference()
    board = Board.from_reference(reference | {"plugins": reference["plugins"] + plugins})
    champion, made = Champion(1), set()
    while game.round < 3:
        seat = game.to_act()[0]
        action = (Banker(1) if seat == "p2" else champion).decide(game.view(seat))
        if seat != "p2" and (action.type not in made or game.version % 4 == 0):
            view = remote_view(game, board, seat)
            assert view.can_play_ahead != bool(plugins)
            assert Champion(1).decide(view) == action
        game.apply(seat, action.type, action.payload)
        made.add(action.type)
    assert {"propose_trade", "accept_trade", "build"} <= made


def test_importing_the_bots_does_not_import_numpy():
    check = "import sys, bots.reference; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def judge_of(game):
    return Judge(game.view("p1"), Champion.weights, floats=True)


def test_its_weights_were_fitted_to_todays_features():
    judge = judge_of(after_rolling("mortgage"))
    assert features(judge.board, *judge.position)[0] == load_weights(Champion.weights).features


def test_a_change_to_the_arrays_is_the_position_that_the_trade_leads_to():
    game = after_rolling("mortgage", owns={"p1": [*ORANGE[:2], RED[0]], "p2": ORANGE[2:]})
    judge = judge_of(game)
    holders = [(judge.deed(ORANGE[2]), 0), (judge.deed(RED[0]), 1)]
    changed, parts = judge.after([Change(0, 1, [300], holders)])
    give, get = {"cash": 300, "properties": RED[:1]}, {"properties": ORANGE[2:]}
    game.apply("p1", "propose_trade", {"to": "p2", "give": give, "get": get})
    game.apply("p2", "accept_trade", {"offer": "T1"})
    real = judge_of(game).position
    for one, other in zip([*changed, parts], [*real.arrays, real.parts], strict=True):
        np.testing.assert_allclose(one, other, atol=1e-5)


def test_a_small_debt_from_a_rivals_card_does_not_find_it_without_credit():
    game = after_rolling("mortgage", owns={"p1": RED[:2]}, cash={"p1": 0, "p2": 0})
    game.apply("p1", "take_loan", {"amount": 396, "term": 5, "autopay": False})
    game.apply("p1", "send_money", {"to": "p2", "amount": 396})
    finish_turn("champion", game)
    assert game.view("p1").chaired


def test_it_buys_a_last_street_builds_at_once_and_says_why():
    near = dict.fromkeys(["p2", "p3", "p4"], "st-charles-place")
    game = after_rolling("mortgage", owns={"p1": ORANGE[:2], "p2": ORANGE[2:]}, at=near)
    moves = finish_turn("champion", game, others="hoarder")
    assert any(game.view("p1").deed(tile).level for tile in ORANGE)
    notes = [action.note for seat, action in moves if seat == "p1" and action.type != "end_turn"]
    assert all(notes)
    assert any("whole orange group" in note and "chances of winning" in note for note in notes)


def test_it_raises_a_refused_offer_and_never_repeats_one():
    game = after_rolling("mortgage", owns={"p1": ORANGE[:2], "p2": ORANGE[2:]})
    prices = []
    while (move := decide("champion", game)).type != "end_turn":
        game.apply("p1", move.type, move.payload)
        if move.type == "propose_trade":
            prices.append(move.payload["give"]["cash"])
            game.apply("p2", "decline_trade", {"offer": game.open_offers()[0]})
    assert len(prices) > 1
    assert prices == sorted(set(prices))
    assert not game.view("p1").debt_of("p1")


def test_it_counters_a_low_offer_above_the_least_that_it_would_take():
    def reply(cash):
        game = after_rolling("mortgage", owns={"p2": ["water-works"]})
        return answer("champion", game, give={"cash": cash}, get={"properties": ["water-works"]})

    counter = reply(100)
    assert (counter.type, counter.payload["counters"]) == ("propose_trade", "T1")
    assert counter.payload["get"]["cash"] > 150
    assert reply(counter.payload["get"]["cash"] - 1).type == "accept_trade"


@pytest.mark.parametrize(
    ("terms", "taken"),
    [
        ({"corp": "SHELL", "give": {"new_shares_worth": 20_000}}, True),
        ({"corp": "SHELL", "give": {"new_shares_worth": 55}}, False),
        ({"give": {"shares": {"SHELL": 11_000}}}, False),
    ],
)
def test_it_gives_a_street_for_a_shells_shares_only_if_it_still_controls_the_street(terms, taken):
    game = after_rolling("mortgage", owns={"p1": ["baltic-ave", *RED[:2]], "p2": RED[2:]})
    game.apply("p1", "create_ipo", {"ticker": "SHELL", "properties": ["baltic-ave"]})
    reply = answer("champion", game, get={"properties": RED[2:]}, **terms)
    game.apply("p2", reply.type, reply.payload)
    view = game.view("p2")
    assert (reply.type == "accept_trade") == taken
    assert view.chairman_of(view.deed(RED[2]).owner) == "p2"


def test_it_pays_nothing_for_a_stake_that_the_chairman_could_dilute():
    game = after_rolling("mortgage", owns={"p1": dict.fromkeys(ORANGE, 5)})
    game.apply("p1", "create_ipo", {"ticker": "OJ", "properties": ORANGE})
    reply = answer("champion", game, give={"shares": {"OJ": 5900}}, get={"cash": 1000})
    assert reply.type == "decline_trade"


def test_it_buys_no_corporation_that_will_default_before_its_turn():
    def reply(turns_left):
        game = after_rolling("mortgage", owns={"p1": [RED[2], "baltic-ave"], "p2": RED[:2]})
        game.apply("p1", "create_ipo", {"ticker": "SHELL", "properties": RED[2:]})
        game.apply("p1", "take_loan", {"amount": 1, "term": 5, "corp": "SHELL"})
        game.apply("p1", "pay_dividend", {"corp": "SHELL", "amount": 1})
        book = loan_book(game.table)
        book.update(replace(book.loans[0], turns_left=turns_left))
        give = {"shares": {"SHELL": 12_000}, "properties": ["baltic-ave"]}
        return answer("champion", game, give=give, get={"cash": 350}).type

    assert (reply(5), reply(1)) == ("accept_trade", "decline_trade")


def test_it_says_what_is_wrong_with_an_offer():
    game = after_rolling("mortgage", owns={"p1": RED[:2], "p2": RED[2:]}, cash={"p1": 50})
    reply = answer("champion", game, give={"cash": 50}, get={"properties": RED[2:]})
    assert reply.note == "That is too little for giving you the whole red group."


@pytest.mark.parametrize("game", ["mortgage", "classic"])
def test_it_says_why_it_buys_bids_or_passes(game):
    table = scenario(game, players=2, dice=[(1, 2)], owns={"p1": ["mediterranean-ave"]})
    table.apply("p1", "roll_dice")
    assert Champion().buy(table.view("p1")).note == "This gives me the whole brown group."
    table.apply("p1", "start_auction")
    assert Champion().bid(table.view("p1")).note == "This would give me the whole brown group."
    table.apply("p2", "place_bid", {"amount": 1400})
    move = Champion().bid(table.view("p1"))
    assert move.type == "pass_auction" and "keep my money" in move.note


def test_it_takes_a_gift_even_when_it_has_all_but_won():
    game = after_rolling("mortgage", cash={"p2": 900_000})
    assert answer("champion", game, give={"cash": 1}).type == "accept_trade"


@pytest.mark.parametrize("floats", [True, False])
def test_a_second_line_of_credit_pays_a_rent_that_would_ruin_it(floats):
    owns = {"p1": dict.fromkeys(ORANGE, 2), "p2": dict.fromkeys(BLUE, 5)}
    at = {"p1": "pennsylvania-ave"}
    game = scenario(players=3, owns=owns, cash={"p1": 0}, at=at, dice=[(2, 3)])
    bot = type("Variant", (Champion,), {"uses_corporations": floats})()
    while game.turn_number == 1:
        seat = game.to_act()[0]
        move = bot.decide(game.view(seat))
        game.apply(seat, move.type, move.payload)
    assert game.view("p1").me.bankrupt != floats


def test_it_brings_together_a_group_that_it_shares_with_its_corporation():
    game = after_rolling("mortgage", owns={"p1": ORANGE})
    game.apply("p1", "create_ipo", {"ticker": "OJ", "properties": ORANGE[:1]})
    moves = types(finish_turn("champion", game))
    assert moves[0] == "add_to_corporation"
    assert "build" in moves


def test_it_takes_over_a_corporation_that_nobody_holds():
    game = after_rolling("mortgage", owns={"p2": dict.fromkeys(ORANGE, 2)})
    game.apply("p1", "end_turn")
    game.apply("p2", "create_ipo", {"ticker": "OJ", "properties": ORANGE})
    game.apply("p2", "resign")
    while game.view("p1").turn.seat != "p2" and not game.view("p1").chaired and game.round < 3:
        seat = game.to_act()[0]
        move = decide("champion" if seat == "p1" else "hoarder", game, seat)
        game.apply(seat, move.type, move.payload)
    assert game.view("p1").chaired == ["OJ"]
