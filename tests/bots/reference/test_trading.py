"""The bots refuse bad offers, and sell anything at some price."""

import pytest

from tests.bots.reference.positions import (
    ORANGE,
    RED,
    VALUERS,
    after_rolling,
    answer,
    decide,
    finish_turn,
    types,
)

TRADERS = ["hoarder", *VALUERS]
LAST_ORANGE = {"p1": ORANGE[:2], "p2": ORANGE[2:]}


def for_new_york(name, cash, game="classic"):
    table = after_rolling(game, owns=LAST_ORANGE, cash={"p1": 3000})
    return table, answer(name, table, give={"cash": cash}, get={"properties": ORANGE[2:]})


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize("game", ["classic", "mortgage"])
def test_a_groups_last_street_is_dear_but_for_sale(name, game):
    assert for_new_york(name, 400, game)[1].type != "accept_trade"
    enough = 2800 if (name, game) == ("banker", "mortgage") else 1500  # for a head start
    assert for_new_york(name, enough, game)[1].type == "accept_trade"


@pytest.mark.parametrize(
    ("buyer_has", "elsewhere", "cash", "taken"),
    [
        (2, [], 2600, False),  # of the 3,342 that it could raise
        (2, [], 2700, True),
        (1, [], 1600, False),
        (1, [], 1700, True),
        (2, ["mediterranean-ave", "baltic-ave"], 1500, False),
        (2, RED, 1500, True),
    ],
)
def test_a_banker_asks_most_of_a_buyers_means_for_a_head_start(buyer_has, elsewhere, cash, taken):
    owns = {"p1": ORANGE[:buyer_has], "p2": ORANGE[2:], "p3": elsewhere}
    game = after_rolling("mortgage", owns=owns, cash={"p1": 3000})
    reply = answer("banker", game, give={"cash": cash}, get={"properties": ORANGE[2:]})
    assert (reply.type == "accept_trade") == taken


@pytest.mark.parametrize("name", ["banker", "planner"])
def test_it_pays_for_a_head_start_only_once_a_lower_offer_has_failed(name):
    def bids(seller):
        owns = LAST_ORANGE | {
            "p1": [*ORANGE[:2], "boardwalk", "pacific-ave", "short-line-railroad"]
        }
        game = after_rolling("mortgage", owns=owns, cash={"p1": 1300})
        moves = finish_turn(name, game, others=seller)
        assert game.view("p1").deed(ORANGE[2]).owner in ("p1", "ORANGE")
        return [move.payload["give"]["cash"] for _, move in moves if move.type == "propose_trade"]

    (low,), (first, raised) = bids("landlord"), bids("banker")
    assert low == first < raised


@pytest.mark.parametrize("name", [*TRADERS, "planner"])
@pytest.mark.parametrize("game", ["classic", "mortgage"])
def test_a_low_offer_is_countered_above_its_least_price(name, game):
    counter = for_new_york(name, 300, game)[1]
    assert counter.payload["counters"] == "T1"
    assert counter.payload["give"] == {"properties": ORANGE[2:]}
    price = counter.payload["get"]["cash"]
    assert for_new_york(name, price, game)[1].type == "accept_trade"
    if name != "planner":  # whose win model may have raised the price to its least
        assert for_new_york(name, int(price * 0.93), game)[1].type == "accept_trade"


@pytest.mark.parametrize("name", [*TRADERS, "planner"])
def test_the_markup_on_a_counter_is_the_bots_secret_and_ignores_the_bid(name):
    def asked(cash, seed):
        return decide(name, for_new_york(name, cash)[0], "p2", seed).payload["get"]["cash"]

    assert len({asked(300, seed) for seed in range(6)}) > 3
    assert asked(1, 1) == asked(300, 1) == asked(420, 1)


@pytest.mark.parametrize("name", [*TRADERS, "planner"])
def test_a_counter_is_not_repeated_but_other_goods_get_their_own(name):
    owns = {"p1": ORANGE[:2], "p2": [ORANGE[2], RED[0]]}
    game = after_rolling(owns=owns, cash={"p1": 3000})
    low = {"give": {"cash": 30}, "get": {"properties": ORANGE[2:]}}
    counter = answer(name, game, **low)
    game.apply("p2", counter.type, counter.payload)
    again = answer(name, game, **low | {"give": {"cash": 301}}, counters="T2")
    assert again.type == "decline_trade"
    game.apply("p2", again.type, again.payload)
    other = answer(name, game, **low | {"get": {"properties": RED[:1]}})
    assert other.payload["give"] == {"properties": RED[:1]}


@pytest.mark.parametrize("name", ["landlord", "banker", "planner"])
@pytest.mark.parametrize("game", ["classic", "mortgage"])
def test_declined_goods_are_not_offered_again_in_the_turn_at_no_better_price(name, game):
    table = after_rolling(game, owns=LAST_ORANGE, cash={"p1": 3000})
    while table.turn_number == 1:
        view = table.view("p1")
        seat = table.to_act()[0]
        action = decide(name, table) if seat == "p1" else table.view(seat).default_action()
        if action.type == "propose_trade":
            asked = [old for old in view.declined if old.get == action.payload["get"]]
            assert all(old.give["cash"] < action.payload["give"]["cash"] for old in asked)
        declined = view.declined
        table.apply(seat, action.type, action.payload)
    assert declined


