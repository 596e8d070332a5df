from tests.engine.helpers import (
    BLUE,
    BROWN,
    ORANGE,
    cash,
    do,
    floated,
    levels,
    player,
    refused,
    scenario,
)


def test_four_houses_then_a_hotel_each_at_the_building_cost():
    game = scenario(owns={"p1": ORANGE})
    do(game, "p1", "build", properties={"new-york-ave": 5, "tennessee-ave": 2})
    assert (levels(game, ORANGE), cash(game)[0]) == ([0, 2, 5], 800)
    assert player(game, "p1")["net_worth"] == 1500 + 560
    refused(game, "p1", "build", properties={"new-york-ave": 1})


def test_building_needs_the_whole_group_in_one_owners_hands():
    game = floated(deeds=ORANGE[:1], owns={"p1": [*ORANGE[1:], "reading-railroad"]})
    assert "st-james-place" in refused(game, "p1", "build", properties={"new-york-ave": 1})
    refused(game, "p1", "build", properties={"reading-railroad": 1})
    refused(game, "p1", "build", properties={"boardwalk": 1})


def test_building_is_all_or_nothing():
    game = scenario(owns={"p1": BLUE}, cash={"p1": 599})
    refused(game, "p1", "build", "insufficient_funds", properties={"park-place": 1, "boardwalk": 2})


def test_even_building():
    game = scenario("classic", owns={"p1": ORANGE})
    assert "evenly" in refused(
        game, "p1", "build", properties={"new-york-ave": 2, "tennessee-ave": 1}
    )
    do(game, "p1", "build", properties=dict(zip(ORANGE, [1, 2, 2], strict=True)))
    refused(game, "p1", "sell_buildings", properties={"st-james-place": 1})
    do(game, "p1", "sell_buildings", properties={"new-york-ave": 1})
    assert (levels(game, ORANGE), cash(game)[0]) == ([1, 2, 1], 1050)


def test_stock_is_limited_and_a_hotel_returns_its_houses():
    game = scenario(
        "classic",
        owns={"p1": dict.fromkeys(BROWN, 4) | dict.fromkeys(BLUE, 0)},
        options={"house_stock": 8},
    )
    assert "no house left" in refused(game, "p1", "build", properties={"boardwalk": 1})
    do(game, "p1", "build", properties={"boardwalk": 1, "baltic-ave": 1})
    assert game.public()["stock"] == {"house": 3, "hotel": 11}


def test_a_hotel_cannot_skip_houses_that_the_bank_lacks():
    game = scenario("classic", owns={"p1": BROWN}, options={"house_stock": 7})
    refused(game, "p1", "build", properties=dict.fromkeys(BROWN, 5))


def test_the_bank_has_32_houses_and_12_hotels_in_classic_only():
    assert scenario("classic").public()["stock"] == {"house": 32, "hotel": 12}
    assert scenario("mortgage").public()["stock"] == {}
