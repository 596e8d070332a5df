"""A broken game gets all of its problems at once, each with file, line and fix."""

import re
from contextlib import suppress
from random import Random

import pytest

from arena import Game, load_game
from arena.loader.errors import GameError
from arena.testing import play_randomly
from tests.loader.examples import write_examples
from tests.loader.folders import BOARD, SETTINGS, assert_problems, problems_of, write_game

ISLAND = BOARD + "isle,0,beach,Beach,free_parking\nisle,1,cove,Cove,free_parking\n"
CARD = '[luck.one]\ntext = "Hello."\n'


def test_every_problem_of_every_file_at_once(tmp_path):
    settings = """\
colour = "red"
layout = "free"
[anchors]
jail = "cel"
[options]
salery = 10
round_limit = -1
[[buildings]]
name = "house"
fit = 2
needs = "most"
"""
    board = """\
loop,id,name,kind,group,price,building_cost,rents,amount,x,y
main,go,GO,go,,,,,200,0,0
main,cell,Cell,jial,,,,,,1,0
main,lane,Lane,street,red,60,50,2|10,,2,0
main,lane,Road,street,red,sixty,50,2|10|30,,3,0
isle,cove,Cove,luck,,,,,,3.5,0
"""
    decks = (
        CARD + 'effect = "advance_to"\ntile = "lain"\n[luck.two]\ntext = "Bye."\neffect = "pey"\n'
    )
    assert_problems(
        write_game(tmp_path, {"decks.toml": decks}, settings=settings, board=board),
        ("board.csv:3", "Unknown kind 'jial'. Did you mean jail?"),
        ("board.csv:4", "Too few rent tiers: lane has 2 and needs 3"),
        ("board.csv:5", "Duplicate id lane: it is also on line 4"),
        ("board.csv:5", "price: 'sixty' is not an amount"),
        ("board.csv:6", "Loop 'isle' is unreachable"),
        ("board.csv:6", "cove overlaps lane (line 5)"),
        ("decks.toml:4", "Did you mean lane?"),
        ("decks.toml:7", "Unknown effect 'pey'. Did you mean pay?"),
        ("game.toml:1", "Unknown key 'colour'. Did you mean colours?"),
        ("game.toml:3", "The start anchor is missing"),
        ("game.toml:4", "Did you mean cell?"),
        ("game.toml:6", "Unknown option 'salery'. Did you mean salary?"),
        ("game.toml:7", "Option round_limit"),
        ("game.toml:11", "Unknown needs 'most'"),
    )


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Lane,street,,,,5,", "needs a price"),
        ("Lane,street,,60,,,", "has 0 and needs 1"),
        ("Lawn,free_parking,,60,,,", "cannot be owned"),
        ("Levy,tax,,,,,", "needs an amount"),
        ("Line,railroad,light_blue,60,,5|10,", "has 2 and needs 3"),
        (",free_parking,,,,,", "has no name"),
    ],
)
def test_a_tile_whose_figures_do_not_suit_its_kind(tmp_path, row, words):
    assert_problems(
        write_game(tmp_path, board=f"{BOARD}main,4,new,{row}\n"), ("board.csv:6", words)
    )


@pytest.mark.parametrize(
    ("card", "line", "words"),
    [
        ('effect = "pay"', 1, "pay needs the key amount"),
        ('effect = "pay"\namount = -5', 4, "negative"),
        ('effect = "pay"\namount = 5\ncopys = 2', 5, "Did you mean copies?"),
        ('effect = "advance_to_nearest"\nkind = "railroad"', 4, "'railroad' is not one of"),
        ('effect = "repairs"\nper = { hous = 5 }', 4, "Did you mean house?"),
        ("", 1, "effect is missing"),
        ('effect = ""', 3, "effect is missing"),
    ],
)
def test_a_broken_card(tmp_path, card, line, words):
    settings = SETTINGS + '[[buildings]]\nname = "house"\n'
    write_game(tmp_path, {"decks.toml": CARD + card}, settings=settings)
    assert_problems(tmp_path, (f"decks.toml:{line}", words))


def test_a_mistyped_loop_is_not_taken_for_a_new_one(tmp_path):
    write_game(
        tmp_path, settings=SETTINGS + 'jail = "toll"', board=BOARD.replace("main,0", "mian,0")
    )
    assert_problems(tmp_path, ("board.csv:2", "only this tile. Did you mean main?"))


