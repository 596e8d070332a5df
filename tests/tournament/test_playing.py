"""Tournaments among bots, from the command to its files."""

import csv
import json
import re
import shutil
from pathlib import Path
from statistics import fmean, stdev

import pytest

from arena.records.reading import read_record
from arena.records.verifying import verify
from tests.tournament.helpers import arena, played, write_file

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1"


def rows(folder):
    with (folder / "games.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_league_writes_its_files_and_prints_what_results_json_holds(tmp_path):
    file = write_file(tmp_path, ["random", "hoarder", "my_bots.py:Keen"], deals=2, table_size=2)
    results, out = arena("tournament", file, "--json").json, tmp_path / "cup-results"
    assert results == json.loads((out / "results.json").read_text())
    assert (results["status"], results["games"], len(rows(out))) == ("ended", 6, 6)
    assert sum(entrant["wins"] for entrant in results["entrants"]) == 6
    for entrant in results["entrants"]:
        low, high = entrant["win_share_interval"]
        assert low <= entrant["win_share"] <= high
        assert entrant["rating_interval"][0] < entrant["rating"] < entrant["rating_interval"][1]
        assert [entrant[key] for key in ("games", "faults", "tokens", "cost_usd")] == [4, 0, 0, 0]
    for row in rows(out):
        assert bool(row["record"]) == ("Keen" in (row["p1_name"], row["p2_name"]))
        if row["record"]:
            record = read_record(out / row["record"])
            assert (verify(record).outcome, record.header["seed"]) == ("verified", row["seed"])


def test_the_ladders_bots_are_ranked_in_its_order(tmp_path):
    # Seeded. With fewer deals banker and landlord still change places.
    ladder = ["random", "hoarder", "landlord", "banker"]
    arena("tournament", "--entrants", ",".join(ladder), "--deals", 8, "--out", tmp_path)
    ranked = json.loads((tmp_path / "results.json").read_text())["entrants"]
    assert [entrant["name"] for entrant in ranked] == ladder[::-1]


def test_a_knockout_plays_through_to_its_final(tmp_path):
    field = ["my_bots.py:Resigns"] * 4 + ["hoarder"]
    results = arena("tournament", write_file(tmp_path, field, format="knockout"), "--json").json
    assert [len(stage["tables"]) for stage in results["stages"]] == [2, 1]
    assert (results["games"], results["entrants"][0]["name"]) == (8, "hoarder")
    assert "Final" in (tmp_path / "cup-results" / "report.html").read_text()


def test_a_shared_first_place_splits_the_win(tmp_path):
    # With no money to win or lose, everyone ends on the same net worth.
    broke = {"starting_cash": 0, "salary": 0}
    file = write_file(tmp_path, ["hoarder", "hoarder"], rounds=1, options=broke, deals=6)
    arena("tournament", file)
    wins = [[f["win"] for f in game["finishes"]] for game in played(tmp_path / "cup-results")]
    assert [0.5, 0.5] in wins
    assert {sum(game) for game in wins} == {1}


def test_a_bot_that_raises_forfeits_and_is_reported(tmp_path):
    ran = arena("tournament", write_file(tmp_path, ["my_bots.py:Raises", "hoarder"]), "--json")
    assert ran.json["status"] == "ended"
    assert ran.entrant("Raises")["faults_by_kind"]["crashed"] > 4
    assert "KeyError: 'oops' (my_bots.py, line" in ran.entrant("Raises")["last_fault"]


def test_a_bot_that_hangs_forfeits_and_is_reported(tmp_path):
    file = write_file(tmp_path, ["my_bots.py:Hangs", "hoarder"], options={"decision_seconds": 0.2})
    ran = arena("tournament", file, "--json", "--jobs", 1)
    assert ran.json["status"] == "ended"
    assert ran.entrant("Hangs")["faults_by_kind"]["late"] > 4


def test_a_game_whose_own_rules_break_is_set_aside_and_scored_for_nobody(tmp_path, monkeypatch):
    def broken(*_):
        raise ZeroDivisionError("in rules.py")

    file = write_file(tmp_path, ["hoarder", "hoarder"])
    with monkeypatch.context() as patch:
        patch.setattr("arena.play.game.Game.apply", broken)
        ran = arena("tournament", file, "--json", code=1)
    assert (ran.json["status"], ran.json["games"]) == ("set_aside", 0)
    assert "broke off: ZeroDivisionError: in rules.py" in ran.err
    assert arena("tournament", file, "--json").json["games"] == 2


def test_gifts_are_flagged(tmp_path):
    file = write_file(tmp_path, ["my_bots.py:Donor", "hoarder"])
    [flag] = arena("tournament", file, "--json").json["lopsided_transfers"]
    assert (flag["from"], flag["to"], flag["count"], flag["value"]) == ("Donor", "hoarder", 2, 800)


def test_adjusted_and_raw_shares_agree_and_adjusted_ones_vary_less(tmp_path):
    file = write_file(tmp_path, ["hoarder", "hoarder"], deals=20, duplicates=False)
    assert arena("tournament", file, "--luck", "--json", "--jobs", 1).json["luck_adjusted"]
    firsts = [game["finishes"][0] for game in played(tmp_path / "cup-results")]
    luck = [finish["luck"] for finish in firsts]
    assert abs(fmean(luck)) < 3 * stdev(luck) / len(luck) ** 0.5
    assert stdev(f["win"] - f["luck"] for f in firsts) < stdev(f["win"] for f in firsts)


def test_names_stay_text_in_the_spreadsheet_and_the_report(tmp_path):
    names = ["=1+1", "Zoë;@SUM(A1)", "<img src=x>", "[red]"]
    entrants = [{"player": "hoarder", "name": name} for name in names]
    said = arena("tournament", write_file(tmp_path, entrants, rounds=1, name="<b>Cup")).out
    out = tmp_path / "cup-results"
    assert "[red]" in said
    assert {row["p1_name"] for row in rows(out)} == {"'=1+1", "Zoë;'@SUM(A1)", *names[2:]}
    report = (out / "report.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in report
    assert not re.search(r"<img|<b>|<script|https?:|url\(|@import", report)


def test_resuming_repeats_nothing_even_after_a_torn_write(tmp_path):
    file, out = write_file(tmp_path, ["random", "hoarder"], deals=2), tmp_path / "cup-results"
    whole = arena("tournament", file, "--json").json
    first, second, third, _ = (out / "played.jsonl").read_text().splitlines(keepends=True)
    (out / "played.jsonl").write_text(first + second + third[:50])
    again = arena("tournament", file, "--json")
    assert again.json == whole
    assert "Resuming: 2 of 4" in again.err
    assert len(played(out)) == 4


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("cup.toml", "deals = 1", "deals = 2", "deals was 1 and is now 2"),
        ("cup.toml", "limit = 1", "limit = 5", "options.round_limit was 1 and is now 5"),
        ("cup.toml", "hoarder", "random", "the entrant hoarder is gone; the entrant random is new"),
        ("my_bots.py", "oops", "oh", "my_bots.py has been edited"),
    ],
)
def test_a_changed_tournament_is_refused_with_the_difference(tmp_path, file, old, new, said):
    cup = write_file(tmp_path, ["my_bots.py:Keen", "hoarder"], rounds=1)
    arena("tournament", cup)
    before = {path: path.read_bytes() for path in (tmp_path / "cup-results").rglob("*.*")}
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    assert said in arena("tournament", cup, code=1).err
    assert {path: path.read_bytes() for path in before} == before


