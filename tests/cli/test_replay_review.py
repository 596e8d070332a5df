"""`arena replay` shows the review beside a record, makes one, and opens signed in."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from arena import load_record
from arena.cli.reviewer import review_bots, review_game
from arena.review.files import read_review, review_path
from tests.cli.helpers import running
from tests.servers import Visitor, until
from tests.spectator.held_reviewer import made_up_review

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1" / "record.jsonl"


def test_a_stale_review_is_named_and_replaced_and_the_game_can_be_played_on(tmp_path, monkeypatch):
    file = Path(shutil.copy(RELEASE_1, tmp_path))
    record, opened = load_record(file), tmp_path / "opened"
    review_path(file).write_text(json.dumps(made_up_review(record) | {"record": "another"}))
    browser = f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])"
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" -c "{browser}" %s')

    with running("replay", file, "--port", 0, "--at", 5) as process:
        page = process.stdout.readline().split()[1]
        assert "damaged or of another game" in process.stdout.readline()
        room = urlsplit(page).path.split("/")[2]
        visitor = Visitor(page.partition("/rooms")[0])
        with closing(visitor.client):
            link = until(lambda: opened.exists() and opened.read_text())
            assert visitor.request("GET", link, follow_redirects=True).url == page
            assert visitor.post("/api/rooms", {"from": {"room": room, "version": 5}})["code"]

            path = f"/api/rooms/{room}/review"
            assert visitor.get(path)["status"] == "none"
            visitor.post(path)
            until(lambda: visitor.get(path)["status"] not in ("queued", "running"))
            assert visitor.get(path)["review"] == read_review(review_path(file), record.digest())
    assert not list(tmp_path.glob(".*"))


def test_a_server_keeps_the_seats_that_are_done_unless_other_bots_did_them(monkeypatch):
    record, asked = load_record(RELEASE_1), []
    earlier = made_up_review(record) | review_bots().labels()

    def review_record(record, bots, seats=None, on_progress=None):
        asked.append(seats)
        return earlier | {"seats": seats, "decisions": [], "players": []}

    monkeypatch.setattr("arena.review.reviewing.review_record", review_record)
    whole = review_game(record, earlier=earlier, on_progress=None)
    assert (whole["seats"], whole["decisions"]) == (["p1", "p2", "p3"], earlier["decisions"])
    for change in ({"coach": "champion, revision 0"}, {"record": "another"}):
        review_game(record, earlier=earlier | change, on_progress=None)
    assert asked == [["p2", "p3"], None, None]
