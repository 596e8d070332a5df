"""Nobody is told of a part of the rules that the game has switched off."""

import re

import pytest

from arena import ActionError
from arena.play.presentation.rulebook import rules_text
from tests.engine.helpers import GAMES, game_called, scenario

WORDS = {
    "corporations": r"\bshares\b|corp|treasur|ticker|chair",
    "loans": r"loan|borrow|refinanc",
    "mortgages": r"(?<!cannot be )mortgage(?! backed)",
    "table_talk": r"\bsay\b|message",
    "auctions": r"\bbid\b|start_auction",
}
ALL_OFF = dict.fromkeys(WORDS, False) | {"auctions": "off", "sell_buildings": False}
BAD_PAYLOADS = [
    ("propose_trade", {"to": "nobody"}),
    ("propose_trade", {"zzz": 1}),
    ("propose_trade", {"to": "p2", "give": {"zzz": 1}}),
    ("send_money", {"to": "p1", "amount": 1}),
    ("build", {"zzz": 1}),
]


def all_that_is_told(name, options):
    game = scenario(name, options=options)
    topics = ["brief", "actions", *game.table.rules.topics.keys() - {"brief", "auctions"}]
    texts = [rules_text(game_called(name), options, topic) for topic in topics]
    for type, payload in BAD_PAYLOADS:
        with pytest.raises(ActionError) as refused:
            game.apply("p1", type, payload)
        texts.append(refused.value.message)
    return game.options, "\n".join([*texts, str(game.state("p1"))])


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in GAMES] + [("classic", ALL_OFF | {on: True}) for on in list(WORDS)[:3]],
)
def test_the_rules_refusals_and_state_name_only_what_is_on(name, options):
    settings, text = all_that_is_told(name, options)
    named = {option for option, words in WORDS.items() if re.search(words, text, re.IGNORECASE)}
    assert named == {option for option in WORDS if settings[option] not in (False, "off")}
