"""What a stream relies on: frames, links that last, and remote entrants from the browser."""

import re
import socket
from contextlib import closing

import pytest

from tests.cli.helpers import running
from tests.servers import LiveServer, Visitor, events_of, until
from tests.tournament.helpers import ThreadWorkers, arena, write_file

ADA = {"player": "remote", "name": "Ada"}
CUP = {"entrants": ["hoarder", ADA], "deals": 1, "options": {"round_limit": 1}}


def test_only_an_embedded_room_or_live_page_may_be_framed(server):
    host, room, _ = server.agents(start=False)
    at = f"/rooms/{room['id']}"
    framed = [f"{at}?embed=1", "/tournaments/any/live?embed=1"]
    others = [at, f"{at}?embed=0", "/tournaments/any/live", "/rooms/none?embed=1"]
    others += [f"{path}?embed=1" for path in ("/", f"{at}/replay", "/tournaments/any", f"/api{at}")]
    for path in framed + others:
        response = host.request("GET", path)
        [policy] = response.headers.get_list("content-security-policy")
        assert "default-src 'self'" in policy
        assert ("frame-ancestors 'none'" in policy) == (path in others), path
        assert ("<body inert>" in response.text) == (path in framed), path


def test_an_embedded_stream_is_a_watchers_whoever_asks(server):
    host, room, _ = server.agents()
    for query, is_host in (("", True), ("?embed=1", False)):
        with host.opened("GET", f"/api/rooms/{room['id']}/events{query}") as response:
            _, _, shown = next(events_of(response))
        assert (shown["you"]["host"], shown["you"]["sees_notes"]) == (is_host, is_host)
        assert ("code" in shown) == is_host


def test_a_remote_entrants_invite_outlasts_a_stop_and_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.hosting.manager.ProcessWorkers", ThreadWorkers)
    monkeypatch.setattr("arena.tournament.running.remote_entrants.HOLD_SECONDS", 0.05)

    def next_game(agent, key):
        return until(lambda: agent.tool("join_game", agent_key=key).get("agent_key"), "a game")

    with closing(LiveServer(tmp_path)) as server:
        host, other = server.host(), server.host()
        made = host.post("/api/tournaments", CUP)
        path, token = f"/api/tournaments/{made['id']}", host.token
        assert made["remotes"] == [{"name": "Ada", "invited": False, "revoked": False}]
        assert "remotes" not in other.get(path)
        assert other.request("POST", f"{path}/entrants/Ada/key").status_code == 403
        old = host.post(f"{path}/entrants/Ada/key")["entrant_key"]
        next_game(other, old)
        [game] = other.get(path)["running"]
        host.post(f"/api/rooms/{game['room']}/pause")
        assert [each["status"] for each in other.get(path)["running"]] == ["paused"]
        host.post(f"{path}/stop")
        invite = host.post(f"{path}/entrants/Ada/key")
        key = invite["entrant_key"]
        assert key in invite["text"]
        assert other.tool("join_game", agent_key=old)["error"] == "invalid_key"

    with closing(LiveServer(tmp_path)) as server:
        host, agent = server.visitor(), server.visitor()
        host.token = token
        assert agent.tool("join_game", agent_key=key)["status"] == "wait"
        host.post(f"{path}/resume")
        next_game(agent, key)

    with closing(LiveServer(tmp_path)) as server:
        host, agent = server.visitor(), server.visitor()
        host.token = token
        for _ in range(2):
            assert "error" not in agent.tool(
                "take_action", agent_key=next_game(agent, key), type="resign"
            )
        until(lambda: host.get(path)["status"] == "ended", "the end")
        assert agent.tool("join_game", agent_key=key)["status"] == "done"
        assert not any(key.encode() in file.read_bytes() for file in tmp_path.rglob("*.json*"))
        host.delete(path)
        assert agent.tool("join_game", agent_key=key)["error"] == "invalid_key"


@pytest.fixture
def played_unwatched(tmp_path):
    """The arguments that serve a finished league, whose games kept no record."""
    file = write_file(tmp_path, ["hoarder", "landlord"], rounds=2)
    arena("tournament", file)
    return ["tournament", file, "--watch", "--no-browser", "--port", 0]


def link_in(printed):
    return re.search(r"Anyone may watch at (http://127.0.0.1:(\d+))(\S+)", printed)


def test_the_command_line_keeps_its_link_and_where_it_is_free_its_port(played_unwatched, tmp_path):
    first, again = (link_in(arena(*played_unwatched, "--once").err) for _ in range(2))
    assert again[0] == first[0]
    with socket.create_server(("127.0.0.1", int(first[2]))):
        printed = arena(*played_unwatched, "--once").err
    moved = link_in(printed)
    assert moved[3] == first[3]
    assert f"was on port {first[2]}. Links and agents now need {moved[2]}" in printed
    (tmp_path / "cup-results" / "watch-link.json").write_text('{"id": "../x"}')
    assert "Delete it to get a new watch link" in arena(*played_unwatched, code=1).err


def test_a_game_that_kept_no_record_is_one_step_away_too(played_unwatched):
    with running(*played_unwatched) as process:
        url, _, page = next(filter(None, map(link_in, process.stdout))).groups()
        watcher = Visitor(url)
        with watcher.client:
            until(lambda: watcher.get(f"/api{page}")["status"] == "ended", "the results")
            game = watcher.get(f"/api{page}/games")["games"][0]
            replay = watcher.get("/api" + game["replay_url"].removeprefix(url))
            record = watcher.request("GET", f"/api{page}/games/{game['id']}/record").text
    assert page.endswith(replay["tournament"])
    assert len(record.splitlines()) == len(replay["steps"]) + 2
