"""The orders that settle a decision for a seat, and the secret ceiling on an offer."""

import json

import pytest

from arena import Game
from tests.engine.helpers import (
    BLUE,
    ORANGE,
    cash,
    claims,
    do,
    floated,
    idle,
    loans,
    owner,
    refused,
    roll_to,
    scenario,
)

ALL = {"buy_keeping": 123.45, "bid_percent": 77, "decline_below_percent": 133, "jail": "roll"}
ALL |= {"auto_credit": True}
BASIC = {"auto_roll": False, "auto_end_turn": False, "check_in_every": 3}
BALTIC = {"properties": ["baltic-ave"]}


def obey(game):
    """Play standing orders until none applies, and return the types that were played."""
    played = []
    while due := [(s, a) for s in game.to_act() if (a := game.ordered_action(s))]:
        seat, action = due[0]
        do(game, seat, action.type, **action.payload or {})
        played.append(action.type)
        assert len(played) < 30
    return played


def orders(game, seat="p1"):
    return {k: v for k, v in game.state(seat, "full")["orders"].items() if k not in BASIC}


def woken_for(game):
    return game.state("p1", "brief").get("woken_for")


def warned(game):
    return " ".join(str(warning) for warning in game.table.warnings)


def restored(game):
    return Game.restore(json.loads(json.dumps(game.snapshot())))


def test_orders_are_off_until_set_and_end_one_by_one():
    game = scenario()
    do(game, "p1", "set_orders", auto_roll=True)
    assert orders(game) == {}
    do(game, "p1", "set_orders", **ALL)
    left = dict(ALL)
    for name, off in zip(ALL, ["off", False, "OFF", "off", False], strict=True):
        assert orders(restored(game)) == left
        before = game.copy()
        do(game, "p1", "set_orders", **{name: off})
        before.apply("p1", "set_orders", game.last_action.payload)  # as a record would
        del left[name]
        assert orders(game) == orders(before) == left


def test_orders_that_release_1_stored_mean_what_they_did():
    snapshot = scenario().snapshot()
    stored = {"p1": BASIC | {"auto_roll": True, "known_groups": []}}
    snapshot["secrets"]["orders"] = stored
    game = Game.restore(snapshot)
    game.table.chance.script["dice"] = [[1, 2]]
    assert (obey(game), woken_for(game)) == (["roll_dice"], "deed_for_sale")
    assert game.secrets()["orders"] == stored


def test_orders_and_ceilings_are_secret():
    plain, game = (scenario(owns={"p2": ["baltic-ave"]}) for _ in "12")
    do(plain, "p1", "set_orders", auto_roll=False)
    do(game, "p1", "set_orders", **ALL)
    assert game.last_action_public.payload is None
    offer = {"to": "p2", "give": {"cash": 60}, "get": BALTIC}
    do(plain, "p1", "propose_trade", **offer)
    do(game, "p1", "propose_trade", **offer, up_to=91)
    assert game.last_action_public == plain.last_action
    assert game.state("p2", "full") == plain.state("p2", "full")
    counter = {"to": "p1", "give": BALTIC, "get": {"cash": 70}, "counters": "T1"}
    assert game.dry_run("p2", "propose_trade", counter) == plain.dry_run(
        "p2", "propose_trade", counter
    )


@pytest.mark.parametrize("sign", [{"jail": ""}, {"check_in_every": 0}])
def test_a_client_that_fills_every_field_chooses_no_policy(sign):
    game = scenario()
    do(game, "p1", "set_orders", buy_keeping=200)
    filled = {"auto_roll": True, "buy_keeping": 0, "bid_percent": 0, "auto_credit": False}
    do(game, "p1", "set_orders", **filled | sign)
    assert orders(game) == {"buy_keeping": 200}
    assert "bid_percent" in warned(game)
    do(game, "p1", "set_orders", **filled, jail=None)
    assert orders(game) == {"buy_keeping": 0, "bid_percent": 0}


@pytest.mark.parametrize("zero", [0, "0", "$0"])
def test_three_zeros_are_a_policy_and_replay_as_one(zero):
    game, again = scenario(), scenario()
    zeros = dict.fromkeys(("buy_keeping", "bid_percent", "decline_below_percent"), 0)
    do(game, "p1", "set_orders", **zeros | {"buy_keeping": zero})
    again.apply("p1", "set_orders", game.last_action.payload)
    assert orders(game) == orders(again) == zeros


def test_an_order_that_the_game_has_no_use_for_is_warned_of():
    game = scenario("classic", options={"auctions": "off"})
    do(game, "p1", "set_orders", **ALL)
    assert orders(game).keys() == {"buy_keeping", "decline_below_percent", "jail"}
    assert "auto_credit" in warned(game) and "bid_percent" in warned(game)


