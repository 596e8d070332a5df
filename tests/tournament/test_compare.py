"""`arena compare`, from the command to its exit status and its folder."""

import json
import os
import signal
from pathlib import Path

import anyio
import pytest

from arena import Action
from arena.tournament.formats.pairing import Pairing
from arena.tournament.formats.series import too_many_faults
from arena.tournament.running.remote_entrants import RemoteEntrants
from bots.reference import REFERENCE, Hoarder
from tests.bots.fake_provider import THREE_CALLS
from tests.tournament.helpers import ThreadWorkers, arena, outcome_of, plan_of, played

MINE = """
from arena import Action
from bots.reference import Hoarder
from knobs import RESIGNS

class Mine(Hoarder):
    def decide(self, view):
        print("a bot may print")
        return Action("resign") if RESIGNS else super().decide(view)
"""


class Resigns(Hoarder):
    def decide(self, view):
        return Action("resign")


class Raises(Hoarder):
    def decide(self, view):
        raise KeyError("oops")


class Twin(Hoarder):
    pass


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """As reference bots, these need no process of their own."""
    monkeypatch.chdir(tmp_path)
    for bot in (Resigns, Raises, Twin):
        monkeypatch.setitem(REFERENCE, bot.__name__.lower(), bot)


def compare(new, old, *flags, rounds=1, code=0):
    usual = ["--set", f"round_limit={rounds}", "--jobs", 1, "--no-luck"]
    return arena("compare", new, old, *usual, *flags, code=code)


@pytest.mark.parametrize(
    ("new", "old", "flags", "verdict", "code", "gap"),
    [
        ("hoarder", "resigns", [], "better", 0, 1),
        ("resigns", "hoarder", [], "not_better", 3, -1),
        ("hoarder", "resigns", ["--no-worse"], "no_worse", 0, 1),
        ("resigns", "hoarder", ["--no-worse"], "worse", 3, -1),
        ("hoarder", "resigns", ["--max-deals", 2], "undecided", 4, 1),
        ("hoarder", "hoarder", ["--margin", 50], "not_better", 3, 0),
    ],
)
def test_each_verdict_has_its_exit_status(new, old, flags, verdict, code, gap):
    results = compare(new, old, *flags, "--json", "--out", "out", code=code).json
    assert (results["verdict"], results["gap"], results["status"]) == (verdict, gap, "ended")
    assert results["games"] == 2 * results["deals"] == len(played(Path("out"))) <= 30
    assert bool(results["deals_alike"]) == (new == old)
    low, high = results["gap_interval"]
    assert -1 <= low <= gap <= high <= 1
    assert (low >= 0) == (verdict == "better") or "--no-worse" in flags
    assert results == json.loads(Path("out/comparison.json").read_text())


def test_two_versions_of_one_file_keep_their_own_helpers_and_an_edit_ends_the_folder():
    for folder, resigns in ((Path(), False), (Path("old one"), True)):
        folder.mkdir(exist_ok=True)
        (folder / "mine.py").write_text(MINE)
        (folder / "knobs.py").write_text(f"RESIGNS = {resigns}")
    command = ["mine.py:Mine", "old one/mine.py:Mine", "--out", "out"]
    said = compare(*command).out.splitlines()
    assert said[1].split()[:5] == ["NEW", "mine.py:Mine", "win", "share", "100.0%;"]
    assert said[2].startswith("  OLD  old one/mine.py:Mine  win share   0.0%")
    assert said[-1] == "Verdict: better. NEW is better than OLD."
    Path("knobs.py").write_text("RESIGNS = 1")
    refused = compare(*command, code=1)
    assert "another comparison: knobs.py has been edited" in refused.err and not refused.out


@pytest.mark.parametrize(
    ("files", "on_path", "unused"),
    [
        (["kit/mine.py", "kit/knobs.py", "kit/__init__.py"], "new", "old/kit"),
        (["kit/mine.py", "kit/knobs.py", "kit/__init__.py"], "installed", "new/kit"),
        (["players/mine.py", "kit/knobs.py"], "new", "old/kit/knobs.py"),
    ],
)
def test_a_version_that_would_run_the_others_code_is_refused(monkeypatch, files, on_path, unused):
    for version in ("new", "old", "installed"):
        texts = [MINE.replace("knobs", "kit.knobs"), f"RESIGNS = {version != 'old'}", ""]
        for file, text in zip(files, texts, strict=False):
            Path(version, file).parent.mkdir(parents=True, exist_ok=True)
            Path(version, file).write_text(text)
    monkeypatch.syspath_prepend(Path(on_path).resolve())
    players = [f"{version}/{files[0]}:Mine" for version in ("new", "old")]
    said = compare(*players, "--no-worse", code=1).err
    assert f"imports another copy of {Path(unused).resolve()}," in said
    if on_path == "installed":  # one case is enough for the gauntlet, and for the advice
        assert arena("gauntlet", players[0], "--against", players[1], code=1).err == said
        for version in ("new", "old"):
            Path(version, "entry.py").write_text("from kit.mine import Mine")
        compare("new/entry.py:Mine", "old/entry.py:Mine", "--no-worse", "--margin", 50, code=3)


