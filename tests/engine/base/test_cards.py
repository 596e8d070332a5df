import pytest

from arena import Game
from arena.engine.base.cards import cards_left, draw_card
from tests.engine.helpers import (
    BROWN,
    ORANGE,
    cash,
    claims,
    do,
    floated,
    game_called,
    player,
    roll_to,
    scenario,
    trade,
)

CHEST = "community_chest"


def draw(card, tile="chance-2", **position):
    deck = "chance" if tile.startswith("chance") else CHEST
    game = scenario(players=3, cards={deck: [card]}, **position)
    roll_to(game, tile, (1, 4))
    return game


@pytest.mark.parametrize(
    ("card", "at", "after"),
    [
        ("to-go", "go", [1700, 1500, 1500]),
        ("to-illinois", "illinois-ave", [1500] * 3),
        ("to-st-charles", "st-charles-place", [1700, 1500, 1500]),
        ("to-reading", "reading-railroad", [1700, 1500, 1500]),
        ("to-boardwalk", "boardwalk", [1500] * 3),
        ("back-3", "new-york-ave", [1500] * 3),
        ("go-to-jail", "jail", [1500] * 3),
        ("pay-15", "chance-2", [1485, 1500, 1500]),
        ("pay-each-50", "chance-2", [1400, 1550, 1550]),
        ("collect-50", "chance-2", [1550, 1500, 1500]),
        ("collect-150", "chance-2", [1650, 1500, 1500]),
    ],
)
def test_chance(card, at, after):
    game = draw(card)
    assert (player(game, "p1")["at"], cash(game)) == (at, after)


def test_the_community_chest_pays_what_its_table_says():
    gains = []
    for card in game_called("mortgage").decks[CHEST]:
        gains += [cash(draw(card.id, "community-chest-2"))[0] - 1500] * card.copies
    assert sorted(gains) == [-150, -100, -50, 0, 0, 0, 10, 20, 20, 25, 50, 100, 100, 100, 200, 200]


def test_the_nearest_railroad_charges_double_and_the_utility_ten_times_the_roll():
    owns = {"p2": ["b-and-o-railroad", "reading-railroad", "water-works"]}
    assert cash(draw("nearest-railroad", owns=owns)) == [1400, 1600, 1500]
    assert cash(draw("nearest-utility", owns=owns)) == [1450, 1550, 1500]


def test_a_card_that_moves_you_settles_the_new_tile_once():
    assert cash(draw("to-boardwalk", owns={"p2": ["boardwalk"]})) == [1450, 1550, 1500]


def test_going_back_onto_a_card_tile_draws_again():
    game = scenario(cards={"chance": ["back-3"], CHEST: ["collect-25"]})
    roll_to(game, "chance-3")
    assert (player(game, "p1")["at"], cash(game)[0]) == ("community-chest-3", 1525)


def test_repairs_count_your_own_buildings_only():
    game = floated(
        deeds=dict.fromkeys(ORANGE, 4), owns={"p1": BROWN}, cards={"chance": ["repairs"]}
    )
    do(game, "p1", "build", properties={"baltic-ave": 5, "mediterranean-ave": 3})
    roll_to(game, "chance-2")
    assert cash(game)[0] == 1500 - 400 - (100 + 3 * 25)


def test_the_bankrupt_are_not_charged_or_paid_by_a_later_card():
    game = scenario(players=3, cards={CHEST: ["collect-each-50"], "chance": ["pay-each-50"]})
    do(game, "p3", "resign")
    roll_to(game, "community-chest-2", (1, 1))
    assert (cash(game), claims(game)) == ([1550, 1450, 0], [])
    roll_to(game, "chance-2")
    assert cash(game) == [1500, 1500, 0]


def cards_drawn(game, count):
    drawn = []
    for _ in range(count):
        game.table.events = []
        game.table.state.players[1].at = 0
        draw_card(game.table, game.table.state.players[1], CHEST)
        drawn.append(game.table.events[0]["card"])
    return drawn


def test_a_deck_is_drawn_through_and_a_kept_card_stays_out_of_the_reshuffle():
    game = scenario(cash={"p1": 9000, "p2": 9000})
    deck = sorted(cards_left(game.table, CHEST))
    first, second = cards_drawn(game, 16), cards_drawn(game, 15)
    assert sorted(first) == deck and len(deck) == 16
    assert sorted([*second, "jail-card"]) == deck
    assert [card for card in first if card != "jail-card"] != second


def test_restoring_does_not_reshuffle():
    game = scenario(cash={"p1": 9000, "p2": 9000})
    cards_drawn(game, 5)
    assert cards_drawn(Game.restore(game.snapshot()), 11) == cards_drawn(game, 11)


@pytest.mark.parametrize("how", ["used", "bankrupt"])
def test_a_traded_jail_card_goes_back_to_its_own_deck(how):
    game = scenario(
        players=3, jailed=["p1"], items={"p2": {"jail_card": 1}, "p3": {"jail_card": 1}}
    )
    decks = {kept["holder"]: kept["deck"] for kept in game.public()["kept"]}
    trade(game, "p3", "p1", give={"items": {"jail_card": 1}})
    do(game, "p1", "use_jail_card" if how == "used" else "resign")
    assert game.public()["drawn"] == {decks["p3"]: ["jail-card"], decks["p2"]: []}
    assert [kept["holder"] for kept in game.public()["kept"]] == ["p2"]
