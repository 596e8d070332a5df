"""Answers that are sent as they are written."""

import socket

import httpx2
import pytest

from arena.rooms.persistence.database import DatabaseJournal
from arena.store.errors import StorageError
from spectator.http import long_answers
from tests.servers import until


@pytest.fixture(scope="module")
def path(server):
    """The address of an ended game of some hundred KB."""
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 70, "starting_cash": 9000})
    path = f"/api/rooms/{room['id']}"
    for _ in range(3):
        host.post(f"{path}/bots", {"bot": "hoarder"})
    host.post(f"{path}/start")
    server.call(server.call(server.rooms.get, room["id"]).ended)
    return path


def test_only_a_long_answer_comes_in_pieces(server, path):
    watcher = server.visitor()
    long, short = (watcher.request("GET", f"{path}/steps?limit={n}") for n in (2000, 5))
    assert (long.headers["transfer-encoding"], long.headers["content-encoding"]) == (
        "chunked",
        "gzip",
    )
    assert "content-length" in short.headers
    assert long.json()["steps"][:5] == short.json()["steps"]
    assert len(long.json()["steps"]) == long.json()["version"]


def test_a_failure_is_a_refusal_or_a_broken_connection_and_never_a_short_record(
    server, path, monkeypatch
):
    read = DatabaseJournal.steps

    async def failing(journal, after, count):
        if after >= fails_from:
            raise StorageError
        return await read(journal, after, count)

    monkeypatch.setattr(DatabaseJournal, "steps", failing)
    fails_from = 0
    assert server.visitor().request("GET", f"{path}/record").status_code == 503
    fails_from = 300
    with pytest.raises(httpx2.RemoteProtocolError):
        server.visitor().request("GET", f"{path}/record")


def test_readers_who_take_nothing_are_few_and_are_dropped(server, path, monkeypatch):
    server.server.listener._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    services, watcher = server.app.state.services, server.visitor()
    monkeypatch.setattr(long_answers, "MAX_LONG_ANSWERS", 1)
    idle = server.send_and_leave_open(f"{path}/record")
    until(lambda: services.open_long_answers == 1)
    assert watcher.request("GET", f"{path}/record").status_code == 503
    assert watcher.get(f"{path}/steps?limit=5")["steps"], "a short answer needs no place"
    idle.close()
    until(lambda: services.open_long_answers == 0)

    monkeypatch.setattr(long_answers, "SEND_SECONDS", 0.1)
    idle = server.send_and_leave_open(f"{path}/record")
    assert idle.recv(12) == b"HTTP/1.1 200"
    until(lambda: services.open_long_answers == 0, "the idle reader to be dropped")
