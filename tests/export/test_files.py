"""What an export leaves in its folder, and what it refuses."""

import errno
import signal
import sys

import pytest

from arena.export import folder_games, table_files
from arena.files.output_folder import open_output
from tests.export.helpers import export, visible
from tests.export.sample import FIXTURES

OLD = FIXTURES / "release-1/tournament-results"


def test_an_export_replaces_every_table_of_an_earlier_one_and_nothing_else(sample, out):
    export(sample.folder, out)
    (out / "notes.csv").write_text("mine")
    export(OLD, out, "--format", "parquet")
    assert visible(out) == ["games.parquet", "moves.parquet", "notes.csv", "seats.parquet"]

    (out / "calls.csv").write_text("mine")
    assert "calls.csv was not written by this command" in export(OLD, out, code=1).err
    assert (out / "calls.csv").read_text() == "mine" and (out / "games.parquet").exists()


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_no_table_is_there_until_all_are_and_none_after_an_interruption(out, monkeypatch, format):
    export(OLD, out)
    rows, seen = folder_games._rows, []

    def interrupted(*arguments):
        seen.append(visible(out))  # as a kill would leave it
        signal.raise_signal(signal.SIGINT)
        return rows(*arguments)

    monkeypatch.setattr(folder_games, "_rows", interrupted)
    export(OLD, out, "--format", format, code=130)
    assert seen[0] == [] and visible(out) == [] and not list(out.glob("*.part"))


def test_a_full_disk_is_one_line_and_leaves_no_table(out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(table_files.shutil, "copyfileobj", full)
    [line] = export(OLD, out, code=1).err.splitlines()
    assert "games.csv (No space left on device)" in line
    assert visible(out) == [] and not list(out.glob("*.part"))


def test_mistakes_get_one_line_and_cost_no_earlier_table(out, tmp_path, monkeypatch):
    export(OLD, out)
    (tmp_path / "file").touch()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for source, to, flags, words in [
        (OLD, out, ["--format", "parquet"], 'pip install ".[data]"'),
        (OLD, out, ["--format", "cvs"], "Did you mean csv?"),
        (None, out, [], "FOLDER, or a server's --db"),
        (OLD, out, ["--db", "x.db"], "Name one thing"),
        (None, out, ["--db", tmp_path / "x.db"], "There is no database"),
        (None, out, ["--db", f"sqlite:///{tmp_path}/x.db"], "There is no database"),
        (tmp_path, out, [], "has no tournament.json"),
        (OLD, OLD, [], "a games.csv of its own"),
        (OLD, tmp_path / "file", [], "--out takes a folder"),
    ]:
        [line] = export(source, to, *flags, code=1).err.splitlines()
        assert words in line
    with open_output(out, "export"):
        assert "Another `arena export` is writing" in export(OLD, out, code=1).err
    assert len(visible(out)) == 3 and not (tmp_path / "x.db").exists()


def test_an_edited_list_of_files_cannot_reach_outside_the_folder(out, tmp_path):
    export(OLD, out)
    (tmp_path / "thesis.txt").write_text("mine")
    with (out / ".arena-export").open("a") as listed:
        listed.write('["../thesis.txt", ""]\n')
    assert "leads out of" in export(OLD, out, code=1).err
    assert (tmp_path / "thesis.txt").exists()
