"""What models really send."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import ActionError
from tests.engine.helpers import BLUE, ORANGE, floated, scenario


@pytest.mark.parametrize(
    ("type", "sent", "read"),
    [
        ("send_money", '{"to": "p2", "amount": 5}', {"to": "p2", "amount": 5}),
        ("sendMoney", {"to": "BOB", "amount": "$1,200"}, {"to": "p2", "amount": 1200}),
        (
            "send_money",
            {"to": "P2", "amount": 0.1 + 0.2, "issueShares": ""},
            {"to": "p2", "amount": 0.3},
        ),
        ("take_loan", {"amount": "200", "term": "5", "corp": None}, {"amount": 200, "term": 5}),
        (
            "take_loan",
            {"amount": 1, "term": 10.0, "autopay": "false"},
            {"amount": 1, "term": 10, "autopay": False},
        ),
        (
            "create_ipo",
            {"ticker": "ab", "properties": "Park Place"},
            {"ticker": "AB", "properties": ["park-place"]},
        ),
        ("build", {"properties": '{"BOARDWALK": "2"}'}, {"properties": {"boardwalk": 2}}),
        ("build", {"properties": BLUE}, {"properties": dict.fromkeys(BLUE, 1)}),
        (
            "propose_trade",
            {"to": "bob", "give": '{"cash": "5"}', "get": None},
            {"to": "p2", "give": {"cash": 5}},
        ),
        ("roll_dice", {"testDice": [6, 6]}, None),
        (" Roll_Dice ", "", None),
    ],
)
def test_what_has_one_meaning_is_taken(type, sent, read):
    game = scenario(players=["Ada", "Bob"], owns={"p1": BLUE})
    game.apply("p1", type, sent)
    assert game.last_action.payload == read


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ({"to": "p2", "amuont": 5}, "Did you mean amount?"),
        ({"to": "p2"}, "amount (money) is missing"),
        ({"to": "p2", "amount": -5}, "negative"),
        ({"to": "p2", "amount": "-$5"}, "negative"),
        ({"to": "p2", "amount": 0}, "at least $0.01"),
        ({"to": "p2", "amount": float("nan")}, "finite"),
        ({"to": "p2", "amount": float("inf")}, "finite"),
        ({"to": "p2", "amount": 10**400}, "finite"),
        ({"to": "p2", "amount": 1_000_000_001}, "$1,000,000,000"),
        ({"to": "p2", "amount": True}, "true is not a number"),
        ({"to": "p2", "amount": 1.005}, "third decimal"),
        ({"to": "p2", "amount": "1,20"}, "not a number"),
        ({"to": "p22", "amount": 1}, "Did you mean p2?"),
        ({"to": "bank", "amount": 1}, "no player or corporation"),
        ("{oops", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ([1], "Send an object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_rest_is_refused_by_name(sent, told):
    with pytest.raises(ActionError) as refusal:
        scenario().apply("p1", "send_money", sent)
    assert (refusal.value.code, told in refusal.value.message) == ("bad_payload", True)


def test_a_missing_field_says_what_goes_in_it():
    with pytest.raises(ActionError, match=r"The field offer \(an offer's id\) is missing"):
        scenario().apply("p1", "decline_trade")


def test_unknown_actions_and_tiles_get_the_nearest_match():
    game = scenario()
    with pytest.raises(ActionError, match="Did you mean roll_dice"):
        game.apply("p1", "roll_die")
    with pytest.raises(ActionError, match="Did you mean boardwalk"):
        game.apply("p1", "build", {"properties": {"bordwalk": 1}})


def test_a_name_cannot_capture_money_meant_for_a_seat_or_a_ticker():
    game = floated(players=["A", "MBS", "p2"])
    game.apply("p1", "send_money", {"to": "P2", "amount": 1})
    assert game.last_action.payload["to"] == "p2"
    with pytest.raises(ActionError, match="could be MBS or p2"):
        game.apply("p1", "send_money", {"to": "mbs", "amount": 1})


POSITION = floated(
    {"p2": 10}, owns={"p1": BLUE}, options={"mortgages": True, "sell_buildings": True}
)
POSITION.apply("p1", "take_loan", {"amount": 5, "term": 5})
ACTIONS = POSITION.reference()["actions"]
WORDS = st.sampled_from(
    ["p2", "MBS", "L1", "T1", "cash", "shares", "items", "properties", "jail_card", *BLUE, *ORANGE]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(ACTIONS), st.data())
def test_any_payload_is_either_applied_or_refused_cleanly(action, data):
    game = POSITION.copy()
    payload = data.draw(
        st.fixed_dictionaries({}, optional={f["name"]: ANYTHING for f in action["fields"]})
    )
    try:
        game.apply("p1", action["type"], payload)
    except ActionError as refusal:
        assert len(refusal.message.encode()) < 500
        assert game.public() == POSITION.public()
    else:
        assert json.dumps(game.public(), allow_nan=False)
