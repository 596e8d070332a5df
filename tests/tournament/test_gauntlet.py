"""`arena gauntlet`, from the command to its files."""

import json
import runpy
from pathlib import Path

import pytest

from arena.records.reading import read_record
from arena.records.verifying import verify
from bots.reference import REFERENCE
from tests.bots.fake_provider import THREE_CALLS
from tests.tournament.helpers import BOTS, arena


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
