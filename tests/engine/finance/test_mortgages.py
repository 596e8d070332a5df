import pytest

from tests.engine.helpers import (
    BLUE,
    BROWN,
    ORANGE,
    cash,
    do,
    floated,
    idle,
    levels,
    loans,
    player,
    refused,
    roll_to,
    scenario,
    trade,
)


def test_a_mortgage_pays_half_and_costs_ten_percent_to_lift():
    game = scenario("classic", owns={"p1": BLUE})
    do(game, "p1", "mortgage", properties=["park-place"])
    assert (cash(game)[0], player(game, "p1")["net_worth"]) == (1675, 2250)
    refused(game, "p1", "mortgage", properties=["park-place"])
    assert "mortgaged" in refused(game, "p1", "build", properties={"boardwalk": 1})
    do(game, "p1", "unmortgage", properties=["park-place"])
    assert cash(game)[0] == 1482.5


def test_a_mortgaged_deed_earns_no_rent_even_from_a_card():
    game = scenario(
        "classic",
        owns={"p2": ["water-works"]},
        mortgaged=["water-works"],
        cards={"chance": ["nearest-utility"]},
    )
    roll_to(game, "chance-2")
    assert (player(game, "p1")["at"], cash(game)) == ("water-works", [1500, 1500])


def test_buildings_in_the_group_block_a_mortgage():
    game = scenario("classic", owns={"p1": {"park-place": 0, "boardwalk": 1}})
    assert "sell_buildings" in refused(game, "p1", "mortgage", properties=["park-place"])


def test_a_mortgaged_deed_cannot_enter_a_corporation():
    game = floated(
        owns={"p1": ["boardwalk"], "p2": ["park-place"]},
        mortgaged=BLUE,
        options={"mortgages": True},
    )
    refused(game, "p1", "create_ipo", ticker="NEW", properties=["boardwalk"])
    refused(game, "p1", "add_to_corporation", corp="MBS", properties=["boardwalk"])
    refused(game, "p2", "offer_property", corp="MBS", properties=["park-place"])


def test_whoever_trades_for_a_mortgaged_deed_pays_ten_percent_at_once():
    game = scenario(
        "classic", owns={"p1": ["boardwalk"]}, mortgaged=["boardwalk"], cash={"p2": 120}
    )
    terms = {"give": {"properties": ["boardwalk"]}}
    refused(game, "p1", "propose_trade", "insufficient_funds", to="p2", **terms, get={"cash": 101})
    trade(game, "p1", "p2", **terms, get={"cash": 100})
    assert cash(game) == [1600, 0]


@pytest.mark.parametrize(
    ("houses", "even", "after", "refund"),
    [
        (4, True, [4, 5, 5], 50),
        (3, True, [1, 1, 1], 600),
        (2, True, [0, 1, 1], 650),
        (2, False, [2, 5, 5], 150),
    ],
)
def test_a_hotel_breaks_into_as_many_houses_as_the_bank_has(houses, even, after, refund):
    options = {"house_stock": houses, "even_building": even}
    game = scenario("classic", owns={"p1": dict.fromkeys(ORANGE, 5)}, options=options)
    do(game, "p1", "sell_buildings", properties={"st-james-place": 1})
    assert (levels(game, ORANGE), cash(game)[0]) == (after, 1500 + refund)
    assert game.public()["stock"] == {"house": 0, "hotel": 12 - after.count(5)}


def test_ending_the_turn_raises_just_the_shortfall_cheapest_first():
    owns = {"p1": {"boardwalk": 0, "baltic-ave": 0, "oriental-ave": 0} | dict.fromkeys(ORANGE, 1)}
    game = scenario("classic", owns=owns, cash={"p1": 30})
    roll_to(game, "luxury-tax")
    assert "forces sales" in game.state("p1")["warnings"][0]
    do(game, "p1", "end_turn")
    assert game.state("p1")["you"]["mortgaged"] == ["baltic-ave", "oriental-ave"]
    assert (cash(game)[0], levels(game, ORANGE)) == (10, [1, 1, 1])


def test_nobody_who_could_pay_goes_bankrupt():
    # Two houses fetch $50, and only then can the deeds be mortgaged, for $60.
    for money, survives in ((90, True), (89.99, False)):
        game = scenario(
            "classic", owns={"p1": dict.fromkeys(BROWN, 1)}, cash={"p1": money}, dice=[(1, 3)]
        )
        do(game, "p1", "roll_dice")
        do(game, "p1", "end_turn")
        assert game.over != survives


def test_forced_sales_also_cover_a_loan_that_is_due():
    game = scenario(
        "classic", owns={"p1": BLUE}, cash={"p1": 0}, options={"loans": True, "loan_rates": {5: 0}}
    )
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    do(game, "p1", "send_money", to="p2", amount=100)
    idle(game, 9)
    assert (loans(game), cash(game)[0]) == ({}, 75)


def test_these_actions_are_off_in_the_default_game():
    game = scenario(owns={"p1": BLUE})
    assert "option mortgages is off" in refused(game, "p1", "mortgage", properties=BLUE)