def test_a_league_can_be_extended_without_playing_a_game_again(tmp_path):
    file, out = write_file(tmp_path, ["hoarder"] * 5, rounds=1), tmp_path / "cup-results"
    arena("tournament", file)
    first = played(out)
    assert "use --extend" in arena("tournament", file, "--deals", 2, code=1).err
    results = arena("tournament", file, "--deals", 2, "--extend", "--json").json
    assert (played(out)[:5], len(played(out))) == (first, 10)
    assert {entrant["deals"] for entrant in results["entrants"]} == {2}
    assert arena("tournament", file, "--deals", 2, "--json").json == results


def test_a_folder_of_something_else_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    ran = arena("tournament", "--entrants", "random,hoarder", "--out", tmp_path, code=1)
    assert "report.html of something else" in ran.err
    assert (tmp_path / "report.html").read_text() == "mine"


def test_the_first_releases_file_and_folder_still_open(tmp_path):
    shutil.copy(RELEASE_1 / "tournament.toml", tmp_path)
    out = shutil.copytree(RELEASE_1 / "tournament-results", tmp_path / "tournament-results")
    then, games = json.loads((out / "results.json").read_text()), played(out)
    now = arena("tournament", tmp_path / "tournament.toml", "--json").json
    assert played(out) == games
    for key in ("name", "games", "wins", "win_share", "faults"):
        assert [e[key] for e in now["entrants"]] == [e[key] for e in then["entrants"]]
    assert all(read_record(out / game["record"]).steps for game in games)
