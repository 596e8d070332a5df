"""Entrants that bring their own code: who is blamed when it dies, and what identifies it."""

import json

import pytest

from tests.bots.isolated.helpers import bot_text, write
from tests.loader.boards import OURS, game_of
from tests.tournament.helpers import arena, played

SHORT = ["--deals", 1, "--set", "round_limit=2", "--jobs", 1]
FILES = {
    "a/mine.py": bot_text("import plan", "try: import extra\nexcept ImportError: pass"),
    "a/plan.py": "X = 1",
}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tournament(*flags, entrants="a/mine.py:Mine,hoarder", code=0):
    return arena("tournament", "--entrants", entrants, *SHORT, *flags, code=code)


def test_a_bot_that_dies_is_named_everywhere_even_if_it_errs_later(tmp_path):
    decide = "return os._exit(3) if view.version == 0 else Action('fly')"
    write(tmp_path, {"a/mine.py": bot_text(decide, "import os")})
    ran, cause = tournament("--out", "out"), "Mine ended its process with exit code 3."
    results = json.loads((tmp_path / "out/results.json").read_text())
    rows = {row["name"]: row for row in results["entrants"]}
    assert (results["status"], rows["hoarder"]["faults"]) == ("ended", 0)
    assert (rows["Mine"]["faults_by_kind"]["crashed"], rows["Mine"]["process_failure"]) == (
        1,
        cause,
    )
    assert ran.err.count(f"Mine has forfeited moves. {cause}") == 1
    assert cause in ran.out and cause in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_file_whose_import_dies_is_named_at_once_and_fails_a_gauntlet(tmp_path):
    write(tmp_path, {"mine.py": bot_text(top="import os; os._exit(4)")})
    ran = arena("gauntlet", "mine.py:Mine", "--set", "round_limit=2", "--json", code=1)
    cause = "Importing mine.py ended its process with exit code 4."
    assert ran.err.startswith(f"Mine forfeits every move. {cause}")
    assert (ran.json["status"], ran.json["process_failure"]) == ("ended", cause)


def test_a_changed_helper_stops_a_resume_and_a_neighbour_does_not(tmp_path):
    write(tmp_path, FILES)
    tournament("--out", "a/out")
    write(tmp_path, {"a/rival.py": "new"})
    tournament("--out", "a/out")
    write(tmp_path, {"a/plan.py": "X = 22", "a/extra.py": ""})
    said = tournament("--out", "a/out", code=1).err
    assert "a/plan.py has been edited; a/extra.py is new" in said


def as_half_played_by_release_1(out, **changes):
    header = json.loads((out / "tournament.json").read_text()) | changes
    del header["helpers"]
    (out / "tournament.json").write_text(json.dumps(header))
    (out / "played.jsonl").write_text(json.dumps(played(out)[0]) + "\n")


def test_resuming_warns_that_release_1_mixed_up_two_helpers(tmp_path):
    write(tmp_path, FILES | {"b/mine.py": FILES["a/mine.py"], "b/plan.py": "X = 2"})
    both = "a/mine.py:Mine,b/mine.py:Mine"
    assert "Warning" not in tournament("--out", "out", entrants=both).err
    as_half_played_by_release_1(tmp_path / "out")
    assert "files of one name: plan.py." in tournament("--out", "out", entrants=both).err


def test_a_board_that_release_1_misread_is_not_just_called_edited(tmp_path):
    flags = ["--out", "out", "--game", game_of(tmp_path / "game", OURS.replace("group", "Notes"))]
    tournament(*flags, entrants="random,hoarder")
    game_of(tmp_path / "game", OURS.replace("group", "Color"))
    assert "elease 1" not in tournament(*flags, entrants="random,hoarder", code=1).err
    as_half_played_by_release_1(tmp_path / "out")  # to which Color meant no more than Notes
    said = tournament(*flags, entrants="random,hoarder", code=1).err
    assert "or release 1 misread its board" in said


def test_a_folder_with_no_helpers_listed_resumes_and_then_knows_them(tmp_path):
    write(tmp_path, FILES)
    tournament()
    [out] = (tmp_path / "tournaments").iterdir()
    as_half_played_by_release_1(out)
    said = tournament().err
    assert "Resuming: 1 of 2" in said and "Warning" not in said
    write(tmp_path, {"a/plan.py": "X = 22"})
    tournament()
    assert len(list((tmp_path / "tournaments").iterdir())) == 2
