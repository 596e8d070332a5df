"""Game folders written for release 1, which every later release must play. Never edit them."""

from arena import Game, load_game
from arena.testing import play_randomly
from tests.docs.generated import ROOT

FOLDERS = ROOT / "tests/fixtures/release-1/games"


def test_a_folder_of_release_1_means_what_it_did():
    game = load_game(FOLDERS / "regatta")
    ferry = game.tiles[5]
    assert (len(game.tiles), ferry.id, ferry.price, ferry.rents) == (12, "ferry", 9000, (2000,))
    assert [(rung.name, rung.fit, rung.cost) for rung in game.ladder] == [
        ("warehouse", 2, None),
        ("crane", 1, 5000),
    ]
    assert [card.id for card in game.decks["weather"]] == ["fair-wind"]
    assert list(game.look["art"]) == ["warehouse"]
    assert game.look["palette"]["dark"] == {"board": "#10241d"}


def test_rules_written_for_release_1_still_run():
    for name in ("harbour", "regatta"):
        game = Game(load_game(FOLDERS / name), ["Ada", "Bob", "Cy"], seed=1)
        assert play_randomly(game).over
