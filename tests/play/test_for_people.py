"""Refusals, warnings and previews are data, which people get in their own words."""

import re
from random import Random

import pytest

from arena import ActionError, Game, load_game
from arena.play.presentation.for_people import refusal_for_people, state_for_people
from arena.testing import random_action, scenario
from arena.testing.fuzzing import wild_payload

EVERYTHING = dict.fromkeys(("loans", "corporations", "mortgages", "sell_buildings"), True)
AGENTS_WORDS = re.compile(r"\w_\w|\bp\d\b|-ave\b|-place\b|-rr\b|[{}]")


def refusal_of(game, seat, type, payload=None):
    with pytest.raises(ActionError) as refused:
        game.apply(seat, type, payload)
    return refused.value.message, refusal_for_people(game.table, seat, refused.value)


def test_a_refusal_holds_its_facts_and_is_worded_for_each_reader():
    position = {"cash": {"p1": 55}, "owns": {"p1": ["boardwalk"]}, "dice": [(1, 2)]}
    game = scenario(players=["Ada", "Bob"], **position)
    game.apply("p1", "roll_dice")
    for_agents, for_people = refusal_of(game, "p1", "buy_property")
    assert for_agents == (
        "baltic-ave takes $60 and p1 has $55. Raise $5 first by take_loan (up to $360) or "
        "propose_trade (about $400 at book value; a rival may pay more, or refuse)."
    )
    facts = {"what": "baltic-ave", "amount": 60, "party": "p1", "cash": 55, "short": 5}
    assert for_people["facts"].items() >= facts.items()
    assert for_people["cause"] == "Baltic Ave takes $60 and you have $55."
    assert for_people["suggestion"] == (
        "Raise $5 first by borrowing (up to $360) or selling to a rival "
        "(about $400 at book value; a rival may pay more, or refuse)."
    )
    assert for_people["advice"]["closed"] == [{"type": "refinance", "why": "You have no loan."}]


def test_the_field_at_fault_is_named_apart_from_the_sentence():
    offer = {"to": "p2", "give": {"cash": "{lots}"}}
    for_agents, for_people = refusal_of(scenario(), "p1", "propose_trade", offer)
    assert for_agents == "give: cash: '{lots}' is not a number. Send one such as 200."
    assert for_people["field"] == ["give", "cash"]
    assert for_people["suggestion"] == "Type one such as 200."


def test_a_name_is_never_taken_for_an_agents_word_or_a_format():
    game = scenario(players=["take_loan {p2}", "Bob"])
    _, for_people = refusal_of(game, "p2", "roll_dice")
    assert for_people["cause"] == "It is take_loan {p2}'s turn."
    assert for_people["suggestion"] == "Wait for your turn."


def test_warnings_and_previews_have_names():
    owns = {"p2": ["baltic-ave"]}
    game = scenario(players=["Ada", "Bob"], cash={"p1": 1}, owns=owns, dice=[(1, 2)])
    game.apply("p1", "roll_dice")
    assert state_for_people(game.table, "p1")["warnings"] == [
        "ending this turn bankrupts you: no move raises the missing $3 now"
    ]
    offer = {"to": "p1", "give": {"properties": ["baltic-ave"]}}
    assert "for_people" not in game.dry_run("p2", "propose_trade", offer)
    assert game.dry_run("p2", "propose_trade", offer, for_people=True)["for_people"] == {
        "log": ["You will offer Ada Baltic Ave for nothing (T1)"],
        "consequences": [],
        "warnings": [],
    }


@pytest.mark.parametrize(("name", "strict"), [("mortgage", False), ("ultimate", True)])
def test_nothing_in_random_play_reaches_a_person_in_an_agents_words(name, strict):
    options = EVERYTHING | {"starting_cash": 500, "strict_order": strict}
    game, rng = Game(load_game(name), ["Ada", "Bob", "Cy"], 5, options), Random(5)
    for_agents, for_people = set(), set()
    while not game.over and game.version < 300:
        for type in game.view("p1").action_types:
            seat = rng.choice(game.seats)
            payload = wild_payload(game.view(seat), rng, game.view(seat).fields_of(type))
            try:
                told = game.dry_run(seat, type, payload, for_people=True).get("for_people", {})
                for_people.update(*told.values())
            except ActionError as error:
                told = refusal_for_people(game.table, seat, error)
                for_agents.add(error.message)
                if not error.field:  # a value that no form would send is quoted as it came
                    for_people.add(f"{told['cause']} {told['suggestion']}")
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng, busy=0.5)
        game.apply(seat, action.type, action.payload)
    assert sum(bool(AGENTS_WORDS.search(text)) for text in for_agents) > 100
    assert [text for text in for_people if AGENTS_WORDS.search(text)] == []
