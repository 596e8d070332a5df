"""Going through a folder's games, their labels, and the record of any of them."""

import shutil
from pathlib import Path

import pytest

from arena.engine.errors import ArenaError
from arena.records.reading import read_record
from arena.tournament.plan import Entrant, Plan
from arena.tournament.storage.reading import FolderReader
from bots.reference import REFERENCE
from bots.tournament_records import record_of, why_no_record
from tests.tournament.helpers import arena, played, write_file

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """The same two games, with records and without."""
    home = tmp_path_factory.mktemp("league")
    file = write_file(home, ["landlord", "random"], rounds=3)
    arena("tournament", file, "--records", "--out", home / "kept")
    arena("tournament", file, "--out", home / "bare")
    return home


@pytest.mark.parametrize(
    ("folder", "kind", "withheld"),
    [
        ("release-1/tournament-results", "league", False),
        ("release-1-stopped/league-results", "league", True),
        ("release-1-stopped/gauntlet", "gauntlet", True),
    ],
)
def test_release_1s_folders_are_read_in_finishing_order(folder, kind, withheld):
    reader = FolderReader(FIXTURES / folder)
    games = list(reader.games())
    assert [game.seed for game in games] == [game["seed"] for game in played(reader.path)]
    assert (reader.kind, set(map(reader.is_withheld, games))) == (kind, {withheld})
    assert record_of(reader, games[-1]).header["seed"] == games[-1].seed


def test_a_game_played_again_from_its_seed_has_the_record_that_it_would_have_kept(league):
    reader = FolderReader(league / "bare")
    game = reader.game("s1-d001-r2")
    assert game.record is None
    again, kept = record_of(reader, game), read_record(league / "kept/records/s1-d001-r2.jsonl")
    assert (again.header, again.result) == (kept.header, kept.result)
    assert again.steps == [step | {"time": None} for step in kept.steps]


def test_a_game_that_cannot_be_played_again_says_why(league, monkeypatch, tmp_path):
    reader = FolderReader(league / "bare")
    game = reader.game("s1-d001-r1")
    with pytest.raises(ArenaError, match="comes to another result"):
        record_of(reader, game.model_copy(update={"seed": "another"}))
    reader.header.game_digest = "edited"
    assert "has been edited or moved" in why_no_record(reader, game)
    monkeypatch.setattr(REFERENCE["random"], "revision", 9)
    with pytest.raises(ArenaError, match="revision 1 of random played it, and this arena has rev"):
        record_of(reader, game)

    out = shutil.copytree(FIXTURES / "release-1-stopped/league-results", tmp_path / "out")
    shutil.rmtree(out / "records")
    reader = FolderReader(out)
    assert "has lost its record" in why_no_record(reader, next(reader.games()))


def test_a_wrong_id_or_folder_is_named(league):
    with pytest.raises(ArenaError, match=r"no finished game 's1-d002-r1'.*The latest is s1-d001"):
        FolderReader(league / "bare").game("s1-d002-r1")
    with pytest.raises(ArenaError, match=r"it has no tournament\.json"):
        FolderReader(league)


@pytest.mark.parametrize(
    ("files", "labels"),
    [
        (["bots/v2.py", "bots/v1.py"], ["C (v2.py)", "C (v1.py)"]),
        (["/home/me/new/a/bot.py", "old\\a\\bot.py"], ["C (new/bot.py)", "C (old/bot.py)"]),
        (["a.py", "a.py", "b.py"], ["C (a.py)", "C 2 (a.py)", "C (b.py)"]),
        (["a.py", "./a.py"], ["C", "C 2"]),
    ],
)
def test_a_label_names_the_file_where_only_that_tells_entrants_apart(files, labels):
    names = ["C", "C 2", "C 3"]
    entrants = [Entrant(name=n, player=f"{f}:C") for n, f in zip(names, files, strict=False)]
    plan = Plan(entrants=[*entrants, Entrant(name="Mine", player="z.py:C")])
    assert list(plan.labels.values()) == [*labels, "Mine"]
