"""What a seat that is short is told, in chosen positions."""

from dataclasses import replace

import pytest

from arena import ActionError, load_game
from arena.engine import ActionKind, pay
from arena.engine.model.definition import Plugin
from arena.play.presentation.for_people import state_for_people
from tests.engine.helpers import BLUE, do, floated, idle, refused, roll_to, scenario


def advice(game, seat="p1", detail="standard"):
    (only,) = game.state(seat, detail)["advice"]
    return only


def ways(game, seat="p1", detail="standard"):
    return {way["type"]: way for way in advice(game, seat, detail)["ways"]}


def closed(game, seat="p1"):
    return {
        each["type"]: each["why"]
        for each in state_for_people(game.table, seat)["advice"][0]["closed"]
    }


def test_a_player_with_no_deeds_is_told_that_nothing_is_open_and_why():
    game = scenario(cash={"p1": 70})
    roll_to(game, "luxury-tax")
    assert ways(game) == {}
    assert closed(game) == {
        "take_loan": "You have nothing to borrow against.",
        "refinance": "You have no loan.",
        "propose_trade": "You have nothing of value to sell.",
    }


def test_a_player_at_the_limit_is_not_told_to_borrow():
    game = scenario(cash={"p1": 0}, owns={"p1": ["boardwalk"]})
    do(game, "p1", "take_loan", amount=360, term=5)
    do(game, "p1", "send_money", to="p2", amount=360)
    roll_to(game, "baltic-ave")
    assert "advice" not in game.state("p1", "standard")  # an ordinary turn stays short
    assert advice(game, detail="full")["for"] == "buy_property"
    assert closed(game)["take_loan"].startswith("You can borrow at most $0: 90% of $400")
    told = refused(game, "p1", "buy_property", "insufficient_funds")
    assert told.endswith(
        "$60 first by propose_trade (about $400 at book value; a rival may pay more, or refuse)."
    )


def test_a_refinancing_that_takes_more_cash_than_there_is_is_closed():
    game = scenario(cash={"p1": 0}, owns={"p1": ["boardwalk"]})
    do(game, "p1", "take_loan", amount=360, term=5, autopay=False)
    do(game, "p1", "send_money", to="p2", amount=360)
    idle(game, 8)
    assert "refinance" not in ways(game)
    assert closed(game)["refinance"] == "Paying $421.16 down to $360 takes $61.16 and you have $0."


def test_the_payload_is_the_least_that_is_enough():
    owns = {"p1": {"boardwalk": 1, "park-place": 1, "baltic-ave": 0, "reading-railroad": 0}}
    game = scenario("classic", cash={"p1": 10}, owns=owns)
    roll_to(game, "luxury-tax")
    short = advice(game)["short"]
    found = ways(game)
    assert 30 < short <= 100
    assert found["mortgage"] == {
        "type": "mortgage",
        "payload": {"properties": ["reading-railroad"]},
        "raises": 100,
        "most": 130,
    }
    assert (found["sell_buildings"]["raises"], found["sell_buildings"]["most"]) == (100, 200)


def test_a_purchase_is_short_by_the_claims_that_come_first_too():
    cards = {"community_chest": ["collect-each-10"]}
    game = scenario(cash={"p2": 0}, owns={"p2": BLUE}, cards=cards)
    roll_to(game, "community-chest-2")
    assert closed(game, "p2")["take_loan"] == (
        "It is Player 1's turn. As things stand it will then raise up to $675."
    )
    do(game, "p1", "end_turn")
    roll_to(game, "baltic-ave")
    with pytest.raises(ActionError, match=r"Raise \$70 first") as refusal:
        game.apply("p2", "buy_property")
    way = refusal.value.advice.ways[0]
    game.apply("p2", way.type, way.payload)
    do(game, "p2", "buy_property")


def test_a_fine_and_an_open_offer_of_cash_are_advised_on():
    game = scenario(cash={"p1": 20}, jailed=["p1"])
    do(game, "p2", "propose_trade", to="p1", give={"cash": 40})
    assert advice(game, detail="full")["for"] == "pay_jail_fine"
    assert ways(game, detail="full")["accept_trade"]["payload"] == {"offer": "T1"}


def test_a_corporation_in_debt_can_be_paid_into_by_its_chairman():
    game = floated()
    do(game, "p1", "take_loan", corp="MBS", amount=100, term=5, autopay=False)
    idle(game, 12)
    assert (advice(game)["party"], advice(game)["short"]) == ("MBS", 21.67)
    assert ways(game)["take_loan"]["payload"] == {"amount": 21.67, "term": 5, "corp": "MBS"}
    do(game, "p1", "send_money", **ways(game)["send_money"]["payload"])
    assert "advice" not in game.state("p1")


def test_a_games_own_way_to_raise_cash_is_tried_by_its_examples():
    def beg(table, player):
        return lambda: pay(table, table.bank, player, 700, "alms")

    kind = ActionKind("beg", "Ask for alms.", beg, raises_cash=True)
    plugins = (Plugin("own", lambda rules: rules.action(kind)),)
    game = scenario(replace(load_game("classic"), plugins=plugins), cash={"p1": 0})
    roll_to(game, "luxury-tax")
    assert ways(game) == {"beg": {"type": "beg", "payload": {}, "raises": 7, "most": 7}}
    assert "part can be had by beg (up to $7)" in game.state("p1")["warnings"][0]


def test_a_warning_out_of_turn_names_the_ways_that_the_turn_will_open():
    game = scenario(cash={"p1": 0}, owns={"p1": BLUE})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    do(game, "p1", "send_money", to="p2", amount=100)
    idle(game, 7)
    assert list(ways(game)) == ["propose_trade"]
    warning = game.state("p1")["warnings"][0]
    idle(game)
    most = {type: way["most"] for type, way in ways(game).items()}
    assert warning.endswith(
        f"; on that turn you can raise money by refinance (up to ${most['refinance']}) "
        f"or take_loan (up to ${most['take_loan']})"
    )
    assert "on that turn" not in game.state("p1")["warnings"][0]


def test_a_loan_without_autopay_warns_from_the_turn_before_it_is_due():
    game = scenario(owns={"p1": BLUE})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    warned = []
    for _ in range(9):
        warned.append(game.state("p1", "brief").get("warnings"))
        before = game.view("p1").cash
        idle(game)
    told = "your loan L1 falls due in full when {} ends: $121.67"
    assert warned == [None] * 6 + [[told.format("your next turn")]] * 2 + [
        [told.format("this turn")]
    ]
    assert round(before - game.view("p1").cash, 2) == 121.67


def test_no_loan_is_warned_of_that_falls_due_after_the_last_round():
    game = scenario(owns={"p1": ["boardwalk"]}, options={"round_limit": 4})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    for _ in range(8):
        assert "warnings" not in game.state("p1", "brief")
        idle(game)
    assert game.over
