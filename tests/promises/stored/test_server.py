"""A server opens release 2's database and data folder, answers as that did, and plays on."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from tests.promises.stored.copies import MADE, assert_holds, restore_database, saved
from tests.promises.stored.make_server import play_out
from tests.servers import LiveServer

STORED = saved("server.json.gz")
# These tell of the server that answers, and not of what it stored.
OF_THE_MOMENT = {"connected", "away", "now", "url", "watch_url", "mcp_url", "join_url", "live_url"}


def lasting(value):
    if isinstance(value, dict):
        return {name: lasting(inner) for name, inner in value.items() if name not in OF_THE_MOMENT}
    return [lasting(item) for item in value] if isinstance(value, list) else value


@pytest.fixture(scope="module")
def host(in_a_copy):
    data = Path("made/data").resolve()
    restore_database(MADE / "database.sql.gz", data / "arena.db")
    with closing(LiveServer(data, arena_seats=Path("seats.toml"))) as server:
        host = server.visitor()
        host.token = host.post("/api/sign-in", STORED["account"])["token"]
        host.answers = {path: host.get(path) for path in STORED["answers"]}  # before any test acts
        yield host


def test_rooms_steps_a_review_and_a_tournament_are_as_they_were(host):
    for path, answer in STORED["answers"].items():
        assert_holds(lasting(answer), host.answers[path])


def test_records_and_a_transcript_download_as_they_did(host):
    for path, text in STORED["files"].items():
        then, now = (
            map(json.loads, t.splitlines()) for t in (text, host.request("GET", path).text)
        )
        assert_holds(list(then), list(now))


def test_a_request_and_a_move_that_were_made_are_not_made_again(host):
    done, retried = STORED["done"], STORED["retried"]
    bearer = {"authorization": f"Bearer {done['token']}"}
    again = host.request("POST", done["path"], None, done["headers"] | bearer)
    assert again.json()["error"] == "already_done"

    def version():
        return host.tool("get_game_state", agent_key=retried["agent_key"])["state_version"]

    before = version()
    assert host.tool("take_action", **retried)["done"] == 2 and version() == before


def test_a_game_from_a_position_plays_to_its_end_with_the_same_keys(host):
    state = host.tool("get_game_state", agent_key=STORED["keys"][0], detail="full")
    assert state["orders"]["buy_keeping"] == 200
    assert play_out(host, STORED["keys"])["status"] == "game_ended"


def test_a_stopped_tournament_goes_on_with_the_same_entrant_key(host):
    host.post(f"{STORED['tournament']['path']}/resume")
    assert host.tool("join_game", agent_key=STORED["tournament"]["key"])["status"] == "play"
