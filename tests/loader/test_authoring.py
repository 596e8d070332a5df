"""An author's path: the worked examples, and `arena games`."""

import json

import pytest

from arena import Game, load_game
from arena.engine.errors import SetupError
from arena.loader.catalog import shipped_games
from arena.testing import scenario
from tests.cli.helpers import invoke
from tests.loader.examples import write_examples
from tests.loader.folders import BOARD, write_game


def games(*arguments):
    return invoke("games", *arguments)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return write_examples(tmp_path_factory.mktemp("examples"))


def player(game, index=0):
    return game.public()["players"][index]


@pytest.mark.parametrize("name", ["harbour", "regatta"])
def test_the_examples_pass_the_check(examples, name):
    result = games("check", examples / name)
    assert (result.exit_code, "12 tiles, no problems" in result.output) == (0, True), result.output


def test_a_dive_that_survives_a_restart_wins_harbour(examples):
    game = scenario(examples / "harbour", dice=[(1, 3)], items={"p1": {"pearl": 4}})
    game.apply("p1", "roll_dice")
    game = Game.restore(json.loads(json.dumps(game.snapshot())))
    game.apply("p1", "choose", {"option": "dive"})
    assert (game.public()["ending"], game.standings()[0]["id"]) == ("pearls", "p1")
    assert player(game)["cash"] == 560


def test_harbours_card_building_and_phase(examples):
    game = scenario(
        examples / "harbour",
        owns={"p1": ["ferry", "net-lofts"]},
        items={"p2": {"pearl": 3}},
        dice=[(2, 4), (2, 3)],
        cards={"weather": ["gale"]},
    )
    game.apply("p1", "roll_dice")
    game.apply("p1", "build", {"properties": {"ferry": 1}})
    assert player(game)["cash"] == 600 - 2 * 15 - 50
    game.apply("p1", "end_turn")
    game.apply("p2", "roll_dice")
    assert player(game, 1)["cash"] == 600 - 3 * 2 - 3 * 20


def test_regattas_dice_shortcut_action_and_turn_order(examples):
    game = scenario(
        examples / "regatta",
        players=3,
        at={"p1": "brig"},
        cash={"p3": 10},
        items={"p1": {"pearl": 1}},
        dice=[("gust",)],
    )
    moved = next(event for event in game.apply("p1", "roll_dice") if event["type"] == "moved")
    assert moved["route"] == ["north-reef", "ferry", "south-reef", "barometer", "quay"]
    game.apply("p1", "sell_pearl")
    game.apply("p1", "end_turn")
    assert (player(game)["cash"], game.to_act()) == (750, ["p3"])


@pytest.mark.parametrize("original", shipped_games())
def test_a_new_game_is_a_working_copy(tmp_path, original):
    assert games("new", tmp_path / "My Game", "--from", original).exit_code == 0
    copy, shipped = load_game(tmp_path / "My Game").to_json(), load_game(original).to_json()
    assert (copy["id"], copy["name"]) == ("my-game", "My Game")
    for part in ("tiles", "decks", "ladder", "options", "junctions", "anchors"):
        assert copy[part] == shipped[part]
    assert copy["look"]["frames"] == shipped["look"]["frames"]
    assert "extends" not in (tmp_path / "My Game/game.toml").read_text()
    assert {"board.csv", "decks.toml"} <= {file.name for file in (tmp_path / "My Game").iterdir()}


def test_a_copy_of_ultimate_runs_its_own_code(tmp_path):
    games("new", tmp_path / "ultimate", "--from", "ultimate")
    game = Game(load_game(tmp_path / "ultimate"), ["Ada", "Bob"])
    assert game.definition.id == "my-ultimate"
    assert game.table.rules.tile_types["tunnel"].on_land.__module__.startswith("arena_game_")


def test_a_copy_leaves_out_what_was_compiled_from_its_source(tmp_path):
    games("new", tmp_path / "first", "--from", "ultimate")
    for name in ("travel.cpython-39-darwin.so", "solver.cpython-39-darwin.so"):
        (tmp_path / "first" / name).touch()
    games("new", tmp_path / "second", "--from", tmp_path / "first")
    assert [file.name[:6] for file in (tmp_path / "second").glob("*.so")] == ["solver"]


def test_a_copy_of_a_folder_keeps_what_it_extends(examples, tmp_path):
    games("new", tmp_path / "copy", "--from", examples / "regatta")
    assert load_game(tmp_path / "copy").tiles[5].price == 9000


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "board.csv").write_text("mine")
    with pytest.raises(SetupError, match="already exists"):
        games("new", tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_list_shows_a_broken_game_beside_the_others(tmp_path, monkeypatch):
    write_game(tmp_path / "wreck", board="")
    monkeypatch.setenv("ARENA_GAMES", str(tmp_path))
    listed = json.loads(games("list", "--json").output)
    assert [game["id"] for game in listed] == [*shipped_games(), "wreck"]
    assert listed[-1]["broken"] and "Mortgage Backed" in games("list").output


def test_check_prints_every_problem_and_fails(tmp_path):
    write_game(tmp_path, board=BOARD.replace("tax", "taxx").replace("tower", "cafe"))
    result = games("check", tmp_path)
    assert result.exit_code == 1
    assert f"{tmp_path / 'board.csv'}:4: Unknown kind 'taxx'. Did you mean tax?" in result.output
    assert f"{tmp_path / 'board.csv'}:5: Duplicate id cafe" in result.output


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / 0", "rules.py:2: ZeroDivisionError"),
        ("player.cash += 1", "all cash came from the bank"),
        ("table.data('seen')[player.id] = {1}", "not JSON serializable"),
        ("table.emit('seen')", "KeyError: 'who'"),
    ],
)
def test_check_finds_what_only_play_shows(tmp_path, body, words):
    rules = (
        f"def toll(table, player, tile):\n    {body}\n"
        "def register(rules):\n"
        "    rules.tile_type('tax', '', toll)\n"
        "    rules.module_state('seen', {})\n"
        "    rules.event('seen', '{who:party} was seen')\n"
    )
    result = games("check", write_game(tmp_path, {"rules.py": rules}))
    assert (result.exit_code, words in result.output) == (1, True), result.output
