"""Why moves are closed, and what a preview says will happen."""

import re
from random import Random

import pytest

from arena import Game
from arena.engine import charge
from arena.play.presentation.for_people import state_for_people
from arena.testing import random_action
from tests.engine.helpers import BLUE, GAMES, do, floated, game_called, idle, roll_to, scenario

EVERYTHING = dict.fromkeys(("loans", "corporations", "mortgages", "sell_buildings"), True)


def why(game, type, seat="p1"):
    found = state_for_people(game.table, seat)["closed_moves"]
    return next(each["why"] for each in found if each["type"] == type)


def told(game, seat, type, **payload):
    return game.dry_run(seat, type, payload, for_people=True)["for_people"]


@pytest.mark.parametrize("name", GAMES)
def test_each_move_is_legal_or_has_a_reason_and_each_preview_is_in_the_future(name):
    options = EVERYTHING | {"starting_cash": 600}
    game, rng = Game(game_called(name), ["Ada", "Bob", "Cy"], 3, options), Random(name)
    kinds = game.table.rules.actions.values()
    moves = {k.type for k in kinds if k.listed and k.role != "answer" and k.when != "host"}
    lines = []
    while not game.over and game.version < 60:
        seat = game.to_act()[0]
        closed = state_for_people(game.table, seat)["closed_moves"]
        assert {each["type"] for each in closed} == moves - set(game.legal_types(seat))
        assert [each for each in closed if re.search(r"nothing to do it|\w_\w", each["why"])] == []
        action = random_action(game.view(seat), rng, busy=0.5)
        preview = game.dry_run(seat, action.type, action.payload, True).get("for_people", {})
        lines += preview.get("log", []) + preview.get("consequences", [])
        game.apply(seat, action.type, action.payload)
    assert lines
    assert [line for line in lines if " will " not in line or "log will say" in line] == []


def test_closed_moves_give_the_reason_that_holds_here():
    game = floated(owns={"p1": ["boardwalk"]})
    assert why(game, "pay_dividend") == "The treasury of MBS is empty."
    assert why(game, "build") == "The cheapest building takes $100 and MBS has $0."
    assert why(game, "pay_dividend", "p2") == "It is Player 1's turn. Wait for your turn."
    roll_to(game, "jail")
    assert why(game, "set_rent_policy").startswith("The chairman sets the policy before rolling.")
    game = scenario(owns={"p1": ["boardwalk", "oriental-ave"]})
    assert why(game, "build") == "A house on Boardwalk needs the whole group. Get Park Place first."
    assert why(game, "set_rent_policy") == "You chair no corporation."


def test_agents_get_closed_moves_only_at_full_detail():
    game = scenario()
    assert "closed_moves" not in game.state("p1", "standard")
    assert {"type": "repay_loan", "why": "You have no loan."} in game.state("p1", "full")[
        "closed_moves"
    ]


def test_both_sides_of_a_trade_see_the_chair_the_group_and_the_rents_change():
    owns = {"p1": ["boardwalk"], "p2": ["park-place"]}
    game = floated({"p2": 5000}, owns=owns, players=["Ada", "Bob", "Cy"])
    offer = {"to": "p2", "give": {"shares": {"MBS": 2000}, "properties": ["boardwalk"]}}
    assert told(game, "p1", "propose_trade", **offer)["consequences"] == [
        "You will lose the chair of MBS to Bob",
        "Bob will hold the whole dark blue group",
        "The rent on Park Place will go from $35 to $70",
        "The rent on Boardwalk will go from $50 to $100",
    ]
    for_agents = game.dry_run("p1", "propose_trade", offer)["consequences"]
    assert for_agents[0] == "p1 will lose the chair of MBS to p2"
    do(game, "p1", "propose_trade", **offer)
    accepting = told(game, "p2", "accept_trade", offer="T2")["consequences"]
    assert accepting[0] == "Ada will lose the chair of MBS to you"


def test_an_offer_tells_of_the_interest_and_the_claim_that_accepting_would_pay():
    position = {"owns": {"p1": ["boardwalk"]}, "mortgaged": ["boardwalk"], "cash": {"p1": 0}}
    game = scenario("classic", players=["Ada", "Bob"], **position)
    roll_to(game, "luxury-tax")
    owed = game.view("p1").shortfall()
    sale = {"to": "p2", "give": {"properties": ["boardwalk"]}, "get": {"cash": 200}}
    assert told(game, "p1", "propose_trade", **sale)["consequences"] == [
        "Bob will pay $20 (mortgage interest)",
        f"You will pay ${owed:g} (claim)",
        "You will have no claim left to pay",
    ]


def test_an_instalment_is_not_promised_from_cash_that_a_claim_takes():
    game = scenario(cash={"p1": 0}, owns={"p1": BLUE})
    roll_to(game, "luxury-tax")
    instalment, *_ = told(game, "p1", "take_loan", amount=100, term=5)["consequences"]
    assert instalment.endswith("as far as cash allows; the rest stays in the loan")


def test_a_loan_tells_of_its_next_instalment_or_its_final_sum():
    game = scenario(owns={"p1": BLUE})
    instalment = "You will pay {} on L1 when this turn ends, the next of 5 instalments"
    final_sum = ["You will owe all of L1, $121.67, when its 5 turns are up"]
    loan = {"amount": 100, "term": 5}
    assert told(game, "p1", "take_loan", **loan, autopay=False)["consequences"] == final_sum
    assert told(game, "p1", "take_loan", **loan) == {
        "log": ["You will borrow $100 for 5 turns at 4% (L1)"],
        "consequences": [instalment.format("$22.46")],
        "warnings": [],
    }
    do(game, "p1", "take_loan", **loan)
    assert told(game, "p1", "set_autopay", loan="L1", autopay=False)["consequences"] == final_sum
    repaying = told(game, "p1", "repay_loan", loan="L1", amount=50)
    assert repaying["consequences"] == [instalment.format("$11.23")]


@pytest.mark.parametrize(
    ("round_limit", "autopay", "expected"),
    [
        (4, False, "the game will end before you must pay any of L1, whose balance will count"),
        (5, False, "You will owe all of L1, $121.67, when its 5 turns are up"),
        (2, True, "when this turn ends, the next of 5 instalments (the game ends after 2)"),
        (5, True, "when this turn ends, the next of 5 instalments"),
    ],
)
def test_no_payment_is_told_of_that_falls_after_the_end(round_limit, autopay, expected):
    game = scenario(owns={"p1": BLUE}, options={"round_limit": round_limit})
    (line,) = told(game, "p1", "take_loan", amount=100, term=5, autopay=autopay)["consequences"]
    assert expected.lower() in line.lower()
    assert ("game" in line) == (round_limit < 5)


def test_a_seat_that_has_had_its_last_turn_is_told_of_nothing_due():
    game = scenario(owns={"p1": BLUE}, options={"round_limit": 1})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    idle(game)
    (line,) = told(game, "p1", "set_autopay", loan="L1", autopay=True)["consequences"]
    assert "game will end before" in line
    charge(game.table, game.table.party("p1"), game.table.bank, 9_000_00, "card")
    assert game.view("p1").shortfall()
    assert "warnings" not in game.state("p1", "brief")
