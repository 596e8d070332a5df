"""`arena exam` with bots and models: scores, comparisons, resuming, budgets and bad input."""

import json
import shlex
from pathlib import Path

import pytest

from arena import load_record
from arena.exam.grader import Contrast, ExamBots
from arena.exam.position_room import HOW_TO_ANSWER, REMINDER
from arena.exam.positions import STANDARD_SIZE
from arena.records.verifying import verify
from arena.review.kinds import KINDS
from arena.tournament.storage.folder import transcript_beside
from bots.exam_panel import Passive
from bots.reference import Banker, Hoarder
from tests.bots.fake_provider import USAGE, Answer, act
from tests.tournament.helpers import BOTS, arena, played

pytestmark = pytest.mark.usefixtures("quick")


def exam(*arguments, code=0):
    return arena("exam", "--out", "out", "--jobs", 1, *arguments, code=code)


def test_reference_bots_score_through_the_tools_what_the_set_says_of_them():
    results = exam("hoarder", "banker", "--positions", 6, "--json").json
    reference = {bot["bot"]: bot for bot in results["reference"]}
    banker, hoarder = results["players"]
    for player in (banker, hoarder):
        assert player["loss"] == reference[player["name"]]["loss"]
        assert player["loss_interval"][0] < player["loss"] < player["loss_interval"][1]
        assert sum(player["by_kind"].values()) == pytest.approx(player["loss"], abs=1e-3)
        assert set(player["by_kind"]) <= set(KINDS)
        assert player["calls"] >= player["positions"] == 6
    [pair] = results["comparisons"]
    assert (pair["ahead"], pair["behind"]) == ("banker", "hoarder")
    assert pair["gap"] == pytest.approx(hoarder["loss"] - banker["loss"], abs=1e-3)
    assert results == json.loads(Path("out/exam.json").read_text())

    worst = hoarder["worst"][0]
    assert worst["loss"] == max(answer["loss"] for answer in hoarder["worst"])
    assert shlex.split(worst["open"]) == ["arena", "replay", worst["record"], "--at", "0"]
    assert verify(load_record(worst["record"])).exit_code == 0
    assert "holds the answers of hoarder, banker" in exam("hoarder", code=1).err
    text = exam("hoarder", "banker", "--positions", 6).out
    assert all(part in text for part in (worst["sentence"], worst["open"], "(champion)"))


def test_a_folder_goes_on_to_more_positions_and_players_and_refuses_another_exam():
    first = exam("landlord", "--positions", 2, "--json").json
    before = played(Path("out"))
    assert exam("landlord", "--positions", 3, "--json").json["positions"] == 3
    assert played(Path("out"))[:-1] == before
    assert exam("landlord", "--positions", 2, "--json").json == first
    assert "holds the answers of landlord" in exam("hoarder", "landlord", code=1).err
    assert "holds an exam of other positions" in exam("landlord", "--seed", 2, code=1).err
    assert "leave out --out" in exam("landlord", "hoarder", "--estimate", code=1).err
    both = exam("landlord", "hoarder", "--positions", 2, "--json").json
    assert first["players"][0] in both["players"]
    assert [game["match"]["stage"] for game in played(Path("out"))] == [1, 1, 1, 2, 2]


def test_a_newcomer_whose_model_is_mistyped_does_not_stay_in_the_folder(provider):
    exam("hoarder", "--positions", 1)
    assert "fakr" in exam("hoarder", "openai:fakr", *provider.flags(), code=1).err
    assert exam("hoarder", "--positions", 1, "--json").json["status"] == "ended"


def test_resigning_loses_all_that_the_coach_had_and_crashing_gets_the_default(standard):
    Path("mine.py").write_text(BOTS)
    ran = exam("mine.py:Resigns", "mine.py:Raises", "--positions", 1, "--json", code=1)
    raises, resigns = ran.json["players"]
    assert (raises["only_defaults"], resigns["only_defaults"]) == (True, False)
    assert "Raises made no move of its own" in ran.err
    position = standard.positions[0]
    assert resigns["loss"] == position.values[position.answers["champion"]] > raises["loss"]
    assert raises["faults_by_kind"].keys() == {"crashed"}
    assert raises["loss_interval"] == [-1, 1]


