"""Release 2's commands, run again on its folders: finished ones stay, and stopped ones go on.

Nothing here depends on how a reference bot plays, so a new revision changes no test.
"""

import csv
import json
from pathlib import Path

import pytest

from bots.reference import REFERENCE
from tests.promises.stored.copies import MADE, NO_ADDRESS, lines_of, read, saved
from tests.tournament.helpers import arena

pytestmark = pytest.mark.usefixtures("in_a_copy")

COMMANDS = saved("commands.json.gz")
STOPPED = [name for name in COMMANDS if name.endswith("-stopped")]
FINISHED = [name for name in COMMANDS if (MADE / name).is_dir() and name not in STOPPED]
# What was counted or decided. An estimate, such as an interval, may be corrected.
FACTS = {"name", "status", "games", "wins", "raw_win_share", "verdict", "reached", "positions"}
FACTS |= {"loss", "faults", "tokens", "cost_usd", "games_by_revision", "retired", "game_list"}
# The keys of these are data, and depend on how the games went.
TALLIES = {"games_by_revision", "faults_by_kind", "by_kind", "loss_by_kind", "endings", "payload"}


@pytest.fixture
def run_again(model, monkeypatch):
    def run(name):
        stored = COMMANDS[name]
        if name.startswith("exam"):  # its folder goes on only with the revisions that drew its set
            for bot, revision in saved("revisions.json.gz").items():
                monkeypatch.setattr(REFERENCE[bot], "revision", revision)
        command = stored["command"].replace(NO_ADDRESS, model.url)
        output = arena(*command.split(), code=stored["exit"]).json
        assert list(missing_fields(stored["output"], output)) == []
        return stored["output"], output

    return run


def missing_fields(old, new, path=""):
    """The fields of `old` that `new` lacks. Of a list's items, some one must have each."""
    if isinstance(old, list) and isinstance(new, list) and new:
        for item in old:
            lacking = [set(missing_fields(item, other, f"{path}[]")) for other in new]
            yield from set.intersection(*lacking)
    elif isinstance(old, dict) and isinstance(new, dict):
        for name in old:
            if name not in new:
                yield f"{path}/{name}"
            elif name not in TALLIES:
                yield from missing_fields(old[name], new[name], f"{path}/{name}")
    elif isinstance(old, dict | list) and new and type(new) is not type(old):
        yield f"{path} is no {type(old).__name__}"


def facts_of(value, path=""):
    """Yield (path, value) for each of FACTS. A new coach may see the worst losses otherwise."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key != "worst_losses":
                yield from facts_of(inner, f"{path}/{key}")
    elif FACTS & set(path.split("/")[-2:]) or path.startswith("/game_list"):
        yield path, value


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_folder_gives_the_same_results_and_plays_nothing(run_again, name):
    then, now = run_again(name)
    facts = dict(facts_of(then))
    assert len(facts) > 10 and facts.items() <= dict(facts_of(now)).items()
    assert read(f"made/{name}/played.jsonl") == read(MADE / name / "played.jsonl")


@pytest.mark.parametrize("name", STOPPED)
def test_a_stopped_folder_keeps_its_games_and_plays_the_rest(run_again, name):
    then, now = run_again(name)
    assert now["status"] == "ended"
    assert all(now[key] == then[key] for key in ("games", "positions") if key in then)
    before, after = lines_of(MADE / name / "played.jsonl"), lines_of(f"made/{name}/played.jsonl")
    assert before and after[: len(before)] == before and len(after) > len(before)

    [half_played] = (MADE / name / "unfinished").iterdir()
    [record] = Path("made", name, "records").glob(f"{half_played.name}*")
    moves = [line["move"][:2] for line in lines_of(half_played) if "move" in line]
    steps = [[step["seat"], step["type"]] for step in lines_of(record)[1:-1]]
    assert steps[: len(moves)] == moves and (moves or name.startswith("exam"))


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in FINISHED + STOPPED])
def test_the_json_of_a_command_keeps_its_fields(run_again, name):
    run_again(name)


def test_export_and_publish_know_their_own_files_again():
    arena("export", "made/league", "--out", "made/tables")
    for file in (MADE / "tables").glob("*.csv"):
        then, now = (
            list(csv.DictReader(read(path).lstrip("\ufeff").splitlines()))
            for path in (file, f"made/tables/{file.name}")
        )
        kept = [name for name in then[0] if "luck" not in name and "probability" not in name]
        assert [[row[n] for n in kept] for row in now] == [[row[n] for n in kept] for row in then]
    arena("publish", "made/league", "--out", "made/site")
    assert Path("made/site/replay.html").exists()


def test_a_lost_field_is_found_and_an_added_one_is_not():
    old = json.loads('{"a": [{"b": 1}, {"c": {"d": 2}}], "e": {"f": 1}, "by_kind": {"x": 1}}')
    assert not list(missing_fields(old, {"a": [], "e": None, "by_kind": {}, "new": 1}))
    lost = missing_fields(old, {"a": [{"b": 5, "c": {}}], "e": [1]})
    assert list(lost) == ["/a[]/c/d", "/e is no dict", "/by_kind"]
