"""The hint about the compiled build, on a clock and processes that the test makes up."""

from types import SimpleNamespace

import psutil
import pytest

from arena import builds
from arena.cli.output import compile_hint
from bots.isolated.file_bot import close_idle_processes
from bots.isolated.process import is_bot_process
from bots.loading import find_bot
from tests.bots.isolated.helpers import bot_text, write
from tests.cli.helpers import invoke

HINT = "The compiled build plays the same games faster."


@pytest.fixture(autouse=True)
def _plain_by_default(monkeypatch):
    monkeypatch.delenv(builds.PLAIN_VARIABLE, raising=False)
    monkeypatch.setattr(builds, "is_compiled", lambda: False)
    monkeypatch.setattr(compile_hint.CompileHint, "is_told", False)


@pytest.fixture
def machine(monkeypatch):
    """Each look at the clock takes `step` seconds, with these cores on our code and on bots'."""
    machine = SimpleNamespace(now=0, step=15, ours=1, bots=0)

    def monotonic():
        machine.now += machine.step
        return machine.now

    def cpu_seconds(process):
        return machine.now * machine.ours, machine.now * (machine.ours + machine.bots)

    monkeypatch.setattr(compile_hint, "time", SimpleNamespace(monotonic=monotonic))
    monkeypatch.setattr(compile_hint, "_cpu_seconds", cpu_seconds)
    return machine


def hints_in(games):
    said = []
    hint = compile_hint.CompileHint(said.append)
    for _ in range(games):
        hint.after_game()
    return said


def test_a_long_run_is_told_once_and_a_short_one_never(machine):
    assert hints_in(1) == []
    assert len(hints_in(10)) == 1
    assert hints_in(10) == []  # the same command's next stage


@pytest.mark.parametrize(("checkout", "command"), [(True, "make fast"), (False, "make wheel")])
def test_it_names_the_command_that_suits_the_install(machine, monkeypatch, checkout, command):
    monkeypatch.setattr(builds, "is_checkout", lambda: checkout)
    assert command in hints_in(2)[0]


@pytest.mark.parametrize(("ours", "bots"), [(0.1, 0), (1, 7)], ids=["waiting", "bots think"])
def test_a_run_whose_time_goes_elsewhere_is_not_told(machine, ours, bots):
    machine.ours, machine.bots = ours, bots
    assert hints_in(10) == []


def test_whoever_has_chosen_a_build_is_not_told(machine, monkeypatch):
    monkeypatch.setenv(builds.PLAIN_VARIABLE, "1")
    assert hints_in(10) == []
    monkeypatch.delenv(builds.PLAIN_VARIABLE)
    monkeypatch.setattr(builds, "is_compiled", lambda: True)
    assert hints_in(10) == []


def test_the_time_of_a_bots_file_is_not_counted_as_ours(tmp_path):
    write(tmp_path, {"mine.py": bot_text()})
    find_bot(f"{tmp_path}/mine.py:Mine")
    try:
        bot = next(filter(is_bot_process, psutil.Process().children()))
        ours, in_all = compile_hint._cpu_seconds(bot)
        assert ours == 0 < in_all
        ours, in_all = compile_hint._cpu_seconds(psutil.Process())
        assert 0 < ours < in_all
    finally:
        close_idle_processes()


@pytest.mark.parametrize(
    "command",
    [
        "simulate --bots hoarder,hoarder --games 4",
        "tournament --entrants hoarder,random --deals 2 --no-luck --out out",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_command_says_it_on_standard_error(machine, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    ran = invoke(*command.split(), "--set", "round_limit=1", "--jobs", 1, "--json")
    assert (ran.stderr.count(HINT), ran.stdout.count(HINT)) == (1, 0)
