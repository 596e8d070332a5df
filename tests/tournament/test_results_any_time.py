"""The files of results are true, and lead to the games, while a tournament is being played."""

import json
import re

import pytest

from arena.files.durable import WriteError
from arena.tournament.results import exports, rewriting
from arena.tournament.storage.folder import TournamentFolder, folder_lock
from tests.bots.fake_provider import Answer
from tests.servers import until
from tests.tournament.helpers import BOTS, arena, played, write_file


def results_in(folder):
    file = folder / "results.json"
    return json.loads(file.read_text()) if file.exists() else {}


@pytest.fixture(scope="module")
def knockout(tmp_path_factory):
    home = tmp_path_factory.mktemp("knockout")
    for version in ("v1.py", "v2.py"):
        (home / version).write_text(BOTS)
    field = ["v2.py:Resigns", "v1.py:Resigns", "hoarder", "random"]
    file = write_file(home, field, rounds=1, format="knockout", table_size=2, luck=True)
    return arena("tournament", file), home / "cup-results"


def test_the_files_are_rewritten_as_games_finish(tmp_path, provider, monkeypatch):
    monkeypatch.setattr(rewriting, "LEAST_REST_SECONDS", 0)
    monkeypatch.setattr(rewriting, "REST_FACTOR", 0)
    out, seen = tmp_path / "cup-results", {}

    def look():
        games = len(played(out))
        if (out / "tournament.json").exists():
            until(lambda: results_in(out).get("games") == games, "the files to catch up")
            seen[games] = results_in(out)

    provider.script = [Answer(before=look) for _ in range(30)]
    file = write_file(tmp_path, [provider.spec(), "hoarder"], rounds=4, luck=False)
    arena("tournament", file, "--jobs", 1)
    assert [seen[0]["status"], seen[1]["status"]] == ["running"] * 2
    assert [row["rank"] for row in seen[0]["entrants"]] == [None, None]
    assert [(row["rank"], row["win_share"]) for row in seen[1]["entrants"]] == [(1, 1), (2, 0)]
    assert results_in(out)["status"] == "ended"


def test_the_files_are_written_when_a_run_breaks_off(tmp_path, monkeypatch):
    def add(folder, *game, usual=TournamentFolder.add):
        if folder.outcomes:
            raise WriteError("The disk is full.")
        usual(folder, *game)

    monkeypatch.setattr(TournamentFolder, "add", add)
    file = write_file(tmp_path, ["hoarder", "random"], rounds=1)
    assert "The disk is full." in arena("tournament", file, "--jobs", 1, code=1).err
    results = results_in(tmp_path / "cup-results")
    assert (results["status"], results["games"]) == ("stopped", 1)


def test_the_report_has_labels_games_won_and_every_game(knockout):
    ran, out = knockout
    report, results = (out / "report.html").read_text("utf-8"), results_in(out)
    assert {"Resigns", "Resigns 2"} < {row["name"] for row in results["entrants"]}
    for shown in (ran.out, report):
        assert "Resigns (v1.py)" in shown and "Resigns 2" not in shown
    assert len(re.findall(r"won [\d.]+ of 2 · ", report)) == 6 and "adjusted for luck, so" in report
    for game in played(out):
        match = game["match"]
        name = f"s{match['stage']}-d00{match['deal']}-r{match['rotation']}"
        [listed] = (each for each in results["game_list"] if each["id"] == name)
        assert [seat["rank"] for seat in listed["players"]] == sorted(
            seat["rank"] for seat in game["finishes"]
        )
        assert f"<td>{name}</td>" in report


def test_any_game_of_a_folder_can_be_replayed(tmp_path):
    arena("tournament", write_file(tmp_path, ["hoarder", "random"], rounds=1))
    out, game = tmp_path / "cup-results", ("--game", "s1-d001-r2")
    assert "follow from the seed" in arena("replay", out, *game, "--verify").out
    assert "Pick one, as in --game" in arena("replay", out, code=1).err
    assert "is a file. Leave it out" in arena("replay", out / "games.csv", *game, code=1).err
    assert "Give --at that many or fewer" in arena("replay", out, *game, "--at", 9999, code=1).err


def test_the_files_are_refreshed_unless_a_run_holds_the_folder(knockout):
    _, out = knockout
    report = (out / "report.html").read_bytes()
    (out / "report.html").unlink()
    with folder_lock(out):
        exports.refresh(out)
    assert not (out / "report.html").exists()
    exports.refresh(out)
    assert (out / "report.html").read_bytes() == report
