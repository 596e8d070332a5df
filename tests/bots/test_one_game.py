"""The simulator's game, which goes without routine events when nobody could read them."""

from dataclasses import replace

import pytest

from arena import Game, load_game
from arena.engine.model.definition import Plugin
from bots.reference.banker import Banker
from bots.simulator.one_game import play_out


def played(definition, keeps_log=False, watch=None):
    game = Game(definition, "ABC", 3, {"round_limit": 40})
    game.keeps_log = keeps_log
    return game, play_out(game, [Banker] * 3, watch).counts


@pytest.mark.parametrize("name", ["classic", "mortgage", "speed"])
def test_a_game_without_a_log_is_the_same_game(name):
    quiet, counts = played(load_game(name))
    logged, logged_counts = played(load_game(name), keeps_log=True)
    assert counts["builds"]
    assert (quiet.public(), quiet.secrets()) == (logged.public(), logged.secrets())
    assert counts == logged_counts


def test_a_watcher_gets_every_event():
    seen = set()
    played(load_game("classic"), watch=lambda game, *_: seen.update(types_in(game.table)))
    assert seen >= {"turn_started", "rolled", "moved", "for_sale", "paid"}


def test_a_games_own_rules_get_every_event():
    seen = set()

    def register(rules):
        rules.on("passed_start", lambda table, player: seen.update(types_in(table)))

    played(replace(load_game("classic"), plugins=(Plugin("own", register),)))
    assert seen >= {"rolled", "moved", "paid"}


def types_in(table):
    return [event["type"] for event in table.events]
