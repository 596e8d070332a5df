"""The loop in the README and in own-bot.md works as it is written, here on shorter games."""

import re
import shlex
import shutil
import sys

import pytest

from tests.docs.examples import code_blocks
from tests.docs.generated import ROOT
from tests.tournament.helpers import arena

PAGE = "docs/own-bot.md"
FILES = ("careful.py", "trader.py", "leaderboard.toml")


def commands(page, name):
    lines = re.findall(rf"^arena ({name} .*)", "".join(code_blocks(page, "sh")), re.M)
    assert lines
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    for file in FILES:
        shutil.copy(ROOT / "examples" / file, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for module in ("careful", "trader"):
        sys.modules.pop(module, None)


def test_the_page_shows_the_files_in_examples():
    shown = code_blocks(PAGE)[:2] + code_blocks(PAGE, "toml")
    assert shown == [(ROOT / "examples" / file).read_text("utf-8") for file in FILES]


@pytest.mark.parametrize("name", ["gauntlet", "review", "compare", "tournament"])
def test_the_readme_has_the_pages_command(name):
    assert commands(PAGE, name)[0] in commands("README.md", name)


def test_the_new_version_makes_the_offer_that_the_old_one_missed(examples):
    """The third worst loss is game s2-d001-r3. A round limit does not change how it begins."""
    [gauntlet] = commands(PAGE, "gauntlet")
    short = ["--set", "round_limit=12", "--jobs", 1]
    arena(*gauntlet, *short, "--against", "hoarder", "--max-deals", 1, "--no-luck", "--no-review")
    [record] = examples.glob("gauntlet/records/s2-d001-r3.jsonl*")
    shutil.copy(record, examples / "gauntlet/worst-loss-3.jsonl")

    exec(code_blocks(PAGE)[2], names := {})
    assert sys.modules["careful"].Careful().decide(names["view"]).type == "end_turn"
    old, new = (arena(*each, *short, "--games", 1).out for each in commands(PAGE, "simulate"))
    assert "in round 11" in old and " 0.0 trades" in old and " 0.0 trades" not in new


def test_the_versions_are_compared_and_ranked(examples):
    [compare], [leaderboard] = commands(PAGE, "compare"), commands(PAGE, "tournament")
    short = ["--set", "round_limit=2", "--no-luck", "--jobs", 1]
    assert "undecided" in arena(*compare, *short, "--max-deals", 1, code=4).out
    assert "Trader" in arena(*leaderboard, *short, "--deals", 1).out
    assert (examples / "leaderboard-results/report.html").is_file()