@pytest.mark.parametrize(("keeping", "played"), [(1100, ["buy_property"]), (1100.01, [])])
def test_buy_keeping(keeping, played):
    game = scenario()
    do(game, "p1", "set_orders", buy_keeping=keeping)
    roll_to(game, "boardwalk")
    assert obey(game) == played
    assert woken_for(game) == (None if played else "deed_for_sale")


def test_a_purchase_that_finishes_a_group_wakes_the_seat_to_build():
    game = scenario(owns={"p1": ["park-place"]})
    do(game, "p1", "set_orders", buy_keeping=0, auto_end_turn=True)
    roll_to(game, "boardwalk")
    assert (obey(game), woken_for(game)) == (["buy_property"], "group_open_to_building")


@pytest.mark.parametrize(
    ("asks", "owns", "tile", "wakes"),
    [
        (True, {"p2": ["park-place"]}, "boardwalk", True),
        (False, {"p2": ["park-place"]}, "boardwalk", False),
        (True, {"p2": ORANGE[:1]}, ORANGE[2], False),  # the bank still has one
        (True, {"p2": ORANGE[:1], "p3": ORANGE[1:2]}, ORANGE[2], False),
        (True, {"p2": ["electric-company"]}, "water-works", False),  # nothing to build
    ],
)
def test_a_purchase_wakes_the_seat_if_one_trade_would_give_it_a_group(asks, owns, tile, wakes):
    game = scenario(players=3, owns=owns)
    do(game, "p1", "set_orders", buy_keeping=0, auto_end_turn=True, wake_for_trades=asks)
    roll_to(game, tile)
    assert obey(game) == ["buy_property"] + ["end_turn"] * (not wakes)
    assert woken_for(game) == ("group_to_trade_for" if wakes else None)


def test_a_group_to_trade_for_wakes_the_seat_once_even_across_a_restart():
    game = scenario(owns={"p1": ["boardwalk"], "p2": ["park-place"]})
    do(game, "p1", "set_orders", auto_roll=True, auto_end_turn=True, wake_for_trades=True)
    assert (obey(game), woken_for(game)) == ([], "group_to_trade_for")
    roll_to(game, "free-parking")
    assert obey(restored(game)) == ["end_turn"]


@pytest.mark.parametrize(
    ("percents", "winner", "left"),
    [((50, 75), "p2", 1299), ((75, 75), "p2", 1200), ((0, 10), "p2", 1499), ((0, 0), None, 1500)],
)
def test_two_seats_orders_settle_an_auction(percents, winner, left):
    game = scenario()
    for seat, percent in zip(game.seats, percents, strict=True):
        do(game, seat, "set_orders", bid_percent=percent)
    roll_to(game, "boardwalk")
    do(game, "p1", "start_auction")
    obey(game)
    assert (game.public()["auction"], owner(game, "boardwalk")) == (None, winner)
    assert cash(game) == [1500, left]


@pytest.mark.parametrize("holder", ["p1", "p2"])
def test_a_deed_that_finishes_a_group_is_not_bid_for(holder):
    game = scenario(owns={holder: ["park-place"]})
    do(game, "p2", "set_orders", bid_percent=0)
    roll_to(game, "boardwalk")
    do(game, "p1", "start_auction")
    assert (obey(game), game.status("p2")) == ([], "auction_needs_you")


def offered(game, price, **more):
    do(game, "p2", "propose_trade", to="p1", give={"cash": price}, get=BALTIC, **more)
    return obey(game)


@pytest.mark.parametrize(("percent", "played"), [(114, []), (115, ["decline_trade"])])
def test_new_shares_count_at_what_they_are_really_worth(percent, played):
    game = scenario(owns={"p1": ["baltic-ave"], "p2": ["boardwalk"]})
    do(game, "p1", "create_ipo", ticker="SH", **BALTIC)
    do(game, "p2", "set_orders", decline_below_percent=percent)
    terms = {"give": {"new_shares_worth": 20000}, "get": {"properties": ["boardwalk"]}}
    do(game, "p1", "propose_trade", to="p2", corp="SH", **terms)
    assert obey(game) == played, "they are worth $458.62, for a deed of $400"


def test_poor_offers_are_declined_until_the_bar_is_lowered():
    game = scenario(owns={"p1": ["baltic-ave"]})
    do(game, "p1", "set_orders", decline_below_percent=150)
    assert offered(game, 89.99) == ["decline_trade"]
    idle(game)
    do(game, "p1", "set_orders", decline_below_percent=100)
    assert offered(game, 89.99) == []


def test_a_declined_offer_stays_declined_until_a_deed_changes_hands():
    game = scenario(owns={"p1": ["baltic-ave"]})
    do(game, "p1", "set_orders", decline_below_percent=150)
    assert offered(game, 90) == []
    do(game, "p1", "decline_trade", offer="T1")
    idle(game)
    game = restored(game)
    assert offered(game, 90) == ["decline_trade"]
    roll_to(game, "boardwalk")
    do(game, "p2", "buy_property")
    do(game, "p2", "end_turn")
    assert offered(game, 90) == []


