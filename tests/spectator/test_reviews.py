"""Asking a server for a game's review."""

from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest

from arena.review.files import game_review_path, read_review
from arena.rooms.persistence.reviews import FileReview
from arena.store import reviews
from spectator.runtime import review_queue
from tests.servers import LiveServer, has_ended, until
from tests.spectator.every_route import SLOW_TOURNAMENT
from tests.spectator.held_reviewer import HeldReviewer


@pytest.fixture(scope="module")
def reviewer(tmp_path_factory):
    return HeldReviewer(tmp_path_factory.mktemp("reviewer"))


@pytest.fixture(scope="module")
def server(tmp_path_factory, reviewer):
    with closing(LiveServer(tmp_path_factory.mktemp("server"), reviewer=reviewer)) as server:
        yield server


@pytest.fixture(scope="module")
def host(server):
    return server.host()


def game_of(host, end=True):
    """Return the path of the review of a new game between the host and a bot."""
    api = f"/api/rooms/{host.room()['id']}"
    host.post(f"{api}/bots", {"bot": "hoarder"})
    host.post(f"{api}/start")
    if end:
        host.post(f"{api}/end")
    return f"{api}/review"


def review_of(game):
    """Return the path of the review of a tournament's game."""
    return f"/api{urlsplit(game['replay_url']).path.removesuffix('/replay')}/review"


def reaches(visitor, path, **wanted):
    return until(lambda: wanted.items() <= (found := visitor.get(path)).items() and found, wanted)


def refusal(visitor, method, path):
    return visitor.request(method, path).json()["error"]


def test_reviews_are_made_one_at_a_time_at_low_priority_and_shown_to_all(server, host, reviewer):
    first, second, watcher = game_of(host), game_of(host), server.visitor()
    assert host.get(first) == {"status": "none", "why_not_ask": None}
    assert "a player or the host" in watcher.get(first)["why_not_ask"]
    for path in (first, second, first):
        host.post(path)
    reaches(watcher, first, status="running", progress=0.25)
    assert host.get(second) == {"status": "queued", "ahead": 1, "why_not_ask": None}
    assert psutil.Process(reviewer.pid).nice() == 19

    reviewer.release()
    done = reaches(watcher, first, status="done")
    assert done["review"]["decisions"][0]["player"] == host.username
    assert host.post(first)["review"] == done["review"]

    reaches(host, second, status="running", progress=0.25)
    reviewer.fail("Its rules are not installed.")
    reaches(host, second, status="failed", message="Its rules are not installed.")
    host.post(second)
    reviewer.release()
    reaches(host, second, status="done")

    host.delete(first.removesuffix("/review"))
    assert (
        server.call(server.app.state.services.store.run, reviews.get, first.split("/")[3]) is None
    )


def test_a_game_in_play_or_too_long_is_not_reviewed(host, monkeypatch):
    playing = game_of(host, end=False)
    assert refusal(host, "GET", playing) == refusal(host, "POST", playing) == "not_ended"
    monkeypatch.setattr(review_queue, "MAX_MOVES", 0)
    assert "arena review" in host.request("POST", game_of(host)).json()["message"]


def test_a_tournaments_game_is_reviewed_for_its_host_after_its_end(server, host, reviewer):
    plan = SLOW_TOURNAMENT | {"pace": 0.25, "options": {"round_limit": 1}, "deals": 50}
    api = f"/api/tournaments/{host.post('/api/tournaments', plan)['id']}"
    game = until(lambda: host.get(f"{api}/games")["games"])[0]
    early = review_of(game)
    assert refusal(host, "GET", early) == refusal(host, "POST", early) == "withheld"
    host.delete(api)

    id = host.post("/api/tournaments", plan | {"deals": 1})["id"]
    reaches(host, f"/api/tournaments/{id}", status="ended")
    game = host.get(f"/api/tournaments/{id}/games")["games"][0]
    path = review_of(game)
    assert refusal(server.visitor(), "POST", path) == "forbidden"
    host.post(path)
    reviewer.release()
    file = game_review_path(server.settings.arena_data / "tournaments" / id, game["id"])
    assert reaches(host, path, status="done")["review"] == read_review(file)


def test_deleting_a_room_ends_its_review(host, reviewer, monkeypatch):
    path = game_of(host)
    host.post(path)
    reaches(host, path, progress=0.25)
    monkeypatch.setattr(review_queue, "MAX_QUEUED", 1)
    assert refusal(host, "POST", game_of(host)) == "busy"
    process = psutil.Process(reviewer.pid)
    host.delete(path.removesuffix("/review"))
    until(lambda: has_ended(process))


def test_a_restart_keeps_a_review_and_owns_up_to_one_that_it_cut_short(tmp_path, reviewer):
    with closing(LiveServer(tmp_path, reviewer=reviewer, rate_limits=True)) as server:
        host = server.host()
        made, cut_short, *more = (game_of(host) for _ in range(6))
        host.post(made)
        reviewer.release()
        review = reaches(host, made, status="done")["review"]
        statuses = [host.request("POST", path).status_code for path in (cut_short, *more)]
        assert statuses == [200, 200, 200, 200, 429]
        reaches(host, cut_short, progress=0.25)
        process = psutil.Process(reviewer.pid)
    assert has_ended(process)

    with closing(LiveServer(tmp_path)) as server:
        assert server.visitor().get(made)["review"] == review
        assert "restarted" in server.visitor().get(cut_short)["message"]


def test_a_review_is_kept_in_a_folder_with_no_records_but_revives_no_deleted_one(server, tmp_path):
    for folder, is_kept in [(tmp_path, True), (tmp_path / "deleted", False)]:
        path = game_review_path(folder, "s1-d001-r1")
        server.call(FileReview(path).keep, {})
        assert path.exists() == folder.exists() == is_kept
