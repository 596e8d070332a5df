"""The reference bots in a game whose own code adds an action or changes one."""

from dataclasses import replace

import pytest

from arena.engine import D6, DOLLAR, ActionKind, Dice, not_allowed, pay
from arena.engine.model.definition import Plugin
from bots.reference.landlord import Landlord
from tests.engine.helpers import game_called, scenario


def classic_with(register):
    return replace(game_called("classic"), plugins=(Plugin("own", register),))


def test_a_bot_does_without_a_standard_move_that_the_game_has_changed():
    def no_buying(table, player):
        raise not_allowed("Deeds are only auctioned here.")

    def register(rules):
        rules.action(replace(rules.actions["buy_property"], plan=no_buying))

    game = scenario(classic_with(register), dice=[(1, 2)])
    game.apply("p1", "roll_dice")
    assert Landlord().decide(game.view("p1")) == game.default_action("p1")


@pytest.mark.parametrize("face", D6)
def test_a_choice_that_follows_a_throw_is_made_by_the_real_throw(face):
    def wager(table, player):
        def throw():
            (thrown,) = table.chance.throw("wager", Dice.of(D6))
            table.ask(player, "Which?", {str(n): str(n) for n in D6}, "1", "prize", thrown)

        return throw

    def prize(table, player, guess, thrown):
        pay(table, table.bank, player, 500 * DOLLAR * (guess == str(thrown)), "prize")

    def register(rules):
        rules.action(ActionKind("wager", "Name the face that was thrown.", wager))
        rules.step("prize", prize)

    game, bot = scenario(classic_with(register), dice=[(face,)]), Landlord()
    game.apply("p1", bot.decide(game.view("p1")).type)
    assert bot.decide(game.view("p1")).payload == {"option": str(face)}


def test_a_voucher_is_ridden_to_the_stop_that_it_was_played_for():
    game, bot = scenario("ultimate", at={"p1": "free-parking"}), Landlord()
    assert bot.decide(game.view("p1")).type == "use_voucher"
    game.apply("p1", "use_voucher")
    assert bot.decide(game.view("p1")) == bot.decide(game.copy().view("p1"))
