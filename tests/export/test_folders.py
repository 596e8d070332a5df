"""What the tables of a tournament's folder hold."""

import csv
import json
import shutil
from collections import Counter
from statistics import fmean

import pyarrow.parquet
import pytest

from arena.analysis.winning import win_probabilities
from arena.export import in_order, table_files
from arena.export.columns import TABLES
from arena.files.spreadsheets import spreadsheet_text
from arena.records.reading import read_record
from arena.tournament.running.workers import ProcessWorkers
from tests.export.helpers import export, table, visible
from tests.export.sample import BLUNDER_AT, BOT, FIXTURES, MODEL, REVIEWED
from tests.tournament.helpers import arena, played, write_file

ARROW_TYPES = {"text": "string", "integer": "int64", "number": "double"}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Reference bots' games, with luck measured and no record kept."""
    home = tmp_path_factory.mktemp("league")
    file = write_file(home, ["hoarder", "landlord"], rounds=2, deals=4, luck=True)
    arena("tournament", file, "--jobs", 1)
    return home / "cup-results"


def test_the_tables_agree_with_the_results_the_records_and_each_other(sample, out):
    said = export(sample.folder, out).out
    games, seats, moves, calls, decisions = (table(out, name) for name in TABLES)
    assert f"moves.csv: {len(moves)} rows" in said and "No " not in said
    results = json.loads((sample.folder / "results.json").read_text("utf-8"))
    for entrant in results["entrants"]:
        own = [seat for seat in seats if seat["entrant"] == spreadsheet_text(entrant["name"])]
        for column, key in [("win", "wins"), ("faults",) * 2, ("tokens",) * 2, ("cost_usd",) * 2]:
            assert sum(seat[column] for seat in own) == pytest.approx(entrant[key])
    labels = {spreadsheet_text(entrant["label"]) for entrant in results["entrants"]}
    assert {seat["label"] for seat in seats} == labels
    assert {seat["player"] for seat in seats} == {"openai:fake", "leaky.py:Leaky"}
    names = {(seat["game"], seat["seat"]): seat["entrant"] for seat in seats}
    assert all(names[r["game"], r["seat"]] == r["entrant"] for r in moves + calls + decisions)
    for column in ("tokens", "cached_input_tokens", "cost_usd"):
        billed = sum(call[column] or 0 for call in calls)
        assert 0 < billed == pytest.approx(sum(seat[column] for seat in seats))
    assert Counter(call["error"] for call in calls)["passing"] == 1
    [blunder] = decisions
    assert (blunder["game"], blunder["version"], blunder["loss_low"]) == (
        REVIEWED,
        BLUNDER_AT,
        0.08,
    )

    record = read_record(sample.folder / f"records/{games[0]['game']}.jsonl")
    own = [move for move in moves if move["game"] == games[0]["game"]]
    assert [move["action"] for move in own] == [step["type"] for step in record.steps]
    assert games[0]["moves"] == len(own)
    for move in own[3], own[-1]:
        before, after = (record.game_at(move["version"] + shift) for shift in (-1, 0))
        [player] = [each for each in after.public()["players"] if each["id"] == move["seat"]]
        assert (move["round"], move["net_worth"]) == (before.round, player["net_worth"])
        chances = [round(win_probabilities(at)[move["seat"]], 4) for at in (before, after)]
        assert [move["win_probability_before"], move["win_probability"]] == chances


def test_both_formats_hold_the_same_but_for_the_guard_on_formulas(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "ROWS_PER_BATCH", 5)
    monkeypatch.setattr(table_files, "BATCHES_PER_GROUP", 1)
    export(sample.folder, tmp_path / "csv")
    export(sample.folder, tmp_path / "parquet", "--format", "Parquet")
    for name, columns in TABLES.items():
        stored = pyarrow.parquet.read_table(tmp_path / f"parquet/{name}.parquet")
        assert [(field.name, str(field.type)) for field in stored.schema] == [
            (column.name, ARROW_TYPES[column.type]) for column in columns
        ]
        guarded = [
            {key: spreadsheet_text(v) if isinstance(v, str) else v for key, v in row.items()}
            for row in stored.to_pylist()
        ]
        assert guarded == table(tmp_path / "csv", name)
    seats = pyarrow.parquet.read_table(tmp_path / "parquet/seats.parquet")
    assert set(seats["entrant"].to_pylist()) == {MODEL, BOT}
    assert {seat["entrant"] for seat in table(tmp_path / "csv", "seats")} == {"'=1+1;'@Zoë", BOT}
    assert "'=cmd|x" in [move["note"] for move in table(tmp_path / "csv", "moves")]
    assert (tmp_path / "csv/seats.csv").read_bytes().startswith(b"\xef\xbb\xbfgame,")