@pytest.mark.parametrize("name", TRADERS)
def test_a_counter_allows_for_the_deed_being_mortgaged_before_it_is_accepted(name):
    def asked(mortgaged):
        owns = {"p1": ["boardwalk"], "p2": RED[:2]}
        game = after_rolling(owns=owns, mortgaged=mortgaged, cash={"p1": 3000})
        offer = {"give": {"properties": ["boardwalk"]}, "get": {"properties": RED[:2]}}
        return answer(name, game, **offer).payload["get"]["cash"]

    assert asked([]) >= 0.9 * asked(["boardwalk"])


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize(
    "offer",
    [
        {"get": {"cash": 1}},
        {"give": {"cash": 199}, "get": {"properties": ["reading-railroad"]}},
        {"give": {"properties": ["baltic-ave"]}, "get": {"cash": 300}},
        {"give": {"properties": ["boardwalk"]}, "get": {"cash": 400}},  # it is mortgaged
        {"give": {"cash": 600}, "get": {"properties": RED[:1]}},  # it would break a whole group
        {"give": {"shares": {"SHELL": 5999}}, "get": {"cash": 100}},
        {"give": {"cash": 1}, "get": {"items": {"jail_card": 1}}},
    ],
)
def test_bad_offers_are_refused(name, offer):
    game = after_rolling(
        "mortgage",
        owns={"p1": ["baltic-ave", "boardwalk", "water-works"], "p2": [*RED, "reading-railroad"]},
        mortgaged=["boardwalk"],
        items={"p2": {"jail_card": 1}},
        options={"mortgages": True},
    )
    game.apply("p1", "create_ipo", {"ticker": "SHELL", "properties": ["water-works"]})
    assert answer(name, game, **offer).type != "accept_trade"


@pytest.mark.parametrize("name", TRADERS)
def test_a_gift_is_taken(name):
    assert answer(name, after_rolling(), give={"cash": 1}).type == "accept_trade"


@pytest.mark.parametrize("name", TRADERS)
@pytest.mark.parametrize(
    "offer",
    [
        {"give": {"cash": 1300}, "get": {"shares": {"RED": 6001}}},
        {"to": "RED", "give": {"cash": 2500}, "get": {"new_shares_worth": 2300}},
    ],
)
def test_the_chair_of_a_built_group_is_not_sold_near_its_nav(name, offer):
    game = after_rolling("mortgage", owns={"p2": dict.fromkeys(RED, 3)}, cash={"p1": 3000})
    game.apply("p1", "end_turn")
    game.apply("p2", "create_ipo", {"ticker": "RED", "properties": RED})  # a NAV of 2,030
    assert answer(name, game, **offer).type != "accept_trade"


def test_two_landlords_swap_for_a_group_each():
    owns = {"p1": [*ORANGE[:2], RED[0]], "p2": [*RED[1:], ORANGE[2]]}
    game = after_rolling(owns=owns, cash={"p1": 600, "p2": 600})
    assert types(finish_turn("landlord", game, seed=7), "p2") == ["accept_trade"]
    assert [deed.id for deed in game.view("p1").deeds("p1")] == ORANGE
    assert [deed.id for deed in game.view("p1").deeds("p2")] == RED


def test_a_group_split_three_ways_is_bought_into_once_patience_runs_out():
    owns = {f"p{n}": [tile] for n, tile in enumerate(ORANGE, 1)}
    game = after_rolling(players=3, owns=owns)
    game.table.state.round = 30
    finish_turn("landlord", game, seed=0)
    assert len(game.view("p1").deeds("p1")) == 2


@pytest.mark.parametrize(("players", "first"), [(4, "take_loan"), (2, "end_turn")])
def test_the_banker_bids_on_credit_only_where_several_will_pay_rent(players, first):
    owns = {"p1": [*ORANGE[:2], "boardwalk", "pacific-ave"], "p2": ORANGE[2:]}
    game = after_rolling("mortgage", players, owns=owns, cash={"p1": 200})
    assert decide("banker", game).type == first


@pytest.mark.parametrize("name", VALUERS)
@pytest.mark.parametrize(("mover", "taken"), [("p1", False), ("p4", True)])
def test_in_the_last_round_a_group_is_worth_the_rolls_that_are_left(name, mover, taken):
    game = after_rolling(owns=LAST_ORANGE, cash={"p1": 3000}, options={"round_limit": 1})
    game.table.state.turn.seat = mover
    reply = answer(name, game, give={"cash": 220}, get={"properties": ORANGE[2:]})
    assert (reply.type == "accept_trade") == taken


@pytest.mark.parametrize("name", TRADERS)
def test_the_lowballers_flood_is_all_turned_down(name):
    owns = {"p1": ["baltic-ave", ORANGE[0]], "p2": ["boardwalk", *ORANGE[1:]], "p3": RED}
    for seed in range(5):
        moves = finish_turn("lowballer", after_rolling(owns=owns), others=name, seed=seed)
        assert types(moves).count("propose_trade") == 5
        assert "accept_trade" not in types(moves, "p2") + types(moves, "p3") + types(moves, "p4")
