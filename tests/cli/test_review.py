"""`arena review`, for a record and for a folder."""

import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import pytest

from arena import ArenaError, load_record
from arena.cli.review import running
from arena.cli.reviewer import review_bots
from arena.review.files import folder_review, read_review, review_path
from arena.review.reviewing import review_record
from tests.cli.helpers import invoke
from tests.review.helpers import record_of

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1"
ODD_NAME = "<b>Bo</b> [red]"


class InProcess:
    """Workers that need no process. They can be stopped after some pieces of work."""

    slots = 1

    def __init__(self):
        self.done, self.stop_after = 0, None

    async def run(self, work):
        if self.done == self.stop_after:
            raise ArenaError("The cluster was lost.")
        self.done += 1
        return await anyio.to_thread.run_sync(work)


@pytest.fixture
def workers(monkeypatch):
    @asynccontextmanager
    async def open_workers(*_):
        yield made

    made = InProcess()
    monkeypatch.setattr(running, "open_workers", open_workers)
    return made


@pytest.fixture(scope="module")
def record_bytes():
    return record_of(names=("Ada", ODD_NAME)).to_bytes()


@pytest.fixture
def record(tmp_path, record_bytes):
    (tmp_path / "my game.jsonl").write_bytes(record_bytes)
    return tmp_path / "my game.jsonl"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(RELEASE_1 / "tournament-results", tmp_path / "results"))


def as_json(*arguments):
    return json.loads(invoke("review", *arguments, "--json").stdout)


def test_it_says_why_a_player_lost_and_how_to_open_the_position(record, workers):
    output = invoke("review", record).stdout
    version = read_review(review_path(record))["decisions"][0]["version"]
    assert "Gave <b>Bo</b> [red] $1,000. Ending the turn wins" in output
    assert "Points lost: offering" in output
    assert f"arena replay '{record}' --at {version}\n" in output


def test_a_stopped_review_resumes_and_equals_one_made_by_other_processes(
    record, workers, monkeypatch
):
    workers.stop_after = 1  # seat
    with pytest.raises(ArenaError, match="cluster was lost"):
        invoke("review", record)
    assert len(read_review(review_path(record))["seats"]) == 1
    workers.stop_after = 4
    resumed = as_json(record)
    assert as_json(record) == resumed == read_review(review_path(record))
    review_path(record).unlink()
    monkeypatch.undo()
    assert as_json(record, "--jobs", 2) == resumed


@pytest.mark.parametrize(
    "change", [{"record": "another"}, {"coach": "champion, revision 0"}, {"players": 1}]
)
def test_a_review_of_another_game_or_coach_or_a_damaged_one_is_made_again(record, workers, change):
    review = as_json(record, "--seat", "p2")
    review_path(record).write_text(json.dumps(review | change))
    assert as_json(record, "--seat", "p2") == review


def test_a_seat_is_named_by_its_id_its_number_or_its_player(record, workers):
    for word in ("P2", "2", ODD_NAME.upper()):
        assert as_json(record, "--seat", word)["seats"] == ["p2"]
    with pytest.raises(ArenaError, match=r"no seat or player 'Adda'\. Did you mean Ada\?"):
        invoke("review", record, "--seat", "Adda")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (b'"amount":1000}', b'"amount":999}', "is damaged: step"),
        (b'{"result"', b'{"resu', "cut short"),
        (b'"rules_version":1', b'"rules_version":2', "other rules"),
    ],
)
def test_a_record_that_cannot_be_replayed_gets_one_line(record, old, new, says):
    record.write_bytes(record.read_bytes().replace(old, new))
    with pytest.raises(ArenaError, match=says) as refusal:
        invoke("review", record)
    assert str(refusal.value).startswith(str(record))
    assert not review_path(record).exists()


def test_a_record_without_its_moves_is_refused(record):
    header, *_, result = record.read_bytes().splitlines(keepends=True)
    record.write_bytes(header + result)
    with pytest.raises(ArenaError, match="stops before the game has ended"):
        invoke("review", record)


def test_a_seat_that_decided_nothing_gets_a_row_and_no_section(record, workers):
    review = as_json(record, "--seat", "p1")
    review["players"][0]["decisions"] = 0
    review_path(record).write_text(json.dumps(review))
    output = invoke("review", record, "--seat", "p1").stdout
    assert "Ada" in output
    assert "Habits" not in output


def test_a_record_of_release_1_is_reviewed(tmp_path, workers):
    record = shutil.copy(RELEASE_1 / "record.jsonl", tmp_path)
    assert as_json(record, "--seat", "Hana")["players"][0]["habits"]["bought"] == 3


def test_a_folders_review_goes_into_its_report(folder, workers):
    output = invoke("review", folder).stdout
    worst = folder_review(folder)["players"][-1]["worst"][0]
    assert worst["sentence"].startswith("Gave Lola $200.")
    assert f"arena replay {folder} --game {worst['game']} --at {worst['version']}" in output
    assert worst["sentence"] in (folder / "report.html").read_text()


def test_a_game_that_cannot_be_reviewed_does_not_stop_the_others(folder, workers):
    (folder / "records" / "s1-d001-r1.jsonl").write_text("{}")
    result = invoke("review", folder, "--json")
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (1, 1)
    assert "s1-d001-r1 is not reviewed" in result.stderr


def test_games_of_an_unfinished_tournament_stay_out_of_its_report(folder, workers):
    played = folder / "played.jsonl"
    played.write_text(played.read_text().splitlines(keepends=True)[0])
    before = (folder / "report.html").read_text()
    result = invoke("review", folder)
    assert "leaves out 1 game until play has ended" in result.stderr
    assert folder_review(folder) is None
    assert (folder / "report.html").read_text() == before


def test_games_that_kept_no_record_are_played_again(tmp_path, workers):
    folder = tmp_path / "bots"
    settings = "--deals", 1, "--set", "round_limit=2", "--out", folder, "--jobs", 1
    invoke("tournament", "--entrants", "hoarder,landlord", *settings)
    assert not list(folder.glob("records/*.jsonl*"))
    summary = as_json(folder, "--seat", "hoarder", "--games", 1)
    assert [(each["player"], each["games"]) for each in summary["players"]] == [("hoarder", 1)]


def test_a_cluster_gives_the_same_review(record, tmp_path):
    from distributed import LocalCluster

    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    alone = {"n_workers": 1, "threads_per_worker": 1, "local_directory": tmp_path}
    with LocalCluster(processes=False, **on_loopback, **alone) as cluster:
        review = as_json(record, "--seat", "p2", "--cluster", cluster.scheduler_address)
    assert review == review_record(load_record(record), review_bots(), ["p2"])
