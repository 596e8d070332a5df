"""`arena gauntlet`, from the command to its files."""

import json
import os
import re
import runpy
import shlex
import signal
from pathlib import Path
from unittest import mock

import anyio
import pytest

from arena.cli.review.running import ReviewRun
from arena.records.reading import read_record
from arena.records.verifying import verify
from bots.reference import REFERENCE
from tests.bots.fake_provider import THREE_CALLS
from tests.tournament.helpers import BOTS, arena

BUGGY = """
from arena import Action, Bot

class Buggy(Bot):
    calls = -1

    def decide(self, view):
        self.calls += 1
        return {}[self.calls] if self.calls < 2 else Action("dance")
"""


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bots.py").write_text(BOTS)


def gauntlet(player, *flags, rounds=3, code=0):
    flags = ("--set", f"round_limit={rounds}", "--no-review", *flags)
    return arena("gauntlet", player, *flags, code=code)


def test_a_hopeless_player_stops_at_the_first_rung_with_its_losses_to_replay():
    results = gauntlet("my_bots.py:Resigns", "--json", "--jobs", 1, rounds=1).json
    [rung] = results["rungs"]
    assert results["protocol"]["passed"]
    assert (rung["bot"], rung["verdict"], results["reached"]) == ("random", "failed", None)
    assert rung["games"] <= 40
    assert len(results["worst_losses"]) == 3
    for loss in results["worst_losses"]:
        record = read_record(Path(loss["record"]))
        assert verify(record).outcome == "verified"
        assert record.result["standings"][-1]["name"] == "Resigns"
    assert gauntlet("my_bots.py:Resigns", "--json", "--jobs", 3, rounds=1).json["rungs"] == [rung]


def test_a_rung_passed_leads_to_the_next(tmp_path, monkeypatch):
    monkeypatch.setitem(REFERENCE, "random", runpy.run_path("my_bots.py")["Resigns"])
    said = gauntlet("hoarder", "--max-deals", 3, "--out", "out", "--jobs", 1, rounds=2).out
    results = json.loads((tmp_path / "out" / "gauntlet.json").read_text())
    assert [rung["verdict"] for rung in results["rungs"]] == ["passed", "undecided"]
    assert "Rung reached: random" in said
    assert "arena replay out/worst-loss-1.jsonl" in said


def test_a_bot_that_raises_fails_the_protocol_check_with_its_line():
    said = gauntlet("my_bots.py:Raises", code=1).out
    assert "Protocol check: FAILED" in said
    assert "KeyError: 'oops' (my_bots.py, line" in said
    assert "Ladder" not in said


def test_each_kind_of_fault_shows_its_first_message():
    Path("buggy.py").write_text(BUGGY)
    said = gauntlet("buggy.py:Buggy", code=1).out
    assert re.search(r"Never raises \(2 faults\)\n      The first: .*KeyError: 0", said)
    assert re.search(r"well-formed actions .*\n      The first: .*dance", said)


def test_a_model_takes_its_settings_from_flags(provider):
    flags = [*provider.flags(), "--prompt", "Be bold.", "--timeout-seconds", 90, "--max-deals", 1]
    results = gauntlet("openai:fake", *flags, "--against", "hoarder", "--json", rounds=2).json
    assert "Be bold." in provider.requests[0].system
    assert results["protocol"]["passed"]
    assert [(rung["bot"], rung["games"]) for rung in results["rungs"]] == [("hoarder", 4)]
    assert results["tokens"] > 0


def test_a_budget_holds_across_runs_and_can_be_raised(provider):
    flags = [*provider.flags(), *THREE_CALLS, "--against", "hoarder", "--max-deals", 1]
    flags += ["--out", "out"]
    for _ in range(2):
        said = gauntlet("openai:fake", *flags, code=1).err
        assert len(provider.requests) == 3
        assert "cap of $0.70 is reached" in said and "--out out (--budget-usd" in said
    said = gauntlet("openai:fake", *flags, "--budget-usd", 100).out
    assert "of 4 games" in said and f"Cost: ${len(provider.requests) * 0.2:.2f}." in said


def test_a_mistyped_name_gets_the_nearest():
    assert "Did you mean landlord?" in gauntlet("landlrd", code=1).err
    assert "Did you mean banker?" in gauntlet("hoarder", "--against", "bankr", code=1).err


