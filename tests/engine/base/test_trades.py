from tests.engine.helpers import cash, do, idle, owner, refused, scenario

DEED = {"properties": ["boardwalk"]}


def offered(**position):
    game = scenario(players=3, owns={"p2": ["boardwalk"]}, **position)
    do(game, "p1", "propose_trade", to="p2", give={"cash": 500}, get=DEED)
    return game


def test_nothing_moves_until_the_addressee_accepts():
    game = offered()
    assert (cash(game), game.to_act()) == ([1500] * 3, ["p2", "p1"])
    assert [game.status(seat) for seat in ("p1", "p2")] == [
        "waiting_for_others",
        "trade_offer_for_you",
    ]
    for seat in ("p1", "p3"):
        refused(game, seat, "accept_trade", offer="T1")
    refused(game, "p3", "decline_trade", offer="T1")
    do(game, "p2", "accept_trade", offer="T1")
    assert (cash(game), owner(game, "boardwalk")) == ([1000, 2000, 1500], "p1")
    refused(game, "p2", "accept_trade", offer="T1")


def test_everything_is_checked_again_on_acceptance():
    game = offered()
    do(game, "p1", "send_money", to="p3", amount=1000.01)
    refused(game, "p2", "accept_trade", "insufficient_funds", offer="T1")
    assert "accept_trade" not in game.legal_types("p2")


def test_offers_are_answered_oldest_first():
    game = offered()
    do(game, "p2", "propose_trade", to="p3", give={"cash": 1})
    assert game.to_act() == ["p2", "p3", "p1"]


def test_a_counter_closes_the_offer_and_refused_terms_cannot_be_repeated_that_turn():
    game = offered()
    refused(game, "p3", "propose_trade", to="p1", give={"cash": 1}, counters="T1")
    do(game, "p2", "propose_trade", to="p1", give=DEED, get={"cash": 900}, counters="T1")
    assert game.open_offers() == ["T2"]
    refused(game, "p1", "propose_trade", to="p2", give={"cash": 500}, get=DEED)
    idle(game)
    do(game, "p1", "propose_trade", to="p2", give={"cash": 500}, get=DEED)


def test_five_offers_a_turn_withdrawn_ones_included():
    game = scenario()
    for n in range(1, 6):
        do(game, "p2", "propose_trade", to="p1", give={"cash": 1})
        do(game, "p2", "decline_trade", offer=f"T{n}")
    assert "5 offers" in refused(game, "p2", "propose_trade", to="p1", give={"cash": 1})


def test_an_offer_expires_at_the_end_of_the_next_round():
    game = offered()
    idle(game, 5)
    assert game.open_offers() == ["T1"]
    idle(game)
    assert game.open_offers() == []


def test_the_host_cancels_an_offer_and_the_clock_expires_one():
    for action in ("cancel_offer", "expire_offer"):
        game = offered()
        do(game, "host", action, offer="T1")
        assert (game.open_offers(), cash(game)) == ([], [1500] * 3)


def test_no_street_is_traded_while_its_group_has_a_building():
    game = scenario(owns={"p2": {"park-place": 1, "boardwalk": 0}})
    assert "building" in refused(game, "p1", "propose_trade", to="p2", get=DEED)


def test_a_trade_needs_something_and_two_people():
    game = scenario()
    refused(game, "p1", "propose_trade", "bad_payload", to="p2", give={}, get={"cash": 0})
    refused(game, "p1", "propose_trade", to="p1", give={"cash": 1})
    refused(game, "p1", "propose_trade", to="p2", give={"items": {"jail_card": 1}})
    refused(game, "p1", "propose_trade", to="p2", give={"new_shares_worth": 1})


def test_money_can_be_sent_at_any_time():
    game = scenario(players=3)
    do(game, "p3", "send_money", to="p2", amount=0.01)
    assert cash(game) == [1500, 1500.01, 1499.99]
    refused(game, "p3", "send_money", "insufficient_funds", to="p2", amount=1500)


def test_the_offer_that_is_owed_an_answer_is_the_first_example():
    game = scenario()
    for amount in (1, 2, 3):
        do(game, "p1", "propose_trade", to="p2", give={"cash": amount})
    do(game, "p2", "propose_trade", to="p1", give={"cash": 1})
    listed = {
        action["type"]: action.get("examples") for action in game.state("p1")["legal_actions"]
    }
    assert listed["decline_trade"][0] == {"offer": "T4"}
