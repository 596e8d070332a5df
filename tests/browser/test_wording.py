"""The pages' own wording, run in Node on what the engine really says."""

import pytest

from tests.browser.node import STATIC, run_node

REFUSAL = f"""
import {{ refusalText }} from "{(STATIC / "lib/refusals.js").as_uri()}";
console.log(JSON.stringify(given.refusals.map(refusalText)));
"""

MONOGRAMS = f"""
import {{ monogram }} from "{(STATIC / "board/party-icons.js").as_uri()}";
console.log(JSON.stringify(given.parties.map((id) => monogram(id, given.state))));
"""


def test_a_refusal_is_shown_in_the_forms_words(server):
    host, guest = server.host(), server.visitor()
    room = host.room(options={"pace": 0})
    guest.join(room, "take_loan")
    path = f"/api/rooms/{room['id']}"

    def refusal(visitor, type, **payload):
        return visitor.post(f"{path}/previews", {"type": type, "payload": payload})["refusal"]

    refusals = [refusal(guest, "roll_dice")]
    host.post(f"{path}/start")
    refusals += [
        refusal(host, "end_turn"),
        refusal(host, "propose_trade", to="p2", give={"cash": "lots"}),
        refusal(host, "propose_trade", to="p2", get={"properties": ["boardwalk"]}),
    ]
    host.post(f"{path}/pause")
    refusals += [refusal(host, "roll_dice"), {"message": "There is no such room."}]
    assert run_node(REFUSAL, refusals=refusals) == [
        "The host has not started the game yet.",
        "You have not rolled this turn. Roll first.",
        "You give: Cash: 'lots' is not a number. Type one such as 200.",
        "take_loan does not own Boardwalk: nobody does. Leave it out.",
        "The game is paused.",
        "There is no such room.",
    ]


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
