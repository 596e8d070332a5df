import pytest

from arena import SetupError
from tests.engine.helpers import (
    BLUE,
    cash,
    do,
    idle,
    owner,
    refused,
    roll_to,
    scenario,
)


def test_everyone_starts_on_go_with_1500():
    game = scenario(players=8)
    assert cash(game) == [1500] * 8
    assert {p["at"] for p in game.public()["players"]} == {"go"}
    assert game.to_act() == ["p1"]


@pytest.mark.parametrize("players", [1, 9])
def test_a_game_seats_two_to_eight(players):
    with pytest.raises(SetupError, match="2 to 8"):
        scenario(players=players)


@pytest.mark.parametrize(
    ("start", "options", "gain"),
    [
        ("boardwalk", {}, 200),
        ("park-place", {}, 200),
        ("park-place", {"double_salary_on_go": True}, 400),
        ("luxury-tax", {"double_salary_on_go": True}, 200),
        ("luxury-tax", {"salary": 75.5}, 75.5),
    ],
)
def test_reaching_or_passing_go_pays_the_salary(start, options, gain):
    game = scenario(
        at={"p1": start}, dice=[(1, 2) if start != "boardwalk" else (1, 3)], options=options
    )
    do(game, "p1", "roll_dice")
    assert cash(game)[0] == 1500 + gain


def test_a_turn_is_a_roll_and_then_its_end():
    game = scenario(dice=[(4, 6)])
    refused(game, "p1", "end_turn")
    refused(game, "p2", "roll_dice", "not_your_turn")
    moved = do(game, "p1", "roll_dice")[1]
    assert (moved["route"][0], moved["route"][-1], len(moved["route"])) == (
        "mediterranean-ave",
        "jail",
        10,
    )
    refused(game, "p1", "roll_dice")
    do(game, "p1", "end_turn")
    assert game.to_act() == ["p2"]


def test_doubles_oblige_another_roll_and_the_third_jails_you_unmoved():
    game = scenario(dice=[(5, 5), (5, 5), (6, 6)])
    do(game, "p1", "roll_dice")
    assert "Doubles" in refused(game, "p1", "end_turn")
    do(game, "p1", "roll_dice")
    events = do(game, "p1", "roll_dice")
    assert [event["type"] for event in events] == ["rolled", "jailed"]
    assert game.legal_types("p1")[0] == "end_turn"


def test_the_deed_you_land_on_is_for_sale_until_you_move_on():
    game = scenario(dice=[(3, 3), (1, 3)])
    do(game, "p1", "roll_dice")
    do(game, "p1", "roll_dice")
    refused(game, "p1", "buy_property")
    assert owner(game, "oriental-ave") is None


def test_you_may_borrow_before_buying():
    game = scenario(cash={"p1": 90}, owns={"p1": BLUE})
    roll_to(game, "illinois-ave")
    assert "Raise $150" in refused(game, "p1", "buy_property", "insufficient_funds")
    do(game, "p1", "take_loan", amount=150, term=5)
    do(game, "p1", "buy_property")
    assert (cash(game)[0], owner(game, "illinois-ave")) == (0, "p1")


def test_the_jackpot_gathers_taxes_and_fines():
    game = scenario(jailed=["p2"], options={"free_parking_jackpot": True})
    roll_to(game, "luxury-tax")
    do(game, "p1", "end_turn")
    do(game, "p2", "pay_jail_fine")
    assert game.public()["pool"] == 150
    roll_to(game, "free-parking")
    assert cash(game) == [1400, 1600]


def test_after_fifty_actions_only_the_turn_can_advance():
    game = scenario(dice=[(1, 2)])
    for _ in range(50):
        do(game, "p1", "send_money", to="p2", amount=1)
    assert "50 actions" in refused(game, "p1", "send_money", to="p2", amount=1)
    do(game, "p2", "propose_trade", to="p1", give={"cash": 50})
    do(game, "p1", "accept_trade", offer="T1")
    do(game, "p1", "roll_dice")
    assert game.legal_types("p1") == ["buy_property", "start_auction", "end_turn"]
    do(game, "p1", "end_turn")
    do(game, "p1", "send_money", to="p2", amount=1)


def test_strict_order_lets_only_the_first_seat_act():
    game = scenario(players=3, options={"strict_order": True})
    refused(game, "p2", "send_money", "not_your_turn", to="p1", amount=1)
    do(game, "p1", "propose_trade", to="p3", give={"cash": 1})
    assert game.to_act() == ["p3", "p1"]
    refused(game, "p1", "roll_dice", "not_your_turn")
    do(game, "p2", "set_orders", auto_roll=True)
    do(game, "p2", "resign")
    do(game, "p3", "decline_trade", offer="T1")
    assert game.status("p1") == "your_turn"


def test_table_talk_is_cleaned_limited_and_optional():
    game = scenario()
    assert do(game, "p2", "say", text="a\u202eb\x1b\nc")[0]["text"] == "ab c"
    refused(game, "p2", "say", "bad_payload", text="x" * 281)
    for _ in range(4):
        do(game, "p2", "say", text="x" * 280)
    refused(game, "p2", "say", text="sixth")
    refused(scenario(options={"table_talk": False}), "p1", "say", text="hello")


def test_the_round_limit_ranks_by_net_worth_and_equal_worth_shares_a_rank():
    game = scenario(
        players=5,
        cash={"p1": 100, "p2": 1050, "p3": 1200},
        owns={"p1": {"park-place": 1, "boardwalk": 0}},
        options={"round_limit": 2},
    )
    do(game, "p5", "resign")
    do(game, "p4", "resign")
    idle(game, 6)
    ranking = [(s["id"], s["rank"], s["net_worth"]) for s in game.standings()]
    assert ranking == [
        ("p3", 1, 1200),
        ("p1", 2, 1050),
        ("p2", 2, 1050),
        ("p4", 4, 0),
        ("p5", 5, 0),
    ]
    assert (game.round, game.public()["ending"], game.to_act()) == (2, "round_limit", [])
    refused(game, "p1", "roll_dice", "game_over")


def test_only_the_host_ends_the_game():
    game = scenario(cash={"p2": 1500.01})
    refused(game, "p1", "end_game", "unknown_action")
    refused(game, "host", "roll_dice", "unknown_action")
    assert do(game, "host", "end_game") == [
        {"type": "game_ended", "reason": "host", "winners": ["p2"]}
    ]
