"""Whatever a bot's file does, it alone pays for it. The simulator is the quickest way to see it."""

import os
import subprocess
import sys

import psutil
import pytest

from arena import ArenaError
from bots.isolated import file_bot
from tests.bots.isolated.helpers import bot_text, simulated, write
from tests.servers import has_ended, until

LIBRARIES = "import ctypes, os, pathlib, resource, subprocess, sys, threading, time"
LIBRARIES += "\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
HANGS_IN_C = "sum(range(10**15))"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def faults_of(folder, text, **more):
    write(folder, {"mine.py": text})
    report = simulated("mine.py:Mine", "hoarder", **more)
    assert report["games"] == more.get("games", 1) and report["faults_by_bot"][1] == {}
    return report["faults_by_bot"][0]


@pytest.mark.parametrize(
    ("line", "kind", "said"),
    [
        ("os._exit(3)", "died", "Mine ended its process with exit code 3."),
        ("ctypes.string_at(0)", "died", "Mine was killed by SIGSEGV."),
        ("kept = b'x' * 150_000_000; time.sleep(99)", "died", "more than 100 MB of memory"),
        (HANGS_IN_C, "late", "Mine took more than 1 seconds."),
        ("sys.exit(2)", "raised", "p1's decide raised SystemExit(2) (mine.py, line "),
        ("input()", "raised", "EOFError"),
        ("return Action('build', {'properties': {1, 2}})", "refused", "build was refused"),
    ],
)
def test_one_failure_costs_one_decision(tmp_path, monkeypatch, line, kind, said):
    monkeypatch.setenv("ARENA_BOT_MEMORY_MB", "100")
    text = bot_text(f"if view.version == 0: {line}", LIBRARIES)
    faults = faults_of(tmp_path, text, decision_seconds=1 if kind == "late" else 0)
    assert list(faults) == [kind] and faults[kind]["count"] == 1
    assert said in faults[kind]["first"]


def test_a_crash_outside_the_bots_code_names_no_line_of_the_arenas(tmp_path):
    text = "from arena import Bot\n\nclass Mine(Bot):\n    def decide(view): ...\n"
    assert faults_of(tmp_path, text)["raised"]["first"].endswith("but 2 were given')")


def test_a_bot_that_keeps_dying_in_its_constructor_is_started_three_times_a_game(tmp_path):
    text = bot_text(top=LIBRARIES, constructor="open(f'made-{os.getpid()}', 'w'); os._exit(0)")
    assert faults_of(tmp_path, text)["died"]["count"] > 3
    assert len(list(tmp_path.glob("made-*"))) == 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_constructor_that_raises_stops_the_run_and_shows_its_traceback(tmp_path, capfd, jobs):
    said = r"Mine's constructor raised OSError: no weights \(mine\.py, line 5\)"
    with pytest.raises(ArenaError, match=said):
        faults_of(tmp_path, bot_text(constructor="raise OSError('no weights')"), games=2, jobs=jobs)
    assert 'mine.py", line 5, in __init__' in capfd.readouterr().err


@pytest.mark.parametrize(("hangs_from", "games_asked"), [(0, 1), (1, 2)])
def test_only_a_bot_that_never_answers_is_left_out_of_later_games(
    tmp_path, monkeypatch, hangs_from, games_asked
):
    monkeypatch.setattr(file_bot, "HANGS_ALLOWED", 1)
    monkeypatch.setattr(file_bot, "HUNG_GAMES_ALLOWED", 1)
    decide = f"open(f'asked-{{self.seed}}', 'w'); time.sleep(999 * (view.version >= {hangs_from}))"
    assert list(faults_of(tmp_path, bot_text(decide, LIBRARIES), games=2, decision_seconds=1)) == [
        "late"
    ]
    assert len(list(tmp_path.glob("asked-*"))) == games_asked


@pytest.mark.parametrize(
    ("line", "kind", "said"),
    [
        ("import os; os._exit(9)", "died", "Importing mine.py ended its process with exit code 9"),
        (HANGS_IN_C, "late", "Importing mine.py took more than 0.5 seconds"),
    ],
)
def test_a_file_whose_import_dies_or_hangs_forfeits(tmp_path, monkeypatch, line, kind, said):
    monkeypatch.setenv("ARENA_BOT_LOAD_SECONDS", "0.5" if kind == "late" else "")
    assert said in faults_of(tmp_path, bot_text(top=line), games=2)[kind]["first"]


def test_a_limit_that_is_no_number_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_BOT_MEMORY_MB", "2GB")
    with pytest.raises(ArenaError, match="ARENA_BOT_MEMORY_MB is a number above 0"):
        faults_of(tmp_path, bot_text())


def test_printing_threads_and_changing_folder_harm_nobody(tmp_path, capfd):
    top = f"""{LIBRARIES}
import atexit
print("loaded"); os.write(1, b"raw\\n"); os.chdir("/")
threading.Thread(target=time.sleep, args=(999,), daemon=True).start()
atexit.register(print, "ended")
"""
    assert faults_of(tmp_path, bot_text(top=top), games=3, keeps_stdout_clear=True) == {}
    assert os.getcwd() == str(tmp_path)
    assert tuple(capfd.readouterr()) == ("", "loaded\nraw\nended\n")  # so one process played all


def test_two_seats_of_one_class_share_no_state(tmp_path):
    decide = "assert NAMES.setdefault('mine', view.me.name) == view.me.name"
    write(tmp_path, {"mine.py": bot_text(decide, "NAMES = {}")})
    assert simulated("mine.py:Mine", "mine.py:Mine", games=2)["faults_by_bot"] == [{}, {}]


def test_code_edited_in_a_run_is_not_played_under_the_old_name(tmp_path):
    text = bot_text("open('plan.py', 'w').write('X = 22'); os._exit(1)", "import os, plan")
    write(tmp_path, {"plan.py": "X = 1"})
    with pytest.raises(ArenaError, match=r"plan\.py is missing, or has been edited since the run"):
        faults_of(tmp_path, text)


def test_a_killed_parent_leaves_neither_a_bot_hung_in_c_nor_what_it_started(tmp_path):
    decide = f"subprocess.Popen(['sleep', '999']); open('hung', 'w'); {HANGS_IN_C}"
    write(tmp_path, {"mine.py": bot_text(decide, LIBRARIES)})
    code = f"from {simulated.__module__} import *; simulated('mine.py:Mine', 'hoarder')"
    path = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", code], env=path) as parent:
        try:
            until((tmp_path / "hung").exists)
            family = psutil.Process(parent.pid).children(recursive=True)
            assert "sleep" in [process.name() for process in family]
        finally:
            parent.kill()
    until(lambda: all(map(has_ended, family)), "the bot's processes to end")
