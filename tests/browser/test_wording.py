"""The pages' own wording, run in Node on what the engine really says."""

import re

import pytest

from arena import ActionError
from arena.testing import scenario
from tests.browser.node import STATIC, run_node

RETELL = f"""
import {{ Table }} from "{(STATIC / "table/model.js").as_uri()}";
const table = Object.assign(new Table(given.reference, []), {{ state: given.state }});
console.log(JSON.stringify(given.texts.map(table.inWords)));
"""

MONOGRAMS = f"""
import {{ monogram }} from "{(STATIC / "board/party-icons.js").as_uri()}";
console.log(JSON.stringify(given.parties.map((id) => monogram(id, given.state))));
"""

PAYLOADS = [
    {},
    {"amount": 99_999, "term": 5},
    {"amount": 99_999, "to": "p2"},
    {"up_to": -1},
    {"properties": ["park-place"]},
    {"properties": {"baltic-ave": 1}},
    {"to": "p2", "give": {"cash": 99_999}, "get": {"properties": ["baltic-ave"]}},
]


def retold(game, texts):
    return run_node(RETELL, reference=game.reference(), state=game.public(), texts=texts)


def refusals(game):
    for action in game.reference()["actions"]:
        fields = {field["name"] for field in action["fields"]}
        for payload in (each for each in PAYLOADS if set(each) <= fields):
            for seat in game.seats:
                try:
                    game.dry_run(seat, action["type"], payload)
                except ActionError as error:
                    yield error.message


def test_no_refusal_reaches_a_person_in_an_agents_words():
    owns = {"p1": ["baltic-ave"], "p2": ["park-place"]}
    options = {"mortgages": True, "sell_buildings": True}
    game = scenario("mortgage", players=["Ada", "Bob"], owns=owns, dice=[(2, 4)], options=options)
    said = set(refusals(game))
    for move in ("roll_dice", "start_auction"):
        game.apply("p1", move)
        said |= set(refusals(game))
    agents_words = re.compile(r"\w_\w|\bp\d\b|-ave\b|-place\b")
    assert sum(bool(agents_words.search(text)) for text in said) > 10
    assert [text for text in retold(game, sorted(said)) if agents_words.search(text)] == []


def test_retold_sentences_read_well_and_names_are_left_alone():
    game = scenario("mortgage", players=["take_loan", "Bob"])
    sentences = {
        "It is p1's turn. Call wait_for_turn.": "It is take_loan's turn. Wait for your turn.",
        "You have not rolled. Send roll_dice first.": "You have not rolled. Roll first.",
        "raise $5 by take_loan or mortgage; go on": "Raise $5 by borrowing or mortgaging; go on",
        "you moved to jail": "You moved to Jail / Just Visiting",
        "give: properties: p2 does not own boardwalk.": (
            "You give: Deeds: Bob does not own Boardwalk."
        ),
    }
    assert retold(game, list(sentences)) == list(sentences.values())


@pytest.mark.parametrize(
    "monograms",
    [
        {"Ada": "A", "Banker": "B", "Banker 2": "B2", "banker 3": "B3", "Bob": "BO", "🎩": "🎩"},
        {"Claude Opus": "CO", "Claude Sonnet": "CS", "GPT-4": "G4", "GPT-5": "G5"},
        {"Claude": "C1", "Claude 2": "C2", "Codex": "C3", "Codex 2": "C4"},
    ],
)
def test_seats_with_one_initial_get_monograms_that_differ(monograms):
    players = [{"id": f"p{at}", "name": name} for at, name in enumerate(monograms, 1)]
    state = {"players": players, "corporations": [{"ticker": "BLUE"}, {"ticker": "BROWN"}]}
    parties = [*(player["id"] for player in players), "BLUE", "BROWN"]
    assert run_node(MONOGRAMS, state=state, parties=parties) == [*monograms.values(), "BL", "BR"]
