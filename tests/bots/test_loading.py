"""Naming a bot: a reference one, or a class in a user's file."""

import subprocess
import sys
from contextlib import closing

import pytest

from arena import ArenaError, Game
from arena.rl import PolicyBot
from bots.loading import find_bot, make_player
from bots.simulator.file_seat import SimulatedSeat
from tests.engine.helpers import game_called

BOTS = """
from dataclasses import dataclass
from arena import Bot
from helper_beside_the_bot import NUMBER

@dataclass
class Mine(Bot):
    number: int = NUMBER
    def decide(self, view): ...

class Idle(Bot): ...
class Plain: ...
class Needy(Mine):
    def __init__(self, weights): ...
made = Mine()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    (tmp_path / "helper_beside_the_bot.py").write_text("NUMBER = 7")
    (tmp_path / "syntax.py").write_text("\n\ndef broken(:\n")
    (tmp_path / "raises.py").write_text("\nimport no_such_library\n")
    return tmp_path


def test_a_file_is_never_imported_here_and_a_reference_bot_is(folder):
    assert [file.name for file in make_player("mine.py:Mine").bot.code] == [
        "helper_beside_the_bot.py",
        "mine.py",
    ]
    assert "helper_beside_the_bot" not in sys.modules and str(folder) not in sys.path
    assert make_player(" Hoarder ").trusted


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ("horder", "There is no bot called 'horder'. Did you mean hoarder?"),
        ("zzz", "path/to/file.py:Class, openai:MODEL or anthropic:MODEL."),
        ("antropic:big", "Did you mean anthropic:big?"),
        ("openai", "Name the model: openai:MODEL."),
        ("remote", "only in a tournament, a gauntlet, a comparison or an exam"),
        ("mien.py:Mine", "There is no file mien.py. Did you mean mine.py?"),
        ("mine:Mine", "Did you mean mine.py:Mine?"),
        ("mine.py", "Name the class too, as in mine.py:"),
        ("mine.py:Mien", "Did you mean Mine?"),
        ("mine.py:Plain", "must be a subclass of arena.Bot"),
        ("mine.py:made", "Name its class, as in mine.py:Mine."),
        ("mine.py:Idle", "needs a method decide"),
        ("mine.py:Needy", "may need no argument but seed"),
        ("syntax.py:Mine", "Cannot load syntax.py, line 3: SyntaxError"),
        ("raises.py:Mine", "Cannot load raises.py, line 2: ModuleNotFoundError"),
    ],
)
def test_a_mistake_is_named(folder, player, message):
    with pytest.raises(ArenaError) as raised:
        make_player(player)
    assert message in str(raised.value) and "\n" not in str(raised.value)


def test_a_policy_bot_that_a_file_made_plays_under_its_name(folder):
    (folder / "policy.py").write_text(
        "from arena.rl import PolicyBot\ntrained = PolicyBot(lambda seen, mask: mask.argmax())"
    )
    game = Game(game_called("pocket"), ["Ada", "Bob"], 1)
    game.apply("p1", "roll_dice")
    with closing(SimulatedSeat(find_bot("policy.py:trained"), 0, 0)) as seat:
        action = seat.decide(game.view("p1"))
    assert action == PolicyBot(lambda seen, mask: mask.argmax()).decide(game.view("p1"))
    assert action != game.default_action("p1")


def test_a_reference_bot_imports_no_client_library():
    code = (
        "import sys, bots.roster; bots.roster.load_roster().player('hoarder');"
        "print({'openai', 'anthropic', 'mcp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_bot_that_searches_counts_as_slow():
    slow = [make_player(name).slow for name in ("banker", "planner", "champion")]
    assert slow == [False, True, True]
