"""Tile sheets, choices among tiles, and the log lines that name a tile or doubles."""

import re

import pytest

from tests.engine.helpers import GAMES, do, game_called, refused, roll_to, scenario


def rows(sheet, part="figures"):
    return [tuple(row.values()) for row in sheet[part]]


@pytest.mark.parametrize("name", GAMES)
def test_every_tile_has_a_sheet_under_a_name_of_its_own(name):
    tiles = game_called(name).tiles
    deeds = [tile.id for tile in tiles if tile.price]
    game = scenario(name, owns={"p1": deeds[::3], "p2": deeds[1::3] + deeds[2::6]})
    sheets = [game.tile_sheet(tile.id) for tile in tiles]
    assert len({sheet["name"] for sheet in sheets}) == len(tiles)
    assert [s for s in sheets if re.search(r"(?i)its (first |second )?amount", s["about"])] == []
    for sheet in sheets:
        if deed := game.public()["deeds"].get(sheet["tile"]):
            (now,) = [rent["value"] for rent in sheet["rents"] if rent.get("now")]
            amount, _, by_roll = now.removeprefix("$").partition(" ")
            assert float(amount) * (7 if by_roll else 1) == deed["rent"]


def test_a_utility_multiplies_the_roll_and_a_street_follows_the_options():
    game = scenario("classic", owns={"p2": ["water-works"]}, options={"group_rent_factor": 5})
    assert rows(game.tile_sheet("Water Works"), "rents") == [
        ("1 of the 2 deeds", "$4 times the roll", True),
        ("2 of the 2 deeds", "$10 times the roll"),
    ]
    assert rows(game.tile_sheet("new-york-ave"), "rents")[:3] == [
        ("1 to 2 of the 3 deeds", "$16"),
        ("3 of the 3 deeds", "$80"),
        ("1 house", "$80"),
    ]


def test_ultimates_tiles_give_the_sums_that_landing_pays():
    game = scenario("ultimate", cash={"p1": 750}, options={"speed_die": False, "salary": 123})
    tax = game.tile_sheet("income-tax")
    assert tax["about"] == "Pay 10% of your net worth into the pool, but at most $200."
    assert rows(tax) == [("Would pay now", "$81", "p1"), ("Would pay now", "$200", "p2")]
    roll_to(game, "income-tax")
    assert rows(game.tile_sheet("tax-refund")) == [("In the pool", "$81"), ("Pays now", "$40.50")]
    assert "$123" in game.tile_sheet("go")["about"]
    assert "$300 on an odd roll, or $400" in game.tile_sheet("pay-day")["about"]
    numbers = ", ".join(map(str, game.public()["modules"]["roll_three"]["p2"]))
    three = rows(game.tile_sheet("roll-three"))
    assert ("3, for the roller", "$1,500") in three and ("Numbers", numbers, "p2") in three


def test_the_log_names_the_street_and_the_doubles_at_no_cost_to_agents():
    game = scenario(players=["Ada", "Bob"], owns={"p2": ["baltic-ave"]})
    lines = [game.describe(event) for event in roll_to(game, "baltic-ave", (1, 1))]
    assert (lines[0], lines[-1]) == (
        "Ada rolled 1+1 (doubles)",
        "Ada paid Bob $4 (rent on Baltic Ave)",
    )
    assert game.state("p1")["recent_log"] == [
        "you rolled 1+1 to baltic-ave",
        "you paid p2 $4 (rent)",
    ]
    assert game.describe(roll_to(game, "jail", (2, 2))[0]) == "Ada rolled 2+2 (doubles, 2 in a row)"


def options_after(dice):
    game = scenario("ultimate", owns={"p2": ["baltic-ave"]}, dice=[dice])
    do(game, "p1", "roll_dice")
    return game, game.state("p1", "full")["choice"]["options"]


def test_a_choice_of_tiles_has_prices_owners_and_labels_that_differ():
    game, options = options_after((1, 1, 1))
    assert len({option["label"] for option in options}) == len(options) == 119
    assert options[:2] == [
        {"id": "mediterranean-ave", "label": "Mediterranean Ave", "tile": "mediterranean-ave"}
        | {"price": 60, "owner": None},
        {"id": "community-chest-1", "tile": "community-chest-1"}
        | {"label": "Community Chest (after Mediterranean Ave)"},
    ]
    told = refused(game, "p1", "choose", "bad_payload", option="Holland Tunnel")
    assert "could be holland-tunnel-1 or holland-tunnel-2" in told


def test_the_bus_says_which_tile_each_stop_is():
    _, options = options_after((1, 2, "bus"))
    stop = {"id": "3", "label": "Move 3, to Baltic Ave", "tile": "baltic-ave"}
    assert options[-1] == stop | {"price": 60, "owner": "p2"}
