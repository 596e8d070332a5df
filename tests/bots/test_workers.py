"""How the simulator's worker processes end. tests/cli/test_simulate.py has the usual cases."""

import multiprocessing
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.loader.folders import write_game
from tests.servers import PATIENCE, has_ended, until

SCRIPT = """
import multiprocessing, os, signal, sys, time
from pathlib import Path
from arena import Action, Bot
from bots.simulator.batch import Batch, simulate

class HangsInItsThirdGame(Bot):
    games = 0

    def __init__(self):
        type(self).games += 1

    def decide(self, view):
        if self.games == 3:
            Path(__file__).with_name(f"hung-{os.getppid()}").touch()
            time.sleep(1000)
        return Action("resign")

class Prints(Bot):
    def __init__(self):
        sys.stdout.write("hello\\n")

    def decide(self, view):
        return Action("resign")

class Plays(Bot):
    def decide(self, view):
        return view.default_action()

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method(sys.argv[2])
    bots = f"{__file__}:{sys.argv[1]}", "hoarder"
    print(simulate(Batch(sys.argv[3], bots, 100, "1"), 2).games)
"""
every_start = pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())


@pytest.fixture
def simulation(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    started = []

    def start(bot, how, game="classic"):
        command = [sys.executable, tmp_path / "script.py", bot, how, game]
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        started.append(subprocess.Popen(command, stdout=-1, stderr=-1, text=True, env=buffered))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def hung_workers(folder):
    until(lambda: len(list(folder.glob("hung-*"))) == 2)
    return [psutil.Process(int(file.name[5:])) for file in folder.glob("hung-*")]


@every_start
def test_an_interrupt_of_the_parent_alone_keeps_the_finished_games(simulation, tmp_path, start):
    process = simulation("HangsInItsThirdGame", start)
    workers = hung_workers(tmp_path)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=PATIENCE) == ("4\n", "")
    assert all(map(has_ended, workers))


@every_start
def test_hung_workers_end_with_a_killed_parent(simulation, tmp_path, start):
    process = simulation("HangsInItsThirdGame", start)
    hung_workers(tmp_path)
    family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    until(lambda: all(map(has_ended, family)))


def test_one_dead_worker_ends_the_run_though_another_hangs(simulation, tmp_path):
    process = simulation("HangsInItsThirdGame", "spawn")
    workers = hung_workers(tmp_path)
    workers[0].kill()
    assert "A worker process died" in process.communicate(timeout=PATIENCE)[1]
    assert has_ended(workers[1])


def test_an_error_in_a_worker_is_shown_and_counts_as_its_death(simulation, tmp_path):
    rules = """
def fail(table, player):
    raise OSError("no weights")

def register(rules):
    rules.phase("fail", fail, stage="end")
"""
    game = write_game(tmp_path / "game", {"rules.py": rules})
    errors = simulation("Plays", "spawn", game).communicate(timeout=PATIENCE)[1]
    assert "OSError: no weights" in errors
    assert "A worker process died" in errors.splitlines()[-1]


def test_a_worker_ends_on_sigterm_which_a_broken_pool_waits_for(simulation, tmp_path):
    process = simulation("HangsInItsThirdGame", "spawn")
    hung_workers(tmp_path)[0].terminate()
    assert "A worker process died" in process.communicate(timeout=PATIENCE)[1]


@every_start
def test_what_bots_print_reaches_a_pipe(simulation, start):
    printed = simulation("Prints", start).communicate(timeout=PATIENCE)[0]
    assert printed.split() == ["hello"] * 100 + ["100"]
