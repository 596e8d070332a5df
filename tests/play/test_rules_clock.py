"""A game's own code that never ends is stopped and named, wherever no room keeps time."""

import signal
import subprocess
import sys

import pytest

from arena import ArenaError
from tests.bots.isolated.helpers import bot_text, simulated, write
from tests.cli.helpers import invoke
from tests.loader.folders import write_game
from tests.servers import PATIENCE

IN_PLAY = """
def spin(table, player):
    while True: pass

def register(rules):
    rules.phase("spin", spin, stage="end")
"""
AT_IMPORT = "\nimport time\ntime.sleep(999)"


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    monkeypatch.setenv("ARENA_RULES_SECONDS", "1")


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        (["simulate", "--jobs", 1, "--game"], IN_PLAY),
        (["games", "check"], IN_PLAY),
        (["games", "check"], AT_IMPORT),
    ],
)
def test_rules_that_hang_are_stopped_with_their_line(tmp_path, command, rules):
    with pytest.raises(ArenaError, match=r"stood still for 1 seconds, in .*rules\.py, line 3\."):
        invoke(*command, write_game(tmp_path, {"rules.py": rules}))


def test_a_slow_bot_is_not_taken_for_hung_rules(tmp_path):
    write(tmp_path, {"mine.py": bot_text("time.sleep(1.5 * (view.version == 0))", "import time")})
    assert simulated(f"{tmp_path}/mine.py:Mine", "hoarder")["faults_by_bot"] == [{}, {}]


def test_code_that_hangs_in_c_ends_the_process_and_shows_its_line():
    code = "from arena.play.rules_clock import *\nwith rules_clock():\n    sum(range(10**15))"
    quick = {"ARENA_RULES_SECONDS": "0.1", "PYTHONPATH": ":".join(sys.path)}
    ran = subprocess.run([sys.executable, "-c", code], stderr=-1, env=quick, timeout=PATIENCE)
    assert ran.returncode == -signal.SIGVTALRM and b"line 3" in ran.stderr
