"""The rules as the pages show them."""

import re

import pytest

from arena import load_game
from arena.loader.catalog import shipped_games
from arena.play.presentation.rules_for_people import rules_for_people


def sections_of(rules):
    return {section["title"]: section["paragraphs"] for section in rules["sections"]}


@pytest.mark.parametrize("game_id", shipped_games())
def test_every_tile_and_card_is_named_and_nothing_is_in_an_agents_notation(game_id):
    definition = load_game(game_id)
    rules = rules_for_people(definition)
    sections = sections_of(rules)
    text = "\n".join(line for lines in [rules["summary"], *sections.values()] for line in lines)
    assert re.findall(r"[`_{]|take action|More topics|Continued in", text) == []
    assert all(tile.name in text for tile in definition.tiles)
    cards = [card for deck in definition.to_json()["decks"].values() for card in deck]
    assert all(card["text"] in text for card in cards)


def test_the_rules_follow_the_options():
    classic = load_game("classic")
    assert "Loans" not in sections_of(rules_for_people(classic))
    rules = rules_for_people(classic, {"loans": True, "loan_rates": {5: 12.5}})
    assert "5 turns at 12.5%" in sections_of(rules)["Loans"][0]
    assert any("90% of your deeds and buildings. A loan" in line for line in rules["summary"])