def test_a_model_is_told_of_the_exam_and_nothing_secret_and_no_order_moves_for_it(
    provider, standard
):
    provider.script = [Answer([act("set_orders", {"auto_end_turn": True, "buy_keeping": 0})])]
    results = exam("openai:fake", *provider.flags(), "--positions", 2, "--json").json
    states = [request.state for request in provider.requests]
    assert results["calls"] == len(states)
    assert {(each["exam"]["position"], each["exam"]["of"]) for each in states} == {(1, 2), (2, 2)}
    notes = [state["exam"]["note"] for state in states]
    assert notes[:2] == [HOW_TO_ANSWER, REMINDER]
    assert notes[[state["exam"]["position"] for state in states].index(2)] == HOW_TO_ANSWER
    assert "Standing orders do nothing in an exam" in provider.requests[1].told[-1]
    assert all("Standing orders roll" not in request.system for request in provider.requests)
    assert "orders" not in Path("out/grades.jsonl").read_text()
    sent = " ".join(text for each in provider.requests for text in (each.system, *each.told))
    for position in standard.positions[:2]:
        assert not any(secret in sent for secret in (position.seed, *position.values, "champion"))
    path = Path("out/records/s1-d001-r1.jsonl.gz")
    record = load_record(path)
    assert {step["by"] for step in record.steps} == {"player", "host"}
    assert "roll_dice" not in {step["type"] for step in record.steps}
    assert transcript_beside(path, record.header).exists()


def test_a_budget_stops_it_with_the_first_positions_scored_and_can_be_raised(provider):
    model = ["openai:fake", *provider.flags(), "--price", "input=0,output=1000", "--json"]
    model += ["--max-output-tokens", 25, "--positions", 5]
    stopped = exam(*model, "--budget-usd", 0.1, code=1)
    assert "--budget-usd counts what is already spent" in stopped.err
    assert stopped.json["status"] == "set_aside"
    assert 0 < stopped.json["positions"] < 5
    assert stopped.json["cost_usd"] <= 0.1
    left = exam(*model, "--estimate").json
    assert (left["unit"], left["games"]) == ("position", 5 - stopped.json["positions"])
    assert left["calls"] >= left["games"]
    results = exam(*model, "--budget-usd", 10).json
    assert (results["status"], results["positions"]) == ("ended", 5)
    assert results["calls"] == len(provider.requests)
    assert results["cost_usd"] == pytest.approx(results["calls"] * USAGE["output"] / 1000)


def test_a_seed_draws_a_fresh_set_for_any_game_and_the_folder_keeps_it(monkeypatch):
    cheap = {"hoarder": Hoarder, "banker": Banker, "champion": Banker}
    bots = ExamBots(cheap, [Contrast(Banker, Passive, "", 1)])
    monkeypatch.setattr("arena.cli.exam_run.EXAM_BOTS", bots)
    monkeypatch.setattr("arena.exam.drawing.TRIALS", [(2, 0.0)])
    flags = ["hoarder", "--game", "pocket", "--positions", 2, "--json"]
    results = exam(*flags, "--seed", 1).json
    assert (results["set"]["standard"], results["set"]["game"]) == (False, "pocket")
    assert results["loss"] == results["reference"][0]["loss"]
    other = arena("exam", *flags, "--seed", 2, "--out", "other")
    assert Path("other/positions.jsonl").read_text() != Path("out/positions.jsonl").read_text()
    assert other.json["set"]["seed"] == "2"
    monkeypatch.setattr("arena.exam.drawing.draw_position", None)
    again = exam(*flags)
    assert again.json == results
    assert "the set that --seed 1 draws" in again.err


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["bankr"], "Did you mean banker?"),
        (["banker", "--positions", STANDARD_SIZE + 1], "For more, draw a fresh set with --seed."),
        (["banker", "--game", "chess"], "chess"),
        (["banker", "--set", "strict_order=false"], "Leave out strict_order."),
        (["banker", "--budget-usd", 1], "--budget-usd is only for"),
    ],
)
def test_bad_input_gets_one_line_and_begins_no_folder(arguments, told):
    ran = exam(*arguments, code=1)
    assert told in ran.err
    assert len(ran.err.splitlines()) == 1
    assert not Path("out").exists()
