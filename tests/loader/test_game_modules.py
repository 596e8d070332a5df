"""Two games' Python never meets, however each imports its own files."""

import sys

import pytest

from arena import load_game
from tests.loader.folders import write_game

RULES = """
import random, sys
from pathlib import Path
{path}
import helper, kit.deep
from types import KIND

def register(rules):
    import later
    assert random.Random(1)
    return helper.NAME, kit.deep.NAME, KIND, later.NAME
"""


@pytest.mark.parametrize(
    ("path", "within"),
    [
        ("", ""),
        ("sys.path.insert(0, str(Path(__file__).parent))", ""),
        ("sys.path.append(str(Path(__file__).parent / 'lib'))", "lib/"),
    ],
)
def test_helpers_of_the_same_names_stay_with_their_games(tmp_path, monkeypatch, path, within):
    monkeypatch.setattr(sys, "path", list(sys.path))
    games = {}
    for name in ("one", "two"):
        helpers = dict.fromkeys(["helper.py", "later.py"], f"NAME = {name!r}")
        helpers |= {"kit/deep.py": "from helper import NAME", "types.py": f"KIND = {name!r}"}
        files = {within + file: text for file, text in helpers.items()}
        files |= {"rules.py": RULES.format(path=path), "random.py": "unrelated = 1"}
        games[name] = load_game(write_game(tmp_path / name, files))
    for name, game in games.items():
        assert game.plugins[-1].register(None) == (name,) * 4
