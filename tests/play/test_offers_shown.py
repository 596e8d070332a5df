"""An open offer says what accepting it would do."""

from random import Random

from arena import Game
from arena.play.presentation.offers import if_accepted
from arena.testing import random_action
from arena.tournament.running.lopsided_transfers import TransferTracker
from tests.engine.helpers import BROWN, do, floated, game_called, player, scenario

PUFFED = {"corp": "MBS", "to": "p2", "give": {"new_shares_worth": 20_000}}


def outlook(game, seat):
    (offer,) = game.state(seat, "brief")["offers"]
    return offer["if_accepted"]


def shell():
    return floated(deeds=BROWN[:1], owns={"p2": ["boardwalk"]})


def test_a_shells_new_shares_read_as_what_they_are_worth():
    game = shell()
    (offered,) = do(game, "p1", "propose_trade", **PUFFED, get={"cash": 1000})
    shown = outlook(game, "p2")
    assert shown == {
        "net_worth": {"p2": 56.83},
        "really_worth": {"give": 1056.83},
        "consequences": ["p1 will lose the chair of MBS to p2"],
    }
    terms = "$20,000 in new shares (really worth $1,056.83) for $1,000"
    assert game.state("p2")["recent_log"][-1] == f"MBS offered you {terms} (T1)"
    assert game.describe(offered) == f"MBS offered Player 2 {terms} (T1)"

    traded = do(game, "p2", "accept_trade", offer="T1")[0]
    assert game.describe(traded) == f"MBS gave Player 2 {terms}"
    tracker = TransferTracker()
    tracker.see(game, traded | {"from": "p1"})
    assert tracker.notable(game, {"p1": "Ada", "p2": "Bob"}) == []


def test_an_offer_to_a_corporation_shows_its_chairmans_change_too():
    game = shell()
    do(game, "p2", "offer_property", corp="MBS", properties=["boardwalk"], price=540)
    assert outlook(game, "p1") == {
        "net_worth": {"p1": -14, "MBS": 400},
        "really_worth": {"get": 414},
        "consequences": ["p1 will lose the chair of MBS to p2"],
    }


def test_an_offer_names_the_groups_that_it_finishes_for_either_side():
    game = scenario(owns={"p1": [BROWN[0], "boardwalk"], "p2": [BROWN[1], "park-place"]})
    sides = {"give": {"properties": BROWN[:1]}, "get": {"properties": ["park-place"]}}
    do(game, "p1", "propose_trade", to="p2", **sides)
    before = game.snapshot()
    assert outlook(game, "p2") == {
        "net_worth": {"p2": -290},
        "consequences": [
            "p2 will hold the whole brown group",
            "p1 will hold the whole dark_blue group",
        ],
    }
    assert game.snapshot() == before


def test_an_offer_that_can_no_longer_be_accepted_says_why():
    game = scenario(players=3)
    do(game, "p1", "propose_trade", to="p2", give={"cash": 1500})
    do(game, "p1", "send_money", to="p3", amount=1)
    assert outlook(game, "p2") == {"refused": "This trade takes $1,500 from p1, who has $1,499."}
    for_people = if_accepted(game.table, game.table.state.offers[0], for_people=True)
    assert "from Player 1, who has" in for_people["refused"]


def test_the_change_shown_is_the_change_that_accepting_makes():
    checked = 0
    for seed in range(3):
        game, rng = Game(game_called("mortgage"), "ABC", seed), Random(seed)
        while not game.over and game.version < 500:
            seat = game.to_act()[0]
            action = random_action(game.view(seat), rng, busy=0.7)
            if action.type == "accept_trade":
                offers = {offer["id"]: offer for offer in game.state(seat)["offers"]}
                shown = offers[action.payload["offer"]]["if_accepted"]["net_worth"][seat]
                expected = round(player(game, seat)["net_worth"] + shown, 2)
            game.apply(seat, action.type, action.payload)
            if action.type == "accept_trade":
                assert player(game, seat)["net_worth"] == expected
                checked += 1
    assert checked > 20
