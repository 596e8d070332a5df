from tests.engine.helpers import cash, claims, do, idle, player, refused, roll_to, scenario


def test_going_to_jail_pays_no_salary_ends_the_rolling_and_is_no_landing():
    game = scenario()
    events = roll_to(game, "go-to-jail", (2, 2))
    assert [event["type"] for event in events] == ["rolled", "moved", "jailed"]
    assert (cash(game)[0], player(game, "p1")["at"]) == (1500, "jail")
    refused(game, "p1", "roll_dice")
    refused(game, "p1", "pay_jail_fine")


def test_paying_the_fine_lets_you_roll_as_usual():
    game = scenario(jailed=["p1"], dice=[(5, 5)])
    do(game, "p1", "pay_jail_fine")
    do(game, "p1", "roll_dice")
    assert (cash(game)[0], player(game, "p1")["at"]) == (1450, "free-parking")
    assert "roll_dice" in game.legal_types("p1")


def test_the_fine_needs_cash_and_the_card_a_card():
    game = scenario(jailed=["p1"], cash={"p1": 49.99})
    refused(game, "p1", "pay_jail_fine", "insufficient_funds")
    refused(game, "p1", "use_jail_card")


def test_doubles_free_and_move_you_with_no_further_roll():
    game = scenario(jailed=["p1"], dice=[(5, 5)])
    do(game, "p1", "roll_dice")
    assert (cash(game)[0], player(game, "p1")["at"]) == (1500, "free-parking")
    refused(game, "p1", "roll_dice")


def test_the_third_failure_forces_the_fine_and_moves_you():
    game = scenario(jailed=["p1"], cash={"p1": 20}, dice=[(4, 6)] * 3)
    for _ in range(2):
        do(game, "p1", "roll_dice")
        assert player(game, "p1")["in_jail"]
        do(game, "p1", "end_turn")
        idle(game)
    do(game, "p1", "roll_dice")
    assert (player(game, "p1")["at"], claims(game)) == ("free-parking", [("p1", "bank", 30)])
