import pytest

from arena import Game
from tests.engine.helpers import (
    BLUE,
    ORANGE,
    cash,
    do,
    game_called,
    player,
    refused,
    roll_to,
    scenario,
)

ALL_DEEDS = [tile.id for tile in game_called("speed").tiles if tile.price]


def speedy(options=None, **position):
    return scenario("speed", options={"speed_die_from_start": True} | (options or {}), **position)


def dice_thrown(game):
    return {len(after.public()["turn"]["dice"]) for _, after in game.outcomes("p1", "roll_dice")}


def test_it_is_thrown_once_you_have_passed_go_and_never_in_jail():
    game = scenario("speed")
    assert dice_thrown(game) == {2}
    roll_to(game, "go", (1, 1))
    assert dice_thrown(game) == {3}
    assert dice_thrown(speedy(jailed=["p1"])) == {2}


def test_its_faces():
    odds = {}
    for probability, after in speedy(at={"p1": "reading-railroad"}).outcomes("p1", "roll_dice"):
        face = after.public()["turn"]["dice"][2]
        odds[face] = odds.get(face, 0) + probability * 6
    assert odds == pytest.approx({1: 1, 2: 1, 3: 1, "bus": 1, "tycoon": 2})


@pytest.mark.parametrize(("dice", "again"), [((4, 4, 2), True), ((3, 4, 3), False)])
def test_a_number_adds_and_only_the_plain_dice_make_doubles(dice, again):
    game = speedy(dice=[dice])
    do(game, "p1", "roll_dice")
    assert (player(game, "p1")["at"], game.public()["turn"]["roll_due"]) == ("jail", again)


def test_triples_travel_forwards_anywhere_and_end_the_rolling():
    game = speedy(dice=[(4, 4, 2), (4, 4, 2), (2, 2, 2)])
    for _ in range(3):
        do(game, "p1", "roll_dice")
    refused(game, "p2", "choose", "not_your_turn", option="jail")
    refused(game, "p1", "end_turn")
    do(game, "p1", "choose", option="Jail / Just Visiting")
    assert (player(game, "p1")["in_jail"], cash(game)[0]) == (False, 1700)
    refused(game, "p1", "roll_dice")


def test_the_bus_moves_by_one_die_the_other_or_both():
    game = speedy(dice=[(1, 5, "bus")])
    do(game, "p1", "roll_dice")
    assert list(game.view("p1").choice.options) == ["1", "5", "6"]
    game = Game.restore(game.snapshot())
    do(game, "p1", "choose", option=5)
    assert player(game, "p1")["at"] == "reading-railroad"


def test_a_third_double_with_the_bus_goes_to_jail_unasked():
    game = speedy(dice=[(4, 4, 2), (4, 4, 2), (1, 1, "bus")])
    for _ in range(3):
        do(game, "p1", "roll_dice")
    assert (player(game, "p1")["in_jail"], game.public()["choice"]) == (True, None)


def test_the_tycoon_waits_for_the_first_deed_then_moves_once_even_across_a_restore():
    game = speedy(dice=[(1, 2, "tycoon")], owns={"p2": ["reading-railroad"]})
    do(game, "p1", "roll_dice")
    refused(game, "p1", "leave_property")
    game = Game.restore(game.snapshot())
    do(game, "p1", "buy_property")
    game = Game.restore(game.snapshot())
    do(game, "p1", "buy_property")
    assert game.state("p1")["you"]["owns"] == {"baltic-ave": 0, "oriental-ave": 0}
    assert player(game, "p1")["at"] == "oriental-ave"


def test_where_auctions_are_optional_the_first_deed_can_be_left():
    game = speedy({"auctions": "optional"}, dice=[(1, 2, "tycoon")])
    do(game, "p1", "roll_dice")
    refused(game, "p1", "end_turn")
    do(game, "p1", game.default_action("p1").type)
    assert player(game, "p1")["at"] == "reading-railroad"


def test_with_nothing_unowned_the_tycoon_goes_to_where_you_owe_rent():
    owns = {"p1": ALL_DEEDS[:-2], "p2": BLUE}
    game = speedy(dice=[(1, 2, "tycoon")], owns=owns, mortgaged=["park-place"])
    do(game, "p1", "roll_dice")
    assert (player(game, "p1")["at"], cash(game)) == ("boardwalk", [1400, 1600])


@pytest.mark.parametrize(("tile", "ends"), [("go-to-jail", "jail"), ("luxury-tax", "luxury-tax")])
def test_jail_or_a_claim_cancels_the_tycoon(tile, ends):
    game = speedy(cash={"p1": 0})
    roll_to(game, tile, (1, 2, "tycoon"))
    assert player(game, "p1")["at"] == ends


def test_a_seat_that_resigns_mid_choice_takes_the_default_and_then_goes():
    game = speedy(players=3, dice=[(4, 6, "bus")])
    do(game, "p1", "roll_dice")
    events = [event["type"] for event in do(game, "p1", "resign")]
    assert (events[0], events.count("bankrupt"), game.to_act()) == ("chose", 1, ["p2"])


def test_the_tycoon_passes_a_deed_whose_rent_would_all_come_back_to_you():
    owns = {"p1": ALL_DEEDS[:-1], "p2": ["boardwalk"]}
    game = speedy({"corporations": True}, dice=[(1, 2, "tycoon")], owns=owns)
    do(game, "p1", "create_ipo", ticker="MBS", properties=ORANGE)
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    do(game, "p1", "roll_dice")
    assert player(game, "p1")["at"] == "boardwalk"