@pytest.mark.parametrize("against", [[], ["--against", "hoarder"]])
def test_a_refactoring_has_a_gap_of_exactly_zero_luck_and_all(against):
    flags = ["--no-worse", "--margin", 40, "--luck", "--json", "--out", "out", *against]
    results = compare("twin", "hoarder", *flags, rounds=2).json
    assert (results["verdict"], results["gap"], results["raw_gap"]) == ("no_worse", 0, 0)
    assert results["deals_alike"] == results["deals"]
    assert results["games"] <= 24 and -0.4 <= results["gap_interval"][0] < 0
    assert all(f["luck_terms"]["limited"] for game in played(Path("out")) for f in game["finishes"])


def test_against_a_rival_both_get_the_same_seats_and_dice_and_their_luck_is_taken_off():
    flags = ["--against", "hoarder", "--max-deals", 1, "--luck", "--json", "--out", "out"]
    results = compare("random", "hoarder", *flags, rounds=2, code=4).json
    games = {"NEW": [], "OLD": []}
    for game in played(Path("out")):
        [own] = [finish for finish in game["finishes"] if finish["name"] in games]
        games[own["name"]].append((game["seed"], own["seat"], own))
    seeds, seats, _ = zip(*games["NEW"], strict=True)
    assert [each[:2] for each in games["OLD"]] == list(zip(seeds, seats, strict=True))
    assert len(set(seeds)) == len(set(seats)) == 4 and results["games"] == 8
    new, old = (
        sum(own["win"] - own["luck_terms"]["limited"] for *_, own in each) / 4
        for each in games.values()
    )
    assert results["gap"] == pytest.approx(new - old, abs=1e-4) != results["raw_gap"]


def test_the_results_are_the_same_with_more_jobs_or_after_a_stop_or_too_few_deals(monkeypatch):
    command = ["hoarder", "random", "--margin", 30, "--json"]
    whole = compare(*command).json
    assert whole["deals"] > 3
    assert compare(*command, "--jobs", 3).json == whole
    command += ["--out", "out"]
    assert "raise --max-deals" in compare(*command, "--max-deals", 1, code=4).err

    async def run(workers, work, usual=ThreadWorkers.run):
        if len(played(Path("out"))) == 5:
            os.kill(os.getpid(), signal.SIGTERM)
            await anyio.sleep_forever()
        return await usual(workers, work)

    with monkeypatch.context() as patch:
        patch.setattr(ThreadWorkers, "run", run)
        stopped = compare(*command, code=130).json
    assert (stopped["status"], stopped["verdict"], stopped["games"]) == ("stopped", "unfinished", 4)
    assert compare(*command).json == whole
    again = compare(*command)
    assert again.json == whole and "Nothing to play" in again.err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--margin", 3], "margin_points was 5.0 and is now 3.0"),
        (["--no-worse"], "no_worse was false and is now true"),
        (["--against", "random"], "Rival 1 is new"),
        (["--luck"], "luck was false and is now true"),
    ],
)
def test_a_folder_answers_only_the_question_that_it_began_with(change, cause):
    command = ["hoarder", "resigns", "--max-deals", 1, "--out", "out"]
    compare(*command, code=4)
    assert cause in compare(*command, *change, code=1).err


@pytest.mark.parametrize(
    ("players", "side", "name"),
    [
        (["hoarder", "raises"], "old", "OLD"),
        (["raises", "resigns"], "new", "NEW"),
        (["hoarder", "twin", "--against", "raises"], "against", "The rival"),
    ],
)
def test_nothing_passes_on_a_side_that_is_broken(players, side, name):
    ran = compare(*players, "--no-worse", "--margin", 90, "--out", "out", code=1)
    results = json.loads(Path("out/comparison.json").read_text())
    assert results["verdict"] == "broken" and results[side]["faults_by_kind"]["crashed"]
    assert f"{name}'s faults: " in ran.out and "KeyError: 'oops'" in ran.out
    assert f"{name} has too many faults" in ran.err