@pytest.fixture
def quick_bots(monkeypatch):
    """As reference bots, these need no process of their own. The first rung gives up at once."""
    bots = runpy.run_path("my_bots.py")
    for name, bot in {"random": "Resigns", "resigns": "Resigns", "raises": "Raises"}.items():
        bots[bot].revision = 1
        monkeypatch.setitem(REFERENCE, name, bots[bot])


def test_a_required_rung_ends_the_climb_and_the_folder_can_go_on(quick_bots):
    flags = ["--out", "out", "--json", "--no-luck", "--jobs", 1]
    first = gauntlet("hoarder", *flags, "--require", "Random", "--max-deals", 1, rounds=1, code=3)
    assert "the deals against random ran out" in first.err
    assert "raise --max-deals and pass --out out" in first.err and "Resuming" not in first.err
    flags += ["--max-deals", 3]
    results = gauntlet("hoarder", *flags, "--require", "random", rounds=1).json
    assert results["required"] == results["reached"] == "random" and len(results["rungs"]) == 1
    higher = gauntlet("hoarder", *flags, "--require", "banker", rounds=1, code=3)
    assert [rung["verdict"] for rung in higher.json["rungs"]] == ["passed", "undecided"]
    assert "Resuming: the folder has" in higher.err


def test_a_required_rung_is_not_passed_by_a_player_that_fails_the_protocol_check(quick_bots):
    assert "protocol check failed" in gauntlet("raises", "--require", "random", code=3).err


def test_a_mistyped_rung_is_refused_before_any_game():
    assert "Did you mean banker?" in gauntlet("hoarder", "--require", "bankr", code=1).err
    said = gauntlet("hoarder", "--against", "my_bots.py:Keen", "--require", "banker", code=1).err
    assert "use --require my_bots.py:Keen" in said and not Path("gauntlets").exists()


def test_the_rival_may_be_the_players_own_old_version():
    Path("private").mkdir()
    Path("private/my_bots.py").write_text(BOTS + "Keen = Resigns\n")
    old = "private/my_bots.py:Keen"
    flags = ["--against", old, "--require", old, "--no-luck", "--jobs", 1, "--json"]
    results = gauntlet("my_bots.py:Keen", *flags, "--out", "out", rounds=1).json
    [rung] = results["rungs"]
    assert (rung["bot"], rung["rival"]["player"], results["reached"]) == (old, old, old)
    arena("publish", "out", "--out", "site", "--jobs", 1)
    page = Path("site/index.html").read_text()
    assert "Highest rung passed: my_bots.py:Keen" in page and "private/" not in page


def test_a_broken_rival_hands_out_no_pass(quick_bots):
    ran = gauntlet("hoarder", "--against", "raises", "--max-deals", 1, "--jobs", 1, code=1)
    assert "raises    broken" in ran.out and "Rung reached: none" in ran.out
    assert "The rival's faults: " in ran.out and "too many faults" in ran.err


def test_the_worst_decisions_are_named_once_and_a_signal_keeps_the_verdict(quick_bots, monkeypatch):
    monkeypatch.setattr("arena.tournament.gauntlet.LOSSES_KEPT", 1)
    flags = ["--against", "hoarder", "--max-deals", 1, "--no-luck", "--review", "--out", "my out"]

    async def interrupted(*_):
        os.kill(os.getpid(), signal.SIGINT)
        await anyio.sleep_forever()

    with mock.patch.object(ReviewRun, "review_on", interrupted):
        cut = gauntlet("resigns", *flags, "--json", rounds=1).json
    assert cut["status"] == "ended" and cut["worst_losses"][0]["decisions"] is None
    [loss] = gauntlet("resigns", *flags, "--json", rounds=1).json["worst_losses"]
    [decision] = loss["decisions"]
    *command, record, flag, version = shlex.split(decision["replay"])
    assert (command, flag) == (["arena", "replay"], "--at")
    step = read_record(Path(record)).steps[int(version)]
    assert (step["seat"], step["type"]) == (loss["seat"], "resign")
    with mock.patch.object(ReviewRun, "review_on", side_effect=AssertionError):
        said = gauntlet("resigns", *flags, rounds=1).out
    assert f"{decision['sentence']}\n      {decision['replay']}\n" in said
