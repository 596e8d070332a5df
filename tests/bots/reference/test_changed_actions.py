"""The reference bots in a game whose own code changes a standard action."""

from dataclasses import replace

from arena.engine import not_allowed
from arena.engine.model.definition import Plugin
from bots.reference.landlord import Landlord
from tests.engine.helpers import game_called, scenario


def test_a_bot_does_without_a_standard_move_that_the_game_has_changed():
    def no_buying(table, player):
        raise not_allowed("Deeds are only auctioned here.")

    def register(rules):
        rules.action(replace(rules.actions["buy_property"], plan=no_buying))

    definition = replace(game_called("classic"), plugins=(Plugin("no-buying", register),))
    game = scenario(definition, dice=[(1, 2)])
    game.apply("p1", "roll_dice")
    assert Landlord().decide(game.view("p1")) == game.default_action("p1")
