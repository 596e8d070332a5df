"""Fillers in a payload count as left out, and a field that has no effect earns a warning."""

import pytest

from arena.engine.model.messages import told_to_agents
from tests.engine.helpers import BLUE, BROWN, floated, refused, scenario


def warnings_of(game, seat, type, payload):
    """Play the action, and return its warnings, which its preview must have given too."""
    previewed = game.dry_run(seat, type, payload).get("warnings", [])
    game.apply(seat, type, payload)
    told = [told_to_agents(warning) for warning in game.table.warnings]
    assert told == previewed
    return " ".join(told)


def auction():
    game = scenario(dice=[(2, 4)])
    game.apply("p1", "roll_dice")
    game.apply("p1", "start_auction")
    return game


@pytest.mark.parametrize("filler", [0, False, [], {}, "null", "None", " ", ["null"], "{}"])
def test_a_filler_counts_as_left_out(filler):
    game = scenario(owns={"p1": BLUE})
    side = {"cash": 5} | dict.fromkeys(("properties", "shares", "items"), filler)
    unused = dict.fromkeys(("get", "corp", "into", "counters"), filler)
    game.apply("p1", "propose_trade", {"to": "p2", "give": side} | unused)
    offer = game.public()["offers"][0]
    assert (offer["from"], offer["give"], offer["get"]) == ("p1", {"cash": 5}, {})
    game.apply("p1", "roll_dice", filler)


@pytest.mark.parametrize(("sent", "read"), [(0, False), ("0", False), (False, False), (1, True)])
def test_a_flag_of_0_is_false_and_not_left_out(sent, read):
    game = scenario(owns={"p1": BLUE})
    game.apply("p1", "take_loan", {"amount": 50, "term": 5, "autopay": sent})
    assert game.public()["loans"][0]["autopay"] is read


def test_a_zero_is_refused_where_leaving_it_out_would_be_another_move():
    game = floated({"p2": 10}, owns={"p1": BLUE, "p2": BROWN})
    game.apply("p1", "take_loan", {"amount": 50, "term": 5})
    refused(game, "p1", "repay_loan", "bad_payload", loan="L1", amount=0)
    refused(game, "p2", "offer_property", "bad_payload", corp="MBS", properties=BROWN, price=0)
    refused(game, "p1", "take_loan", "bad_payload", amount=5, term=5, autopya=False)
    refused(game, "p1", "resign", "bad_payload", confirm=False)
    game.apply("p1", "roll_dice", {"properties": [], "give": {}, "corp": "null"})


def test_a_zero_that_is_dropped_is_mentioned():
    game = auction()
    told = warnings_of(game, "p2", "place_bid", '{"amount": 0, "upTo": 90}')
    assert told == "A 0 for amount counts as left out."
    assert game.last_action.payload == {"up_to": 90}
    orders = {"auto_roll": True, "check_in_every": 0}
    assert "0 for check_in_every" in warnings_of(game, "p1", "set_orders", orders)


@pytest.mark.parametrize(
    ("seat", "to", "issue_shares", "is_warned"),
    [
        ("p2", "MBS", True, True),
        ("p2", "MBS", None, True),
        ("p2", "MBS", False, False),
        ("p1", "MBS", True, False),
        ("p1", "MBS", False, False),
        ("p1", "p2", True, True),
        ("p1", "p2", None, False),
    ],
)
def test_cash_that_may_have_been_meant_to_buy_shares_is_called_a_gift(
    seat, to, issue_shares, is_warned
):
    payload = {"to": to, "amount": 240, "issue_shares": issue_shares}
    told = warnings_of(floated({"p2": 10}), seat, "send_money", payload)
    assert "$240 is a gift" in told if is_warned else told == ""


def test_a_warning_is_no_event_and_lasts_one_action():
    game = floated({"p2": 10})
    gift = {"to": "MBS", "amount": 240, "issue_shares": True}
    assert game.copy().apply("p2", "send_money", gift | {"issue_shares": False}) == game.apply(
        "p2", "send_money", gift
    )
    assert warnings_of(game, "p2", "say", {"text": "Oh."}) == ""


def test_an_amount_that_is_cut_is_mentioned():
    game = scenario(owns={"p1": BLUE})
    game.apply("p1", "take_loan", {"amount": 50, "term": 5})
    assert warnings_of(game.copy(), "p1", "repay_loan", {"loan": "L1", "amount": 50}) == ""
    assert "Only $50 was owed" in warnings_of(game, "p1", "repay_loan", {"loan": 1, "amount": 51})
    assert warnings_of(auction(), "p2", "place_bid", {"up_to": 1500}) == ""
    assert "your cash, $1,500" in warnings_of(auction(), "p2", "place_bid", {"up_to": 1501})


def test_orders_that_do_nothing_are_mentioned():
    assert "No order was given" in warnings_of(scenario(), "p1", "set_orders", {})
    idle = {"auto_roll": False, "check_in_every": 5}
    assert "does nothing" in warnings_of(scenario(), "p1", "set_orders", idle)
    assert warnings_of(scenario(), "p1", "set_orders", idle | {"auto_roll": True}) == ""


@pytest.mark.parametrize(("houses", "is_warned"), [(32, False), (2, True)])
def test_selling_more_buildings_than_were_named_is_mentioned(houses, is_warned):
    options = {"sell_buildings": True, "house_stock": houses}
    game = scenario("classic", owns={"p1": dict.fromkeys(BLUE, 5)}, options=options)
    told = warnings_of(game, "p1", "sell_buildings", {"properties": {"boardwalk": 1}})
    assert ("More is sold" in told) == is_warned