def test_games_with_no_record_are_played_again_and_luck_is_the_reports(
    league, out, tmp_path, monkeypatch
):
    export(league, out)
    assert visible(out) == ["games.csv", "moves.csv", "seats.csv"]
    assert (out / "seats.csv").read_bytes().startswith(b"game,")
    seats = table(out, "seats")
    made = Counter((m["game"], m["seat"]) for m in table(out, "moves") if m["made_by"] == "player")
    with (league / "games.csv").open(newline="") as file:
        listed = {row["game"]: row for row in csv.DictReader(file)}
    finishes = [finish for game in played(league) for finish in game["finishes"]]
    for seat, finish in zip(seats, finishes, strict=True):
        assert made[seat["game"], seat["seat"]] == sum(finish["actions"].values())
        assert seat["luck"] == float(listed[seat["game"]][f"{seat['seat']}_luck"])
    assert [seat["luck"] for seat in seats] != [finish["luck"] for finish in finishes]
    first = json.loads((league / "results.json").read_text())["entrants"][0]
    share = fmean(seat["win"] - seat["luck"] for seat in seats if seat["entrant"] == first["name"])
    assert share == pytest.approx(first["win_share"], abs=1e-4)

    monkeypatch.setattr(in_order, "ProcessWorkers", ProcessWorkers)  # real ones, so all must pickle
    export(league, tmp_path / "again", "--jobs", 2)
    for name in visible(out):
        assert (tmp_path / "again" / name).read_bytes() == (out / name).read_bytes()


def test_games_that_cannot_be_played_again_keep_their_results_and_are_counted(
    league, out, tmp_path
):
    folder = shutil.copytree(league, tmp_path / "old")
    games = played(folder)
    for game in games[1:]:
        game["finishes"][0]["revision"] = 99
    (folder / "played.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    said = export(folder, out).out
    assert "No moves for 4 games. The first: Game s1-d001-r2 kept no record" in said
    assert "No moves for 3 games. " in said and "revision 99" in said
    assert [bool(game["moves"]) for game in table(out, "games")] == [True] + [False] * 7
    assert len(table(out, "seats")) == 16


def test_a_damaged_file_costs_only_its_own_rows(sample, out, tmp_path):
    folder = sample.copy(tmp_path)
    (folder / "records/s1-d001-r2.jsonl").write_text("{}")
    (folder / "transcripts/s1-d001-r1.jsonl.gz").write_text('{"kind":"reply"}\n')
    (folder / f"records/{REVIEWED}.review.json").write_text("[")
    said = export(folder, out).out
    assert all(f"No {what} for 1 game. " in said for what in ("moves", "calls", "decisions"))
    assert {row["game"] for row in table(out, "moves")} == {"s1-d001-r1"}
    assert {row["game"] for row in table(out, "calls")} == {"s1-d001-r2"}


def test_release_1s_folders_and_an_unfinished_runs_seeds(out):
    export(FIXTURES / "release-1/tournament-results", out)
    assert all(game["seed"] and game["moves"] for game in table(out, "games"))
    assert table(out, "seats")[0]["luck"] == 0.413608

    said = export(FIXTURES / "release-1-stopped/league-results", out).out
    assert "No seed and no notes for 6 games" in said and "No rows for 1 game" in said
    assert [(game["seed"], bool(game["moves"])) for game in table(out, "games")] == [
        (None, True)
    ] * 6


def test_a_folder_with_no_game_yet_gives_empty_tables(out, tmp_path):
    folder = shutil.copytree(FIXTURES / "release-1/tournament-results", tmp_path / "results")
    (folder / "played.jsonl").unlink()
    export(folder, out, "--format", "parquet")
    assert pyarrow.parquet.read_table(out / "moves.parquet").shape == (0, len(TABLES["moves"]))