def test_going_to_jail_needs_a_jail(tmp_path):
    write_game(tmp_path, {"decks.toml": CARD + 'effect = "go_to_jail"'})
    assert_problems(tmp_path, ("game.toml:4", "The jail anchor is missing"))


def test_an_inherited_card_aimed_at_nothing_says_how_to_drop_it(tmp_path):
    settings = 'extends = "classic"\n[tiles.boardwalk]\nid = "pier"\nname = "Pier"\n'
    [problem] = problems_of(write_game(tmp_path, settings=settings, board=None))
    assert "under [cards.chance.to-boardwalk] in game.toml" in problem
    write_game(tmp_path, settings=settings + "[cards.chance.to-boardwalk]\ncopies = 0", board=None)
    assert load_game(tmp_path).tiles[39].id == "pier"


@pytest.mark.parametrize("line", ['junctions = [["toll", "cove"]]', 'entrances = ["beach"]'])
def test_the_ways_to_reach_a_loop(tmp_path, line):
    write_game(tmp_path, settings=f"{line}\n{SETTINGS}", board=ISLAND)
    assert len(load_game(tmp_path).tiles) == 6


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('junctions = [["toll", "cave"]]', "Did you mean cafe?"),
        ('junctions = [["toll", "toll"]]', "uses a tile twice"),
        ('junctions = ["toll", "cafe"]', "pairs of tile ids"),
        ('buildings = [{ name = "hut", on = "tax" }]', "not a kind of tile that can be owned"),
        ('buildings = [{ name = "hut" }, { name = "hut" }]', "Duplicate building"),
        ('buildings = [{ name = "hut", fit = true }]', "a whole number"),
        ("tiles.cafay.price = 5", "Did you mean cafe?"),
        ('colours.lightblu = "#abc"', "Did you mean light_blue?"),
        ("options = 3", "a table"),
    ],
)
def test_a_broken_setting(tmp_path, line, words):
    assert_problems(write_game(tmp_path, settings=f"{line}\n{SETTINGS}"), ("game.toml:1", words))


@pytest.mark.parametrize(
    ("code", "place", "words"),
    [
        ("x = 1\ndef register(rules)", "rules.py:2", "SyntaxError"),
        ("x = 1", "rules.py:1", "no register function"),
        ("\nimport helper", "helper.py:3", "NameError"),
        ("from . import helper", "helper.py:3", "NameError"),
        ("def register(rules):\n    rules.phase('x', print, after='mov')", "rules.py:2", "move?"),
    ],
)
def test_broken_code_is_not_blamed_on_the_board_that_needs_it(tmp_path, code, place, words):
    files = {"rules.py": code, "helper.py": "\n\nmissing"}
    write_game(tmp_path, files, board=BOARD.replace("tax", "geyser"))
    assert_problems(tmp_path, (place, words))


ODD_VALUES = [
    '""',
    '"x"',
    "0",
    "-1",
    "2.5",
    "true",
    "[]",
    "[[]]",
    '["go"]',
    "{}",
    "{ a = 1 }",
    "inf",
]
ODD_CELLS = ["", "0", "x", "-1", "go", "street", "weather", '"', "5|", "50%", "é", "1,2"]


@pytest.mark.parametrize("seed", range(2))
def test_a_mangled_game_is_refused_or_plays(tmp_path, seed):
    rng = Random(seed)
    examples = write_examples(tmp_path)
    files = [*sorted(examples.glob("*/*.toml")), examples / "harbour/board.csv"]
    played = 0
    for _ in range(60):
        originals = {file: file.read_text() for file in rng.sample(files, rng.randint(1, 2))}
        for file, text in originals.items():
            is_toml = file.suffix == ".toml"
            spots = re.finditer(r"(?<== ).*|\[.*\]" if is_toml else r"[^,\n]*", text)
            start, end = rng.choice(list(spots)).span()
            odd = rng.choice(ODD_VALUES if is_toml else ODD_CELLS)
            file.write_text(text[:start] + odd + text[end:])
        with suppress(GameError):
            play_randomly(Game(load_game(examples / "harbour"), ["A", "B"], 1), most_actions=20)
            load_game(examples / "regatta")
            played += 1
        for file, text in originals.items():
            file.write_text(text)
    assert 0 < played < 60
