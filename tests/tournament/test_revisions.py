"""Results record the reference bots' revisions, and a folder resumes across them.

Release 1 began the two folders here, and Ctrl-C stopped each half way.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from arena.files.durable import JsonLinesFile
from arena.records.steps import Move
from arena.tournament.formats.ladder import LADDER, rung_matches
from arena.tournament.storage.unfinished_game import UnfinishedGame
from bots.reference import Banker, Hoarder, Landlord, RandomBot
from tests.tournament.helpers import arena, plan_of, played, write_file

STOPPED = Path(__file__).parents[1] / "fixtures" / "release-1-stopped"
LEAGUE = ["tournament", "league.toml", "--no-records", "--jobs", 1]
GAUNTLET = ["gauntlet", "landlord", "--set", "round_limit=6", "--max-deals", 12, "--jobs", 1]
HALF_PLAYED = "s1-d002-r3"
FIELDS = ("reference_bot", "revision", "games_by_revision")


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STOPPED, tmp_path / "stopped"))


def revisions(row):
    return tuple(row[field] for field in FIELDS)


def test_a_new_folder_records_each_bots_revision(tmp_path):
    file = write_file(tmp_path, ["Random", "my_bots.py:Donor", "my_bots.py:Resigns"], rounds=1)
    ran, now = arena("tournament", file, "--json"), Hoarder.revision
    assert revisions(ran.entrant("Random")) == ("random", 1, {"1": 3})
    assert revisions(ran.entrant("Donor")) == ("hoarder", now, {str(now): 3})
    assert revisions(ran.entrant("Resigns")) == (None, None, {})
    report = (tmp_path / "cup-results/report.html").read_text("utf-8")
    assert f"based on hoarder, revision {now}<" in report and "changed part way" not in report


def test_a_league_from_release_1_resumes_and_says_that_both_revisions_played(stopped):
    out, now = Path("league-results"), Hoarder.revision
    before = played(out)
    said = arena(*LEAGUE).out
    assert played(out)[:6] == before and len(played(out)) == 12
    both = f"Both revisions of hoarder played, revision 1 in 6 games and revision {now} in 6 games."
    assert f"Lola: {both}" in said
    assert f"Lola: {both}" in (out / "report.html").read_text("utf-8")
    assert "Careful: Both revisions of banker" in said and "random: Both" not in said

    results = (out / "results.json").read_text()
    assert {row["name"]: revisions(row) for row in json.loads(results)["entrants"]} == {
        "random": ("random", RandomBot.revision, {"1": 12}),
        "Lola": ("hoarder", now, {"1": 6, str(now): 6}),
        "landlord": ("landlord", Landlord.revision, {"1": 6, str(Landlord.revision): 6}),
        "Careful": ("banker", Banker.revision, {"1": 6, str(Banker.revision): 6}),
    }
    rows = list(csv.DictReader((out / "games.csv").read_text().splitlines()))
    then = (STOPPED / "league-results/games.csv").read_text().splitlines()[0].split(",")
    assert list(rows[0])[: len(then)] == then
    lolas = [
        row[f"p{n}_revision"] for row in rows for n in range(1, 5) if row[f"p{n}_name"] == "Lola"
    ]
    assert lolas == ["1"] * 6 + [str(now)] * 6

    arena(*LEAGUE)
    assert (out / "results.json").read_text() == results


def test_a_game_that_release_1_began_counts_for_both_revisions(stopped):
    watched = ["--watch", "--once", "--no-browser", "--port", 0, "--set", "pace=0.001"]
    lola = arena(*LEAGUE, *watched, "--json").entrant("Lola")
    assert lola["games_by_revision"] == {"1": 7, str(Hoarder.revision): 6}
    [game] = [
        game
        for game in played(Path("league-results"))
        if any(seat.get("earlier_revisions") for seat in game["finishes"])
    ]
    assert "s{stage}-d{deal:03}-r{rotation}".format(**game["match"]) == HALF_PLAYED
    earlier = {seat["name"]: seat["earlier_revisions"] for seat in game["finishes"]}
    assert earlier == {"random": [], "Lola": [1], "landlord": [1], "Careful": [1]}


def test_a_half_played_game_remembers_every_revision_that_moved(tmp_path):
    def reopened():
        return UnfinishedGame(JsonLinesFile(tmp_path / "game.jsonl"))

    assert reopened().revisions_of("Lola") == set()
    for number in (2, 2, 3):
        reopened().add_move(Move("p1", "roll_dice", None), {"Lola": number})
    assert (len(reopened().moves), reopened().revisions_of("Lola")) == (3, {2, 3})


def test_a_finished_folder_from_release_1_stays_at_revision_1(tmp_path):
    first = STOPPED.with_name("release-1")
    shutil.copy(first / "tournament.toml", tmp_path)
    shutil.copytree(first / "tournament-results", tmp_path / "tournament-results")
    lola = arena("tournament", tmp_path / "tournament.toml", "--json").entrant("Lola")
    assert revisions(lola) == ("hoarder", 1, {"1": 2})


def test_a_gauntlet_from_release_1_resumes_on_its_own_ladder(stopped):
    out, now = Path("gauntlet"), Hoarder.revision
    before, then = played(out), json.loads((out / "gauntlet.json").read_text())
    ran = arena(*GAUNTLET, "--out", out, "--no-review")
    results = json.loads((out / "gauntlet.json").read_text())
    assert played(out)[: len(before)] == before and results["status"] == "ended"
    assert results["ladder"] == ["random", "hoarder", "landlord", "banker", "planner"]
    assert "ends at planner. For the next rung, run --against champion" in ran.err
    first, second = results["rungs"][:2]
    assert first.items() >= then["rungs"][0].items()
    assert second["games_by_revision"] == {"1": 5, str(now): second["games"] - 5}
    assert "Against hoarder: Both revisions of hoarder played, revision 1 in 5 games" in ran.out
    assert "The player: Both revisions of landlord played" in ran.out
    assert {rival["revision"] for rival in results["protocol"]["rivals"]} == {1}


def test_an_estimate_climbs_the_folders_own_ladder(stopped):
    def most_games(*flags):
        return arena(*GAUNTLET, *flags, "--estimate", "--json").json["games_range"][1]

    assert most_games() == 1 + 6 * 48
    assert most_games("--out", "gauntlet") == 4 * 48 - 5


def test_the_stages_that_seeds_hang_on_stay():
    bots = (*LADDER, "lowballer", "staller")
    stages = [rung_matches(plan_of(["me"], deals=1), bot)[0].stage for bot in bots]
    assert stages == [1, 2, 3, 4, 5, 6, 6, 6]