@pytest.mark.parametrize(
    ("way", "position", "played"),
    [
        ("pay", {}, "pay_jail_fine"),
        ("pay", {"items": {"p1": {"jail_card": 1}}}, "use_jail_card"),
        ("pay", {"cash": {"p1": 49}}, None),
        ("roll", {}, "roll_dice"),
    ],
)
def test_jail(way, position, played):
    game = scenario(jailed=["p1"], dice=[(1, 2)], **position)
    do(game, "p1", "set_orders", jail=way)
    assert obey(game) == ([played] if played else [])
    assert woken_for(game) == (None if played else "jail")


@pytest.mark.parametrize("way", ["pay", "roll"])
def test_jail_does_not_skip_a_check_in(way):
    game = scenario(jailed=["p1"])
    do(game, "p1", "set_orders", jail=way, auto_roll=True, check_in_every=1)
    assert "roll_dice" not in obey(game)
    assert woken_for(game) == "check_in"


@pytest.mark.parametrize(("rates", "term"), [({"5": 4}, 5), ({"5": 7, "10": 3, "15": 3}, 15)])
def test_auto_credit_borrows_what_a_claim_needs_on_the_cheapest_term(rates, term):
    game = scenario(cash={"p1": 30}, owns={"p1": ORANGE[:1]}, options={"loan_rates": rates})
    do(game, "p1", "set_orders", auto_credit=True)
    roll_to(game, "luxury-tax")
    assert (obey(game), claims(game), loans(game)) == (["take_loan"], [], {"L1": 70})
    assert game.public()["loans"][0]["term"] == term


def test_auto_credit_borrows_nothing_unless_that_is_enough():
    game = scenario(cash={"p1": 30}, owns={"p1": ["baltic-ave"]})
    do(game, "p1", "set_orders", auto_credit=True, auto_end_turn=True)
    roll_to(game, "luxury-tax")
    assert (obey(game), woken_for(game)) == ([], "shortfall")


@pytest.mark.parametrize(
    ("lent", "kept", "after"),
    [(100, 200, {"L1": 116.99}), (100, 0, {"L2": 116.99}), (360, 100, {"L2": 360}), (360, 0, None)],
)
def test_auto_credit_rolls_over_a_loan_that_cash_cannot_repay(lent, kept, after):
    game = scenario(cash={"p1": kept}, owns={"p1": BLUE[1:]})
    do(game, "p1", "take_loan", amount=lent, term=5, autopay=False)
    do(game, "p1", "send_money", to="p2", amount=lent)
    idle(game, 8)
    do(game, "p1", "set_orders", auto_credit=True)
    played = obey(game)
    assert loans(game) == after if after else not played
    assert woken_for(game) == (None if after else "shortfall")


def test_auto_credit_serves_a_corporation_that_the_seat_chairs():
    game = floated()
    do(game, "p1", "take_loan", amount=50, term=5, autopay=False, corp="MBS")
    do(game, "p1", "pay_dividend", corp="MBS", amount=50)
    idle(game, 4 * len(game.seats))
    do(game, "p1", "set_orders", auto_credit=True)
    assert obey(game) == ["refinance"]
    assert [loan["borrower"] for loan in game.public()["loans"]] == ["MBS"]


@pytest.mark.parametrize(
    ("counter", "price"),
    [
        ({"get": {"cash": 100}}, 100),
        ({"get": {"cash": 100.01}}, None),
        ({"get": {"cash": 80, "properties": ["boardwalk"]}}, None),
        ({"give": {"properties": ["park-place"]}}, None),
        ({"counters": None}, None),
    ],
)
def test_a_counter_within_the_ceiling_is_accepted_at_once(counter, price):
    game = scenario(owns={"p1": ["boardwalk"], "p2": ["baltic-ave", "park-place"]})
    do(game, "p1", "propose_trade", to="p2", give={"cash": 60}, get=BALTIC, up_to=100)
    game = restored(game)
    usual = {"to": "p1", "give": BALTIC, "get": {"cash": 80}, "counters": "T1"}
    do(game, "p2", "propose_trade", **usual | counter, up_to=0)
    assert owner(game, "baltic-ave") == ("p1" if price else "p2")
    assert cash(game)[0] == 1500 - (price or 0)
    assert bool(game.open_offers()) != bool(price)


def test_a_seller_cannot_mistake_the_ceiling_for_a_floor():
    game = scenario(owns={"p1": ["baltic-ave"]})
    sale = {"to": "p2", "give": BALTIC, "get": {"cash": 90}, "up_to": 70}
    assert "asks for cash" in refused(game, "p1", "propose_trade", "bad_payload", **sale)
