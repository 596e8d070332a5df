"""What a server does when its disk is full, and how it keeps the disk from filling."""

import errno
import os
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import update

from arena.store.tables import Listing
from arena.tournament.hosting import manager, stored
from spectator.runtime.retention import DAY
from tests.servers import LiveServer, until
from tests.spectator.test_tournaments import QUICK, SLOW, begin, once_it_is, refusal, room_of
from tests.tournament.helpers import ThreadWorkers

ONE_DEAL = QUICK | {"deals": 1, "luck": False}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(manager, "ProcessWorkers", ThreadWorkers)
    monkeypatch.setattr(manager, "RETRY_SECONDS", 0.02)


@contextmanager
def full_disk(only=""):
    """Fail each write to a tournament's files, or to those with `only` in their path."""
    really_open = Path.open

    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def open_if_reading(path, mode="r", *more, **named):
        failing = "r" not in mode and "tournaments" in path.parts and only in str(path)
        return (no_space if failing else really_open)(path, mode, *more, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", open_if_reading)
        if not only:
            patch.setattr(stored, "TemporaryFile", no_space)
        yield


def end_games(host, path, until_it_is):
    def ended_one():
        shown = host.get(path)
        for game in shown["running"]:
            host.request("POST", f"{room_of(game['watch_url'])}/end")
        return shown["status"] == until_it_is and shown

    return until(ended_one, f"the tournament to be {until_it_is}")


def test_a_tournament_says_that_it_waits_and_then_goes_on(start_server):
    server = start_server()
    host, other = server.host(), server.host()
    path = begin(host, SLOW | ONE_DEAL)
    until(lambda: host.get(path)["running"])
    with full_disk():
        assert "disk, which may be full" in end_games(host, path, "set_aside")["reason"]
        assert host.get("/api/tournaments")["tournaments"][0]["status"] == "set_aside"
        for who, address, body in [
            (other, "/api/tournaments", QUICK),
            (host, "/api/tournaments", QUICK),
            (host, f"{path}/resume", None),
            (host, f"{path}/stop", None),
        ]:
            status, message = refusal(who, "POST", address, body)
            assert status == 503 and "disk" in message and "/" not in message
    ended = end_games(host, path, "ended")
    assert (ended["games"], ended["reason"]) == (2, "")


@pytest.mark.parametrize("file", ["unfinished", "records", "played.jsonl", "report.html"])
def test_it_goes_on_whichever_write_failed(start_server, caplog, file):
    host = start_server().host()
    with full_disk(only=file):
        path = begin(host, ONE_DEAL)
        until(lambda: "waits until it can write" in caplog.text)
    assert once_it_is("ended", host, path)["games"] == 2


def test_a_start_that_fails_halfway_leaves_nothing(start_server):
    server = start_server()
    with full_disk(only="hosting.json"):
        assert refusal(server.host(), "POST", "/api/tournaments", QUICK)[0] == 503
    assert not list((server.settings.arena_data / "tournaments").iterdir())


def test_a_server_starts_on_a_full_disk_and_deleting_works(tmp_path):
    with closing(LiveServer(tmp_path)) as server:
        hosts = [server.host(), server.host()]
        kept, deleted = (begin(host, SLOW | ONE_DEAL) for host in hosts)
    with full_disk():
        server = LiveServer(tmp_path)
        with closing(server):
            host = server.visitor()
            assert host.get(kept)["status"] == "set_aside"
            host.token = hosts[1].token
            host.delete(deleted)
            assert refusal(host, "GET", deleted)[0] == 404
    with closing(LiveServer(tmp_path)) as server:
        assert server.visitor().get(kept)["status"] == "running"


def test_a_tournament_that_cannot_be_resumed_or_read_says_so_without_a_path(tmp_path):
    with closing(LiveServer(tmp_path)) as server:
        token, path = (host := server.host()).token, begin(host, SLOW | ONE_DEAL)
    [header] = tmp_path.glob("tournaments/*/tournament.json")
    header.write_text(header.read_text().replace('"game_digest": "', '"game_digest": "0'))
    with closing(LiveServer(tmp_path)) as server:
        host = server.visitor()
        host.token = token
        assert host.get(path)["status"] == "set_aside"
        said = (409, "The tournament's files cannot be used. The log says why.")
        assert refusal(host, "POST", f"{path}/resume") == said
        assert host.post(f"{path}/stop")["status"] == "stopped"
    header.write_text("{}")
    with closing(LiveServer(tmp_path)) as server:
        assert refusal(server.visitor(), "GET", path) == said


def test_ended_games_are_kept_for_ever_or_as_long_as_the_operator_says(tmp_path):
    with closing(LiveServer(tmp_path)) as server:
        paths = {}
        for age in ("old", "in play", "new"):
            host, room, _ = server.agents()
            paths[f"{age} room"] = f"/api/rooms/{room['id']}"
            paths[f"{age} cup"] = begin(host, SLOW if age == "in play" else ONE_DEAL)
            if age != "in play":
                host.post(f"{paths[f'{age} room']}/end")
                once_it_is("ended", host, paths[f"{age} cup"])
            if age == "in play":  # all so far goes back ten days
                back = {name: getattr(Listing, name) - 10 * DAY for name in ("created", "ended")}
                change = update(Listing).values(back)
                server.call(
                    server.app.state.services.store.run, lambda db, c: db.execute(c), change
                )
                for file in tmp_path.glob("tournaments/*/hosting.json"):
                    os.utime(file, (time.time() - 10 * DAY,) * 2)

    def gone(server):
        statuses = {name: server.visitor().request("GET", paths[name]) for name in paths}
        return [name for name, answer in statuses.items() if answer.status_code == 404]

    with closing(LiveServer(tmp_path)) as server:
        assert gone(server) == []
    with closing(LiveServer(tmp_path, keep_ended_days=7)) as server:
        until(lambda: "old cup" in gone(server))
        assert gone(server) == ["old room", "old cup"]
