"""A POST that is repeated with its Idempotency-Key makes nothing twice."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest


def keyed():
    return {"idempotency-key": str(uuid4())}


def test_a_repeat_gets_the_first_answer_even_while_that_is_being_made(server):
    host, key = server.host(), keyed()

    def create(_):
        return host.request("POST", "/api/rooms", {"name": "Friday"}, key)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(create, range(4)))
    assert len({answer.text for answer in answers}) == 1
    assert sum("idempotent-replayed" in answer.headers for answer in answers) == 3
    assert len(host.get("/api/me")["rooms"]) == 1


def test_a_guest_gets_the_same_seat_and_its_cookie(server):
    room, key = server.host().room(), keyed()
    body = {"code": room["code"], "name": "Kim"}
    first, again = (server.visitor().request("POST", "/api/rooms/join", body, key) for _ in "12")
    assert again.json() == first.json()
    assert first.json()["token"] in again.headers["set-cookie"]
    assert again.headers.get_list("x-content-type-options") == ["nosniff"]


def test_a_changed_repeat_is_refused_unless_the_first_failed(server):
    host, key = server.host(), keyed()
    assert host.request("POST", "/api/rooms", {"name": 1}, key).status_code == 400
    assert host.request("POST", "/api/rooms", {"name": "One"}, key).status_code == 200
    assert (
        host.request("POST", "/api/rooms", {"name": "Two"}, key).json()["error"] == "already_done"
    )
    assert [room["name"] for room in host.get("/api/me")["rooms"]] == ["One"]


def test_a_wait_for_approval_is_not_answered_from_memory(server):
    host, browser, key = server.host(), server.visitor(), keyed()
    room = host.room(just_watch=True)
    server.visitor().join(room, "Kim")
    asked = browser.post("/api/rejoin", {"code": room["code"], "seat": "p1"})

    def claim():
        body = {"code": room["code"], "ticket": asked["ticket"]}
        return browser.request("POST", "/api/rejoin/claim", body, key).json()["status"]

    assert claim() == "pending"
    host.post(f"/api/rooms/{room['id']}/rejoins/{asked['request']}", {"approve": True})
    assert [claim(), claim()] == ["approved", "approved"]


def test_nobody_else_is_given_the_answer(server):
    host, key = server.host(), keyed()
    path = f"/api/rooms/{host.room()['id']}/invites"
    assert "agent_key" in host.request("POST", path, {}, key).json()
    assert server.host().request("POST", path, {}, key).status_code == 403
    assert server.visitor().request("POST", path, {}, key).status_code == 401
    guessable = server.visitor().request("POST", "/api/rooms/join", {}, {"idempotency-key": "1"})
    assert "could be guessed" in guessable.json()["message"]


@pytest.mark.parametrize("limit", ["KEPT_SECONDS", "KEPT_BYTES"])
def test_a_repeat_is_refused_once_its_answer_is_forgotten(server, monkeypatch, limit):
    monkeypatch.setattr(f"spectator.http.idempotency.{limit}", 0)
    host, key = server.host(), keyed()
    first, again = (host.request("POST", "/api/rooms", {"name": "A"}, key).json() for _ in "12")
    assert again["error"] == "already_done"
    assert [room["id"] for room in host.get("/api/me")["rooms"]] == [first["id"]]


def test_another_server_refuses_a_repeat_while_it_is_among_the_latest(
    start_server, monkeypatch, tmp_path
):
    monkeypatch.setattr("arena.store.done_requests.KEPT_REQUESTS", 2)
    one, other = (start_server(database_url=str(tmp_path / "shared.db")) for _ in "12")
    host, elsewhere, keys = one.host(), other.visitor(), [keyed() for _ in "123"]
    elsewhere.token = host.token
    for key in keys:
        assert host.request("POST", "/api/rooms", {"name": "A"}, key).is_success
    again = [elsewhere.request("POST", "/api/rooms", {"name": "A"}, key) for key in reversed(keys)]
    assert [answer.status_code for answer in again] == [409, 409, 200]