def test_an_old_that_breaks_down_late_hands_out_no_pass():
    plan = plan_of(["NEW", "OLD"], deals=100, comparison={"margin_points": 5, "no_worse": False})
    pairing, outcomes = Pairing(plan), {}
    for match in pairing.matches:
        is_down = match.deal > 60
        game = outcomes[match.id] = outcome_of(match, ["NEW", "OLD"] if is_down else match.players)
        game.of("OLD").actions = {"end_turn": 10 if is_down else 100}
        game.of("OLD").tally.faults = {"crashed": 10 * is_down}
    pairing.catch_up(outcomes)
    assert pairing.verdict == "passed" and not too_many_faults(pairing.finishes(["OLD"]))
    assert pairing.intolerable_faults(["OLD"]) == "in its last 4 games, faults: 40, moves: 40"
    assert not pairing.intolerable_faults(["NEW"])


def test_a_remote_agent_that_goes_away_loses_one_game_and_no_more(monkeypatch):
    monkeypatch.setattr(RemoteEntrants, "is_expected", lambda *_: False)  # as after its first call
    flags = ["--set", "decision_seconds=0.01", "--port", 0, "--json", "--out", "out"]
    ran = compare("hoarder", "remote", *flags, rounds=3, code=1)
    assert (ran.json["status"], ran.json["verdict"]) == ("set_aside", "unfinished")
    assert "OLD stopped answering" in ran.err and len(played(Path("out"))) == 1


def test_a_broken_new_can_still_fail():
    results = compare("raises", "hoarder", "--margin", 90, "--json", code=3).json
    assert results["verdict"] == "not_better" and results["new"]["faults"]


@pytest.mark.parametrize("margin", ["0", "-5", "100", "nan", "inf"])
def test_a_margin_that_means_nothing_is_refused(margin):
    assert "as in --margin 5" in compare("hoarder", "random", f"--margin={margin}", code=1).err
    assert not Path("comparisons").exists()


@pytest.mark.parametrize("players", [("", "hoarder"), ("random", "hoarder", "--against", " ")])
def test_an_empty_player_is_refused(players):
    assert "A PLAYER is empty" in arena("compare", *players, code=1).err


def test_a_margin_that_looks_like_a_fraction_is_questioned():
    assert "For 5%, use --margin 5." in compare("hoarder", "resigns", "--margin", 0.05).err


def test_a_model_stops_at_its_budget_and_the_bot_does_not_run_ahead(provider):
    command = ["openai:fake", "hoarder", "--against", "twin", *provider.flags(), *THREE_CALLS]
    command += ["--out", "out", "--json", "--set", "round_limit=2"]
    capped = compare(*command, code=1)
    assert (capped.json["status"], capped.json["verdict"]) == ("set_aside", "unfinished")
    assert len(provider.requests) == 3 and "--out out (--budget-usd" in capped.err
    assert len(played(Path("out"))) <= 8
    results = compare(*command, "--budget-usd", 100, "--max-deals", 1, code=4).json
    assert results["cost_usd"] == results["new"]["cost_usd"]
    assert results["cost_usd"] == pytest.approx(0.2 * len(provider.requests))
    assert list(Path("out/transcripts").iterdir())


def test_an_estimate_counts_what_is_left_and_writes_nothing():
    command = ["hoarder", "resigns", "--json", "--out", "out"]
    found = compare(*command, "--estimate").json
    assert 500 < found["games"] < found["games_range"][1] == 4000 and not Path("out").exists()
    compare(*command, "--max-deals", 2, code=4)
    assert compare(*command, "--estimate").json["games_range"][1] == 3996
    assert compare(*command).json["games"] == found["games_range"][0]
    assert compare(*command, "--estimate").json["games_range"] == [0, 0]


def test_other_commands_read_its_folder_or_say_what_it_is():
    compare("hoarder", "random", "--against", "random", "--max-deals", 1, "--out", "out", code=4)
    arena("replay", "out", "--game", "s2-d001-r1", "--verify")
    review = arena("review", "out", "--seat", "OLD", "--games", 1, "--json").json
    assert [player["player"] for player in review["players"]] == ["OLD"]
    assert not Path("out/report.html").exists()
    arena("export", "out", "--out", "tables")
    assert Path("tables/games.csv").read_text().count("\n") == 1 + 8
    assert "holds a comparison" in arena("publish", "out", "--out", "site", code=1).err
    league = ["tournament", "--entrants", "hoarder,random", "--deals", 1, "--set", "round_limit=1"]
    for command in (league, ["gauntlet", "hoarder"]):
        said = arena(*command, "--out", "out", code=1).err
        assert "holds a comparison, which only `arena compare` resumes" in said
    arena(*league, "--out", "league")
    assert "holds a tournament" in compare("hoarder", "random", "--out", "league", code=1).err
