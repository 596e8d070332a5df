"""Which files are a bot's own: the ones that it gets when it imports, and that identify it."""

import pytest

from bots.loading import find_bot
from tests.bots.isolated.helpers import bot_text, simulated, write


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def code_of(folder, player):
    return {file.relative_to(folder).as_posix() for file in find_bot(player).code}


def test_two_folders_with_the_same_names_each_play_their_own(tmp_path):
    for version in ("v1", "v2"):
        decide = f"import later; assert plan.NAME == deep.NAME == later.NAME == {version!r}"
        files = dict.fromkeys(["plan.py", "kit/deep.py", "later.py"], f"NAME = {version!r}")
        bot = bot_text(decide, "import plan\nfrom kit import deep")
        write(tmp_path / version, files | {"kit/__init__.py": "", "bot.py": bot})
    assert simulated("v1/bot.py:Mine", "v2/bot.py:Mine")["faults_by_bot"] == [{}, {}]


def test_a_helper_named_like_an_installed_module_is_the_bots_alone(tmp_path):
    top = """
import json, copy, random, bots.opening
from bots.reference import REFERENCE
from types import Deed
import tempfile  # it needs Python's own random and types
"""
    decide = (
        "import statistics; assert json.MINE and Deed and bots.opening.MINE and statistics.MINE;"
        "assert json.loads('1') and copy.deepcopy(1) and random.Random(1).random()"
    )
    helpers = {
        "json.py": "from json import loads\nMINE = True",
        "types.py": "class Deed: ...",
        "statistics.py": "MINE = True",
        "bots/__init__.py": "",
        "bots/opening.py": "MINE = True",
    }
    strangers = {
        "copy.py": "raise SystemExit('a script that has nothing to do with it')",
        "random.py": "from arena import Bot\nclass Random(Bot): ...",
    }
    write(tmp_path, helpers | strangers | {"mine.py": bot_text(decide, top)})
    assert simulated("mine.py:Mine", "hoarder")["faults_by_bot"] == [{}, {}]
    assert code_of(tmp_path, "mine.py:Mine") == {"mine.py", *helpers}


def test_a_bots_code_is_all_that_it_imports_now_or_later_and_nothing_else(tmp_path):
    top = """
import importlib, sys, numbers
from pathlib import Path
sys.path.insert(0, str(Path(__file__).parents[1] / "common"))
import shared
importlib.import_module("".join(["com", "puted"]))
def later(style):
    import lazy, loose.part
    from kit import tool
    importlib.import_module("named")
    importlib.import_module(f"styles.{style}")
"""
    own = {
        "a/mine.py": bot_text(top=top),
        "common/shared.py": "def later():\n    import shared_later",
        "common/shared_later.py": "",
        "a/computed.py": "",
        "a/lazy.py": "import lazier",
        "a/lazier.py": "def broken(:",
        "a/loose/part.py": "",
        "a/kit/__init__.py": "",
        "a/kit/tool.py": "from . import grip\nfrom .inner.most import X",
        "a/kit/grip.py": "",
        "a/kit/inner/most.py": "from ..handle import X",
        "a/kit/handle.py": "",
        "a/named.py": "",
        "a/styles/bold.py": "",
    }
    others = ["a/rival.py", "a/kit/rival.py", "a/results/report.py", "common/unused.py"]
    write(tmp_path, own | dict.fromkeys(others, ""))
    assert code_of(tmp_path, "a/mine.py:Mine") == set(own)
