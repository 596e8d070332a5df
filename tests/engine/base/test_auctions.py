import pytest

from tests.engine.helpers import (
    BROWN,
    cash,
    do,
    levels,
    owner,
    player,
    refused,
    roll_to,
    scenario,
)


def auction(players=3, **position):
    game = scenario(players=players, **position)
    roll_to(game, "boardwalk")
    do(game, "p1", "start_auction")
    return game


def high(game):
    shown = game.public()["auction"]
    return shown["high_bidder"], shown["high_bid"]


def test_bidders_act_clockwise_and_a_pass_skips_nobody():
    game = auction(4)
    assert game.to_act() == ["p2", "p3", "p4", "p1"]
    do(game, "p2", "pass_auction")
    assert game.to_act() == ["p3", "p4", "p1"]
    do(game, "p4", "place_bid", amount=10)
    assert game.to_act() == ["p1", "p3"]
    refused(game, "p2", "place_bid", amount=50)
    refused(game, "p4", "pass_auction")


def test_the_high_bidder_pays_when_all_others_have_passed():
    game = auction()
    do(game, "p2", "place_bid", amount=100.5)
    assert "$101.50" in refused(game, "p3", "place_bid", amount=101.49)
    refused(game, "p3", "place_bid", "insufficient_funds", amount=1500.01)
    do(game, "p1", "place_bid", amount=101.5)
    do(game, "p2", "pass_auction")
    do(game, "p3", "pass_auction")
    assert (owner(game, "boardwalk"), cash(game)) == ("p1", [1398.5, 1500, 1500])


def test_with_no_bid_the_deed_stays_unowned_and_the_chance_is_over():
    game = auction(2)
    do(game, "p2", "pass_auction")
    do(game, "p1", "pass_auction")
    assert owner(game, "boardwalk") is None
    refused(game, "p1", "buy_property")


@pytest.mark.parametrize(
    ("second", "leader"),
    [
        ({"up_to": 120}, ("p3", 121)),
        ({"up_to": 300}, ("p3", 300)),
        ({"up_to": 299.5}, ("p3", 300)),
        ({"up_to": 300.5}, ("p2", 300.5)),
        ({"up_to": 900}, ("p2", 301)),
        ({"amount": 200}, ("p3", 201)),
        ({"amount": 300}, ("p3", 300)),
        ({"amount": 400}, ("p2", 400)),
    ],
)
def test_ceilings_settle_at_once_and_the_earlier_wins_a_tie(second, leader):
    game = auction()
    do(game, "p3", "place_bid", up_to=300)
    assert high(game) == ("p3", 1)
    do(game, "p2", "place_bid", **second)
    assert high(game) == leader


def test_a_ceiling_is_capped_at_cash_and_whoever_cannot_afford_a_bid_has_passed():
    game = auction(cash={"p1": 0.99, "p2": 80})
    do(game, "p2", "place_bid", up_to=500)
    do(game, "p3", "place_bid", up_to=200)
    assert (owner(game, "boardwalk"), cash(game)[2]) == ("p3", 1419)


def test_a_ceiling_is_secret():
    game = auction()
    events = do(game, "p2", "place_bid", up_to=777)
    assert game.last_action_public.payload is None and game.last_action.payload == {"up_to": 777}
    preview = game.dry_run("p3", "place_bid", {"up_to": 1000})
    assert "77" not in str([events, preview, game.state("p3", "full"), game.view("p3").public()])


def test_after_ten_bids_there_is_one_ceiling_or_a_pass():
    game = auction(2)
    for bid in range(1, 21):
        do(game, f"p{1 + bid % 2}", "place_bid", amount=bid)
    refused(game, "p2", "place_bid", amount=21)
    do(game, "p2", "place_bid", up_to=50)
    do(game, "p1", "place_bid", up_to=60)
    assert (owner(game, "boardwalk"), cash(game)[0]) == ("p1", 1449)


def test_only_answers_and_a_few_others_go_through_an_auction():
    game = scenario(players=3, owns={"p1": BROWN})
    do(game, "p1", "take_loan", amount=10, term=5)
    roll_to(game, "boardwalk")
    do(game, "p1", "start_auction")
    assert game.legal_types("p1") == ["place_bid", "pass_auction", "set_autopay"]
    refused(game, "p2", "send_money", to="p3", amount=1)
    do(game, "p2", "say", text="Mine.")
    do(game, "p2", "set_orders", auto_roll=True)


@pytest.mark.parametrize(("action", "buyer"), [("close_auction", "p2"), ("cancel_auction", None)])
def test_the_clock_closes_an_auction_and_the_host_cancels_one(action, buyer):
    game = auction()
    do(game, "p2", "place_bid", amount=10)
    do(game, "host", action)
    assert (owner(game, "boardwalk"), cash(game)[1]) == (buyer, 1490 if buyer else 1500)
    refused(game, "p1", "buy_property")


def test_a_resigning_bidder_s_bid_stands_until_the_auction_closes():
    game = auction()
    do(game, "p2", "place_bid", amount=10)
    do(game, "p2", "resign")
    do(game, "p3", "pass_auction")
    assert not player(game, "p2")["bankrupt"]
    events = do(game, "p1", "pass_auction")
    assert [e["type"] for e in events if e["type"] != "paid"] == ["passed", "bought", "bankrupt"]


def test_a_resigning_bidder_s_ceiling_bids_no_more():
    game = auction()
    do(game, "p2", "place_bid", up_to=1500)
    do(game, "p2", "resign")
    do(game, "p3", "place_bid", amount=2)
    assert high(game) == ("p3", 2)


def test_required_auctions_must_happen_and_off_ones_cannot():
    game = scenario("classic")
    roll_to(game, "boardwalk")
    refused(game, "p1", "end_turn")
    assert game.default_action("p1").type == "start_auction"
    game = scenario(options={"auctions": "off"})
    roll_to(game, "boardwalk")
    refused(game, "p1", "start_auction")


def test_an_estate_is_auctioned_one_by_one_without_ending_the_turn():
    game = scenario("classic", players=3, owns={"p3": dict.fromkeys(BROWN, 2)})
    roll_to(game, "boardwalk")
    do(game, "p3", "resign")
    for tile in BROWN:
        assert game.public()["auction"]["tile"] == tile
        do(game, "p2", "place_bid", amount=5)
        do(game, "p1", "pass_auction")
    do(game, "p1", "buy_property")
    assert (levels(game, BROWN), cash(game)) == ([0, 0], [1100, 1490, 0])
