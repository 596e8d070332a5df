"""Finding games, extending them, and finding their code again."""

import json
import subprocess
import sys

import pytest

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition
from arena.loader import catalog
from arena.loader.loading import load_game, load_offered
from arena.loader.plugins import find_plugin
from tests.loader.folders import BOARD, SETTINGS, assert_problems, write_game

SEVEN = ["mortgage", "classic", "orbits", "pocket", "roundabout", "speed", "ultimate"]
RULES = "from . import helper\n\ndef register(rules):\n    return helper.NUMBER\n"


def test_the_shipped_games():
    sizes = {game_id: len(load_game(game_id).tiles) for game_id in catalog.shipped_games()}
    assert list(sizes.items()) == list(zip(SEVEN, [40, 40, 30, 40, 24, 40, 120], strict=True))


@pytest.mark.parametrize("game_id", SEVEN)
def test_a_definition_survives_storage(game_id):
    stored = json.loads(json.dumps(load_game(game_id).to_json()))
    restored = Definition.from_json(stored, find_plugin)
    assert restored.to_json() == stored
    assert restored.plugins == load_game(game_id).plugins


def test_pocket_amends_classic_and_leaves_it_alone():
    pocket, classic = load_game("pocket"), load_game("classic")
    assert (pocket.tiles[12].id, pocket.tiles[12].kind) == ("chance-4", "chance")
    assert (pocket.tiles[12].price, pocket.tiles[12].group) == (0, "")
    assert [sum(card.copies for card in g.decks["chance"]) for g in (pocket, classic)] == [15, 16]
    assert classic.tiles[12].kind == "utility"
    assert (pocket.options["auctions"], pocket.options["round_limit"]) == ("required", 40)


def test_a_game_extends_a_folder_beside_it(tmp_path):
    write_game(tmp_path / "parent", {"rules.py": RULES, "helper.py": "NUMBER = 1"})
    settings = 'extends = "../parent"\n[tiles.cafe]\nprice = 75\nrents = [1, 2.5]\n'
    child = load_game(write_game(tmp_path / "child", settings=settings, board=None))
    cafe = child.tiles[1]
    assert (child.id, cafe.price, cafe.rents, cafe.group) == (
        "child",
        7500,
        (100, 250),
        "light_blue",
    )
    assert [plugin.name.split("@")[0] for plugin in child.plugins] == ["speed_die", "parent"]


def test_new_buildings_and_boards_drop_the_stock_and_decks_they_do_not_use(tmp_path):
    write_game(
        tmp_path / "parent", settings='extends = "mortgage"\noptions.house_stock = 5', board=None
    )
    settings = 'extends = "parent"\n[anchors]\njail = ""\n[[buildings]]\nname = "hut"\n'
    game = load_game(write_game(tmp_path, settings=settings))
    assert game.options["loans"] and "house_stock" not in game.options
    assert (game.decks, game.anchors) == ({}, {"start": "go"})


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('extends = "clasic"', "Did you mean classic?"),
        ('extends = "."', "round in a circle"),
        ("format = 2", "Upgrade"),
    ],
)
def test_a_game_never_falls_back_to_another(tmp_path, line, words):
    assert_problems(write_game(tmp_path, settings=line, board=None), ("game.toml:1", words))


def test_unknown_names_and_empty_folders(tmp_path):
    with pytest.raises(SetupError, match="Did you mean ultimate"):
        load_game("ultimat")
    with pytest.raises(SetupError, match=r"has no game\.toml"):
        load_game(tmp_path)


def test_a_request_can_name_only_offered_games(tmp_path, monkeypatch):
    folder = write_game(tmp_path / "shelf" / "tiny")
    for name in (str(folder), "tiny"):
        with pytest.raises(SetupError, match="There is no game"):
            load_offered(name)
    for listed in (folder, folder.parent):
        monkeypatch.setenv("ARENA_GAMES", str(listed))
        assert list(catalog.offered_games()) == [*SEVEN, "tiny"]
        assert len(load_offered("tiny").tiles) == 4


def test_a_listed_game_cannot_take_a_shipped_id(tmp_path, monkeypatch):
    write_game(tmp_path, settings='id = "classic"\n' + SETTINGS)
    monkeypatch.setenv("ARENA_GAMES", str(tmp_path))
    with pytest.raises(SetupError, match="both have the id classic"):
        catalog.offered_games()
    assert len(load_game("classic").tiles) == 40


def test_an_installed_package_adds_a_game(tmp_path):
    files = {"__init__.py": "", "rules.py": RULES, "helper.py": "NUMBER = 7"}
    write_game(tmp_path / "harbour", files)
    info = tmp_path / "harbour-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: harbour\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[arena.games]\nharbour = harbour\n")
    script = (
        "from arena.loader import loading, plugins\n"
        "print(plugins.find_plugin('harbour@old').register(None))\n"
        "print(len(loading.load_offered('harbour').tiles))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == ["7", "4"]


def test_two_games_with_one_id_keep_their_own_code(tmp_path):
    names = []
    for number in (1, 2):
        files = {"rules.py": RULES, "helper.py": f"NUMBER = {number}"}
        names.append(load_game(write_game(tmp_path / str(number) / "twin", files)).plugins[1].name)
    assert [find_plugin(name).register(None) for name in names] == [1, 2]


def test_edited_code_and_data_are_read_afresh(tmp_path):
    load_game(write_game(tmp_path, {"rules.py": RULES, "helper.py": "NUMBER = 1"}))
    write_game(tmp_path, {"helper.py": "NUMBER = 2"}, board=BOARD.replace(",60,", ",61,"))
    game = load_game(tmp_path)
    assert (game.plugins[1].register(None), game.tiles[1].price) == (2, 6100)


def test_a_stored_name_is_never_taken_for_a_path(tmp_path):
    write_game(tmp_path, {"rules.py": "raise SystemExit"})
    assert find_plugin(str(tmp_path)).register is None
    assert find_plugin("not-installed@1234").register is None


def test_only_art_and_decorations_are_served(tmp_path):
    files = {"art/go.svg": "<svg/>", "art/notes.txt": "", "decorations.js": ""}
    game = load_game(write_game(tmp_path / "arty", files))
    (tmp_path / "outside.svg").write_text("")
    (tmp_path / "arty/art/link.svg").symlink_to(tmp_path / "outside.svg")
    assert game.look["art"] == {"go": "/game-assets/arty/art/go.svg"}
    paths = [*files, "game.toml", "art/../game.toml", "../outside.svg", "art/link.svg"]
    assert [p for p in paths if catalog.find_asset("arty", p)] == ["art/go.svg", "decorations.js"]
