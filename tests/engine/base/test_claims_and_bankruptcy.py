import pytest

from tests.engine.helpers import (
    BROWN,
    ORANGE,
    cash,
    claims,
    do,
    floated,
    levels,
    loans,
    owner,
    player,
    refused,
    roll_to,
    scenario,
    trade,
)


def debtor(dice=(1, 2), **position):
    """p1 has $10 and lands on p2's Boardwalk, whose rent is $50."""
    owns = {"p2": ["boardwalk"]} | position.pop("owns", {})
    game = scenario(**{"players": 3, "cash": {"p1": 10}, "owns": owns} | position)
    roll_to(game, "boardwalk", dice)
    return game


def test_what_you_cannot_pay_stays_as_a_claim_that_any_cash_goes_to():
    game = debtor()
    assert (cash(game), claims(game)) == ([0, 1510, 1500], [("p1", "p2", 40)])
    assert player(game, "p1")["net_worth"] == -40
    assert "bankrupts you" in game.state("p1")["warnings"][0]
    do(game, "p3", "send_money", to="p1", amount=45)
    assert (cash(game), claims(game)) == ([5, 1550, 1455], [])


def test_claims_are_paid_oldest_first():
    game = scenario(players=3, cash={"p1": 10}, cards={"chance": ["pay-each-50"]})
    roll_to(game, "chance-2")
    do(game, "p3", "send_money", to="p1", amount=45)
    assert claims(game) == [("p1", "p3", 45)]


def test_claims_in_a_circle_are_netted():
    cards = {"community_chest": ["collect-each-10"], "chance": ["pay-each-50"]}
    game = scenario(cash={"p1": 0, "p2": 0}, cards=cards)
    roll_to(game, "community-chest-2", (1, 1))
    assert claims(game) == [("p2", "p1", 10)]
    roll_to(game, "chance-2")
    assert claims(game) == [("p1", "p2", 40)]


def test_a_claim_stops_the_extra_roll_until_it_is_paid():
    game = debtor((2, 2))
    assert "$40" in refused(game, "p1", "roll_dice")
    assert "end_turn" in game.legal_types("p1")
    do(game, "p3", "send_money", to="p1", amount=40)
    refused(game, "p1", "end_turn")


def test_a_claim_from_another_turn_does_not_stop_your_first_roll():
    game = scenario(cash={"p2": 0}, cards={"community_chest": ["collect-each-50"]})
    roll_to(game, "community-chest-2")
    do(game, "p1", "end_turn")
    refused(game, "p2", "end_turn")
    roll_to(game, "go")
    assert (cash(game), claims(game)) == ([1550, 150], [])


def test_a_debtor_cannot_give_the_estate_away():
    game = floated(cash={"p1": 10}, owns={"p1": ["park-place"], "p2": ["boardwalk"]})
    roll_to(game, "boardwalk")
    refused(game, "p1", "create_ipo", ticker="SAFE", properties=["park-place"])
    refused(game, "p1", "add_to_corporation", corp="MBS", properties=["park-place"])
    refused(game, "p1", "send_money", to="p3", amount=1)
    sale = {"to": "p3", "give": {"properties": ["park-place"]}}
    assert "$175 for $350" in refused(game, "p1", "propose_trade", **sale, get={"cash": 174.99})
    refused(
        game, "p3", "propose_trade", to="p1", get={"shares": {"MBS": 12000}}, give={"cash": 279}
    )
    refused(game, "p3", "propose_trade", to="MBS", get={"properties": ORANGE}, give={"cash": 279})
    refused(game, "p3", "propose_trade", to="MBS", get={"new_shares_worth": 9000}, give={"cash": 1})
    trade(game, "p1", **sale, get={"cash": 175})
    assert cash(game)[0] == 135


def test_ending_the_turn_with_a_claim_gives_the_estate_to_the_creditor_bare():
    owns = {"p1": dict.fromkeys(BROWN, 3) | {"park-place": 0}}
    game = debtor((2, 2), owns=owns, items={"p1": {"jail_card": 1}})
    do(game, "p3", "propose_trade", to="p1", give={"cash": 1})
    do(game, "p1", "take_loan", amount=1, term=5)
    do(game, "p1", "end_turn")
    assert [owner(game, tile) for tile in owns["p1"]] == ["p2"] * 3
    assert (levels(game, BROWN), player(game, "p2")["items"]) == ([0, 0], {"jail_card": 1})
    assert (loans(game), claims(game), game.open_offers()) == ({}, [], [])
    assert game.to_act() == ["p2"]  # no further roll for the doubles
    assert game.status("p1") == "you_are_bankrupt"
    refused(game, "p1", "resign")
    refused(game, "p2", "send_money", to="p1", amount=1)


def test_an_heir_pays_nothing_for_a_mortgaged_deed():
    game = debtor(game="classic", owns={"p1": ["park-place"]}, mortgaged=["park-place"])
    do(game, "p1", "end_turn")
    assert (game.state("p2")["you"]["mortgaged"], cash(game)[1]) == (["park-place"], 1510)


def test_a_claim_that_is_not_for_rent_leaves_the_estate_to_the_bank():
    game = scenario(
        players=3, cash={"p1": 0}, owns={"p1": BROWN}, cards={"chance": ["pay-each-50"]}
    )
    roll_to(game, "chance-2")
    do(game, "p1", "end_turn")
    assert (game.public()["deeds"], game.public()["auction"]) == ({}, None)


@pytest.mark.parametrize(
    ("shares", "heir"), [({"p2": 3000, "p3": 9000}, "p3"), ({"p2": 6000, "p3": 6000}, "p2")]
)
def test_the_largest_claim_for_rent_inherits_and_the_oldest_on_a_tie(shares, heir):
    game = floated(cash={"p1": 0}, owns={"p1": BROWN})
    do(game, "p1", "set_rent_policy", corp="MBS", policy="payout")
    for seat, count in shares.items():
        trade(game, "p1", seat, give={"shares": {"MBS": count}})
    roll_to(game, "new-york-ave")
    do(game, "p1", "end_turn")
    assert owner(game, "baltic-ave") == heir


def test_claims_owed_to_the_bankrupt_lapse():
    game = debtor()
    do(game, "p2", "resign")
    assert claims(game) == []


def test_a_player_with_nothing_can_go_bankrupt_and_the_winner_does_not_play_on():
    game = debtor(players=2)
    assert game.default_action("p1").type == "end_turn"
    do(game, "p1", "end_turn")
    assert (game.public()["ending"], game.to_act()) == ("last_standing", [])
    assert [(s["id"], s["rank"]) for s in game.standings()] == [("p2", 1), ("p1", 2)]


def test_the_default_raises_a_shortfall_by_sales_and_then_the_longest_loan():
    owns = {"p1": ["baltic-ave"]}
    game = debtor(game="classic", owns=owns, options={"loans": True})
    played = []
    while game.to_act() == ["p1"]:
        action = game.default_action("p1")
        played.append((action.type, action.payload))
        game.apply("p1", action.type, action.payload)
    assert played == [
        ("mortgage", {"properties": ["baltic-ave"]}),
        ("take_loan", {"amount": 10, "term": 15}),
        ("end_turn", None),
    ]
    assert not player(game, "p1")["bankrupt"]
