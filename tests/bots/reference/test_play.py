"""How each bot buys, builds and borrows."""

import pytest

from arena.testing import scenario
from tests.bots.reference.positions import (
    ORANGE,
    RED,
    VALUERS,
    after_rolling,
    decide,
    finish_turn,
    types,
)
from tests.engine.helpers import levels


def landed_on_illinois(game="classic", **position):
    made = scenario(game, players=4, at={"p1": "free-parking"}, dice=[(1, 3)], **position)
    made.apply("p1", "roll_dice")
    return made


def test_the_hoarder_builds_to_its_last_dollar():
    game = after_rolling(owns={"p1": ORANGE}, cash={"p1": 750})
    finish_turn("hoarder", game)
    assert sorted(levels(game, ORANGE)) == [2, 2, 3]


@pytest.mark.parametrize("name", ["hoarder", "landlord"])
def test_lower_rungs_borrow_to_survive_and_for_nothing_else(name):
    game = after_rolling("mortgage", owns={"p1": ORANGE}, cash={"p1": 0})
    assert types(finish_turn(name, game)) == ["end_turn"]
    owns = {"p1": ORANGE, "p2": dict.fromkeys(RED, 1)}
    game = landed_on_illinois("mortgage", owns=owns, cash={"p1": 30})
    assert types(finish_turn(name, game)) == ["take_loan", "end_turn"]
    assert game.view("p1").loans[0].lent == 70


def test_the_landlord_keeps_more_back_with_hotels_ahead_than_behind():
    def left(rival_group):
        owns = {"p1": ORANGE, "p2": dict.fromkeys(rival_group, 5)}
        game = after_rolling(owns=owns, cash={"p1": 1000})
        finish_turn("landlord", game)
        return game.view("p1").cash

    ahead = left(["atlantic-ave", "ventnor-ave", "marvin-gardens"])
    assert ahead > left(["st-charles-place", "states-ave", "virginia-ave"]) > 50


def test_the_landlord_mortgages_a_loose_deed_to_build():
    game = after_rolling(owns={"p1": [*ORANGE, "boardwalk"]}, cash={"p1": 60})
    assert types(finish_turn("landlord", game)) == ["mortgage", "build", "end_turn"]
    assert game.view("p1").deed("boardwalk").mortgaged


def test_the_landlord_frees_its_group_and_then_builds():
    game = after_rolling(owns={"p1": ORANGE}, mortgaged=ORANGE[:1], cash={"p1": 500})
    assert types(finish_turn("landlord", game)) == ["unmortgage", "build", "end_turn"]


def test_where_building_may_be_uneven_the_landlord_piles_up_one_street():
    game = after_rolling("mortgage", owns={"p1": ORANGE}, cash={"p1": 400})
    finish_turn("landlord", game)
    assert levels(game, ORANGE) == [0, 0, 3]


def test_the_landlord_bids_more_for_the_deed_that_finishes_its_group():
    def ceiling(owns):
        game = landed_on_illinois(owns=owns)
        game.apply("p1", "start_auction")
        return decide("landlord", game, "p2").payload["up_to"]

    assert ceiling({"p2": RED[:2]}) > 2 * 240 > ceiling({}) > 240


@pytest.mark.parametrize("name", VALUERS)
def test_jail_is_left_early_in_the_game_and_kept_late(name):
    assert decide(name, scenario("classic", jailed=["p1"])).type == "pay_jail_fine"
    late = scenario("classic", jailed=["p1"], owns={"p2": dict.fromkeys(ORANGE, 4)})
    assert decide(name, late).type == "roll_dice"


def test_a_bus_is_ridden_past_a_hotel_to_an_unowned_deed():
    owns = {"p2": dict.fromkeys(ORANGE, 5)}
    options = {"speed_die_from_start": True}
    game = scenario("speed", owns=owns, at={"p1": "jail"}, dice=[(6, 3, "bus")], options=options)
    game.apply("p1", "roll_dice")
    assert decide("landlord", game).payload == {"option": "3"}


def test_the_banker_borrows_on_the_cheapest_term_to_build():
    rates = {"5": 9, "10": 3, "15": 6}
    game = after_rolling(
        "mortgage", owns={"p1": ORANGE}, cash={"p1": 0}, options={"loan_rates": rates}
    )
    moves = finish_turn("banker", game)
    assert moves[0][1].note == "Borrowing at 3% a turn to build on orange."
    assert min(levels(game, ORANGE)) >= 3
    assert [loan.rate for loan in game.view("p1").loans] == [3]


def test_the_banker_does_not_borrow_for_buildings_that_earn_less_than_the_interest():
    owns = {"p1": ["mediterranean-ave", "baltic-ave"]}
    options = {"loan_rates": {"5": 25, "10": 25, "15": 25}}
    game = after_rolling("mortgage", owns=owns, cash={"p1": 0}, options=options)
    assert types(finish_turn("banker", game)) == ["end_turn"]


def test_the_banker_floats_a_group_built_on_credit_and_keeps_all_of_it():
    game = after_rolling("mortgage", owns={"p1": ORANGE}, cash={"p1": 100})
    assert "create_ipo" in types(finish_turn("banker", game, others="banker"))
    view = game.view("p1")
    assert [(corp.ticker, corp.chairman) for corp in view.corporations] == [("ORANGE", "p1")]
    assert view.me.shares["ORANGE"] == 12_000


def test_the_staller_uses_its_whole_allowance_and_then_ends_the_turn():
    made = types(finish_turn("staller", after_rolling()))
    assert (len(made), made[-1]) == (50, "end_turn")  # after its roll
    assert made.count("propose_trade") == 5


@pytest.mark.parametrize("bot", ["planner", "champion"])
def test_a_bot_bids_more_for_a_deed_that_finishes_its_group(bot):
    def ceiling(owns):
        game = scenario("classic", players=3, owns=owns, at={"p1": "virginia-ave"}, dice=[(2, 3)])
        game.apply("p1", "roll_dice")
        game.apply("p1", "start_auction")
        return decide(bot, game, "p2").payload["up_to"]

    assert ceiling({"p2": ORANGE[:2]}) > ceiling({}) >= 100
