"""Ctrl-C and SIGTERM stop a long command cleanly, however they are sent."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from spectator.runtime import signals
from tests.bots.isolated.helpers import bot_text, write
from tests.servers import ARENA, PATIENCE, Visitor, until
from tests.tournament.helpers import arena

ROOT = Path(__file__).parents[2]


@contextmanager
def in_own_group(folder, *arguments):
    with (folder / "said").open("w") as said:
        streams = {"stdout": said, "stderr": said}
        with subprocess.Popen([*ARENA, *arguments], cwd=folder, process_group=0, **streams) as run:
            try:
                yield run, (folder / "said").read_text
            finally:
                run.kill()


def test_a_signal_that_comes_twice_still_lets_a_gauntlet_write_its_results(tmp_path):
    write(tmp_path, {"mine.py": bot_text("open('hung', 'w'); time.sleep(999)", "import time")})
    with in_own_group(tmp_path, "gauntlet", "mine.py:Mine", "--out", "out") as (run, said):
        until((tmp_path / "hung").exists)
        run.terminate()
        time.sleep(0.002)  # or the two would count as one
        os.killpg(run.pid, signal.SIGTERM)
        assert run.wait(PATIENCE) == 130
    assert json.loads((tmp_path / "out/gauntlet.json").read_text())["status"] == "stopped"
    begun, stopped = said().splitlines()
    assert begun == "Running the gauntlet for mine.py:Mine in out"
    assert stopped.startswith("Stopped, and no finished game is lost.")


def test_a_signal_while_the_results_are_written_waits_for_them(tmp_path, monkeypatch):
    from arena.tournament.results import exports

    def summarize(*arguments, usual=exports.summarize):
        os.kill(os.getpid(), signal.SIGTERM)
        return usual(*arguments)

    monkeypatch.setattr(exports, "summarize", summarize)
    flags = ["--entrants", "hoarder,random", "--deals", 1, "--set", "round_limit=1"]
    assert arena("tournament", *flags, "--out", tmp_path, "--json").json["status"] == "ended"


def test_an_entrant_who_is_waiting_is_answered_and_no_traceback_is_printed(tmp_path):
    flags = ["--entrants", "remote,remote", "--watch", "--no-browser", "--port", "0"]
    with in_own_group(tmp_path, "tournament", *flags) as (run, said), ThreadPoolExecutor() as pool:
        until(lambda: "Waiting for" in said())
        url, page = re.search(r"watch at (\S+)(/tournaments/\w+)", said()).groups()
        key = re.search(r"mbentrant_\w+", said())[0]
        held = pool.submit(Visitor(url).tool, "join_game", agent_key=key)
        until(lambda: len(Visitor(url).get(f"/api{page}")["waiting_for"]) == 1)
        run.terminate()
        assert (run.wait(PATIENCE), held.result()["status"]) == (130, "wait")
    assert "Traceback" not in said()


def test_only_a_later_signal_ends_the_process_at_once(monkeypatch):
    stops, raised = [], []
    monkeypatch.setattr(signal, "raise_signal", raised.append)
    with signals.stopping_with(lambda: stops.append("stop")):
        os.kill(os.getpid(), signal.SIGINT)
        os.kill(os.getpid(), signal.SIGTERM)
        assert (stops, raised) == (["stop"], [])
        monkeypatch.setattr(signals, "REPEAT_SECONDS", -1)
        os.kill(os.getpid(), signal.SIGINT)
    assert (stops, raised) == (["stop"], [signal.SIGINT])


def test_a_command_that_stops_at_once_still_waits_for_the_signals_copy(monkeypatch):
    waits = []

    def sleep(seconds):
        waits.append((seconds, signal.getsignal(signal.SIGTERM)))

    monkeypatch.setattr(signals, "time", SimpleNamespace(monotonic=lambda: 7, sleep=sleep))
    with signals.stopping_with(lambda: None):
        pass
    assert waits == []
    with signals.stopping_with(lambda: None), signals.stopping_with(lambda: None):
        catching = signal.getsignal(signal.SIGTERM)
        os.kill(os.getpid(), signal.SIGTERM)
    assert waits == [(signals.COPY_SECONDS, catching)]


def test_ctrl_c_during_the_first_imports_prints_nothing():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    module, function = project["scripts"]["arena"].split(":")
    code = f"""
import signal, sys
sys.addaudithook(
    lambda event, facts: event == "import" and facts[0] == "arena.engine"
    and signal.raise_signal(signal.SIGINT)
)
signal.signal(signal.SIGINT, signal.default_int_handler)
from {module} import {function}
{function}()
"""
    ran = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"")
