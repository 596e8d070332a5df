"""Rollouts: their values, their pairing, and what they refuse."""

import numpy as np
import pytest

from arena import Action, Bot, Game, SetupError, load_game
from arena.analysis import compare, rollout
from arena.analysis.rollouts.playing import play_to_dice, play_until, seat_bots
from arena.analysis.rollouts.values import rolled_out
from bots.reference import Banker, Hoarder


def short_game(lead=0):
    game = Game(load_game("mortgage"), ["Ada", "Bo"], 1, {"round_limit": 4})
    game.table.state.players[0].cash += lead * 100
    return game


def test_a_rollout_gives_each_seat_its_share_and_leaves_the_game_alone():
    game = short_game(lead=5000)
    before = game.snapshot()
    found = rollout(game, Banker, 10)
    assert found.shares == {"p1": 1.0, "p2": 0.0}
    assert 0.5 < found.intervals["p1"][0] < 1
    assert found.bots == [f"banker, revision {Banker.revision}"] * 2
    assert game.snapshot() == before


def test_the_dice_depend_on_the_seed_and_the_number_and_not_on_the_games_own_seed():
    other = Game(load_game("mortgage"), ["Ada", "Bo"], 2, {"round_limit": 4})
    whole = rolled_out(short_game(), Banker, range(6), "s", rounds=2)
    assert np.array_equal(whole[3:], rolled_out(other, Banker, range(3, 6), "s", rounds=2))
    assert not np.array_equal(whole, rolled_out(other, Banker, range(6), "t", rounds=2))


def test_a_position_does_not_differ_from_itself_and_more_cash_is_better():
    assert compare(short_game(), short_game(), "p1", Banker, 8).difference == 0
    richer = compare(short_game(lead=500), short_game(), "p1", Banker, 30)
    low, high = richer.interval()
    assert 0 < low < richer.difference < high


def test_a_refused_move_is_replaced_by_the_default():
    class Stubborn(Bot):
        def decide(self, view):
            return Action("build")

    assert sum(rollout(short_game(), [Stubborn, Hoarder], 2).shares.values()) == 1


def test_a_bot_that_takes_a_seed_gets_its_own_and_is_named_after_its_base():
    seeds = []

    class Mine(Hoarder):
        def __init__(self, seed):
            seeds.append(seed)

    found = rollout(short_game(), Mine, 2)
    assert len(set(seeds)) == 4
    assert found.bots[0] == f"mine, based on hoarder, revision {Hoarder.revision}"


def test_two_positions_are_cut_in_the_same_round():
    later = short_game()
    play_until(later, seat_bots(later, [Hoarder] * 2, 0), 2)
    found = compare(short_game(), later, "p1", Hoarder, 2, rounds=0)
    assert found.first == rollout(short_game(), Hoarder, 2, rounds=1).shares["p1"]
    with pytest.raises(SetupError, match="-2 rounds"):
        rollout(later, Hoarder, rounds=-2)


def test_playing_to_the_dice_stops_before_the_next_roll():
    game = short_game()
    game.table.chance.script["dice"] = [(1, 2)]
    game.apply("p1", "roll_dice")
    moves = play_to_dice(game, seat_bots(game, [Banker] * 2, 0))
    assert [(seat, move.type) for seat, move in moves] == [
        ("p1", "buy_property"),
        ("p1", "end_turn"),
    ]


@pytest.mark.parametrize(
    ("bots", "games", "says"),
    [("banker", 1, "a bot's class"), ([Banker], 1, "2 seats"), (Banker, 0, "at least 1")],
)
def test_bad_arguments_are_named(bots, games, says):
    with pytest.raises(SetupError, match=says):
        rollout(short_game(), bots, games)
