"""`arena simulate`, as a user runs it."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from arena.engine.errors import ArenaError
from tests.cli.helpers import invoke
from tests.loader.folders import write_game
from tests.servers import ARENA, PATIENCE, has_ended, until

PAGE = Path(__file__).parents[2] / "docs/bots.md"
BOTS = """
import os, time
from pathlib import Path
from arena import Action, Bot

class Rude(Bot):
    def decide(self, view):
        if view.version == 0:
            raise ValueError("oops")
        return Action("fly") if view.version == 1 else view.default_action()

class Quitter(Bot):
    async def decide(self, view):
        return Action("resign")

class Fatal(Bot):
    def decide(self, view):
        os._exit(3)

class Hangs(Bot):
    games = 0

    def __init__(self):
        Hangs.games += 1

    def decide(self, view):
        if Hangs.games > 3:
            Path(__file__).with_name(f"hung-{os.getpid()}").touch()
            time.sleep(1000)
        return Action("resign")
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(BOTS)
    return tmp_path / "own.py"


def run(*arguments):
    return invoke("simulate", *arguments)


def report(*arguments):
    result = run("--json", "--seed", 1, "--jobs", 1, *arguments)
    assert result.exit_code == 0
    return json.loads(result.stdout)


def test_the_report_adds_up_and_does_not_depend_on_jobs():
    flags = ["--json", "--seed", "1", "--bots", "banker,hoarder,banker", "--games", "9"]
    alone = report(*flags)
    shared = subprocess.run([*ARENA, "simulate", *flags, "--jobs", "3"], stdout=-1, check=True)
    assert json.loads(shared.stdout) | {"cpu_seconds": 0} == alone | {"cpu_seconds": 0}
    assert alone["games"] == sum(alone["wins"]) == sum(alone["wins_by_seat"]) == 9
    assert alone["decided_by_bankruptcy"] == alone["endings"]["last_standing"]
    assert min(alone[name] for name in ("rolls", "cpu_seconds", "trades", "loans", "ipos")) > 0
    assert alone["refused_actions"] == alone["crashes"] == 0


def test_seats_rotate_and_wins_are_by_place_in_bots(own):
    found = report("--bots", f"{own}:Quitter,hoarder", "--games", 4)
    assert (found["wins"], found["wins_by_seat"]) == ([0, 4], [2, 2])


def test_a_shared_first_place_splits_the_win(tmp_path):
    board = "loop,index,id,name,kind,amount\n" + "".join(
        f"main,{i},{kind}{i or ''},{kind},{kind},0\n"
        for i, kind in enumerate(["go", *["free_parking"] * 3])
    )
    found = report("--game", write_game(tmp_path, board=board), "--games", 1, "--check")
    assert found["wins"] == [0.25] * 4
    assert (found["endings"], found["rounds"]["most"]) == ({"round_limit": 1}, 100)


def test_faults_are_counted_and_told_and_the_game_goes_on(own):
    flags = ["--bots", f"{own}:Rude,hoarder", "--games", 1, "--set", "round_limit=3"]
    found = report(*flags)
    assert (found["crashes"], found["refused_actions"], found["rounds"]["most"]) == (1, 1, 3)
    assert "In game 0, p1's decide raised ValueError('oops')" in run(*flags).stdout


def test_check_finds_a_rule_that_makes_money(tmp_path):
    rules = (
        "def mint(table, player):\n    player.cash += 1\n\n"
        "def register(rules):\n    rules.phase('mint', mint, stage='end')\n"
    )
    flags = ["--game", write_game(tmp_path, {"rules.py": rules}), "--games", 1]
    assert report(*flags)["games"] == 1
    with pytest.raises(ArenaError, match=r"Game 0 \(seed 1/0\), after action \d+: .* all cash"):
        report(*flags, "--check")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--bots", "landlrd,banker"], "landlord?"),
        (["--bots", "landlord"], "2 to 8 players"),
        (["--bots", "landlord,openai:gpt"], "Only bots"),
        (["--game", "clasic"], "classic"),
        (["--set", "salry=1"], "salary"),
        (["--set", "salary"], "OPTION=VALUE"),
        (["--set", "decision_seconds=soon"], "a number of seconds"),
    ],
)
def test_a_mistake_is_named_before_any_game(flags, words):
    with pytest.raises(ArenaError) as mistake:
        run(*flags)
    assert words in str(mistake.value)


def test_a_bot_that_dies_is_named_and_the_run_ends_normally(own):
    flags = ["--bots", f"hoarder,{own}:Fatal", "--jobs", "2", "--games", "2"]
    command = [*ARENA, "simulate", *flags, "--set", "round_limit=1"]
    said = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert "2 games of" in said
    assert re.search(r"own\.py:Fatal: \d+ died\. In game 0, .* with exit code 3", said)


@pytest.mark.parametrize(("jobs", "how"), [(1, signal.SIGTERM), (2, signal.SIGINT)])
def test_ctrl_c_or_sigterm_reports_every_finished_game(own, jobs, how):
    command = [*ARENA, "simulate", "--bots", f"{own}:Hangs,hoarder", "--jobs", str(jobs), "--json"]
    with subprocess.Popen(
        command,
        stdout=-1,
        stderr=-1,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            until(lambda: len(list(own.parent.glob("hung-*"))) == jobs)
            workers = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(how)  # as `timeout` does: to the process, then to its group
            os.killpg(process.pid, how)
            output, errors = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, json.loads(output)["games"]) == (130, 3 * jobs)
    assert errors.splitlines()[-1] == f"Stopped after {3 * jobs} of 100 games."
    until(lambda: all(map(has_ended, workers)))


def test_the_manual_names_every_field_of_the_report():
    fields = PAGE.read_text().partition("| JSON field |")[2]
    assert [name for name in report("--games", 1) if f"`{name}`" not in fields] == []
