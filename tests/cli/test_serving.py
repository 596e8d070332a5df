"""arena serve, demo, users and replay, run as a user runs them."""

import json
import re
import select
import signal
import socket
import subprocess
from contextlib import closing

import pytest

from arena.engine.errors import ArenaError
from tests.cli.helpers import invoke, running
from tests.servers import ARENA, PATIENCE, Visitor, tool_call, until

QUIETLY = ["--no-browser", "--port", "0"]


def address_in(line):
    return re.search(r"(http://[^/]+)(\S*)", line).groups()


def open_waits(server, key):
    wait = tool_call("wait_for_turn", {"agent_key": key})
    waits = [server.send_and_leave_open("/api/mcp", wait) for _ in range(3)]
    waits.remove(select.select(waits, [], [], PATIENCE)[0][0])  # replaced, so two are open
    return waits


def test_sigterm_ends_the_server_whatever_its_clients_hold_open(server_process):
    server = server_process
    host, room, (_, key) = server.agents()
    open_waits(server, key)
    never_finished = server.send_and_leave_open("/api/health")
    never_finished.sendall(b"POST /api/sign-in HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n")
    server.send_and_leave_open(f"/api/rooms/{room['id']}/events")
    with host.stream(room) as events:
        next(events)
        assert server.terminate() == 0
    assert "Traceback" not in server.output() and "ERROR" not in server.output()
    assert f"{server.url}/api/mcp" in server.output()


def test_a_stopping_server_answers_open_waits(start_server, monkeypatch):
    # Ample on a busy machine, yet over before a wait's 50 seconds run out by themselves.
    monkeypatch.setattr("spectator.runtime.listener.GRACE_SECONDS", 30)
    server = start_server()
    _, _, (_, key) = server.agents()
    with open_waits(server, key)[0].dup() as wait:  # closing the server closes the original
        server.close()
        assert b"timeout" in wait.makefile("rb").read()


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with pytest.raises(ArenaError, match=f"^Port {port} is in use. Choose another with --port"):
            invoke("serve", "--port", port)


def test_the_demo_plays_to_its_standings_unattended():
    flags = ["--once", *QUIETLY, "--pace", "0", "--set", "round_limit=12"]
    done = subprocess.run([*ARENA, "demo", *flags], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("has joined over MCP") == 4
    assert len(re.findall(r"^ [1-4]\. ", done.stdout.partition("Final standings")[2], re.M)) == 4


def test_the_demos_link_gives_the_hosts_controls_and_its_record_replays(tmp_path):
    with running("demo", "--bots", "hoarder,hoarder", "--pace", "0.2", *QUIETLY) as demo:
        url, page = address_in(demo.stdout.readline())
        browser = Visitor(url)
        link = address_in(demo.stdout.readline())[1]
        with closing(browser.client):
            assert browser.request("GET", link, follow_redirects=True).url.path == page
            until(lambda: browser.get(f"/api{page}")["version"] > 10)
            assert browser.post(f"/api{page}/pause")["status"] == "paused"
            invite = browser.get(f"/api{page}")["invites"][0]["id"]
            browser.delete(f"/api{page}/invites/{invite}")
            ended = browser.post(f"/api{page}/end")
            assert [seat["kind"] for seat in ended["seats"]] == ["agent", "agent"]
            assert any("Final standings" in line for line in demo.stdout)
            record = tmp_path / "game.jsonl"
            record.write_bytes(browser.request("GET", f"/api{page}/record").content)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(PATIENCE) == 0

    with running("replay", record, *QUIETLY) as replay:
        url, page = address_in(replay.stdout.readline())
        with closing((browser := Visitor(url)).client):
            assert browser.request("GET", page).status_code == 200
            assert len(browser.get(f"/api{page}")["steps"]) == ended["version"]

    assert invoke("replay", record, "--verify").exit_code == 0
    header, *rest = record.read_text().splitlines()
    for change, status in (({"seed": "another"}, 1), ({"rules_version": 0}, 2)):
        record.write_text("\n".join([json.dumps(json.loads(header) | change), *rest]))
        assert invoke("replay", record, "--verify").exit_code == status


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["demo", "--bots", "banker"], "2 to 8 players"),
        (["demo", "--game", "clasic"], "Did you mean classic"),
        (["demo", "--set", "round_limt=3"], "Did you mean round_limit"),
        (["replay", "no-such-file.jsonl"], "no-such-file.jsonl"),
        (["serve", "--public-url", "arena.example"], "PUBLIC_URL"),
    ],
)
def test_a_mistake_is_explained_before_anything_starts(arguments, said):
    with pytest.raises(ArenaError, match=said):
        invoke(*arguments)


def test_users_are_listed_and_a_password_reset_while_the_server_runs(start_server):
    server = start_server()
    db = ["--db", server.settings.database]
    assert "no accounts" in invoke("users", *db).output
    ada = server.host("Ada")
    server.call(server.server.local_host)
    assert re.fullmatch(r"\d{4}-\d\d-\d\d Ada\n", invoke("users", *db).output)
    with pytest.raises(ArenaError, match="Did you mean Ada"):
        invoke("users", "--reset", "Adda", *db)
    with pytest.raises(ArenaError, match="8 to"):
        invoke("users", "--reset", "ada", *db, input="short\n")
    assert ada.get("/api/me")["user"]

    invoke("users", "--reset", "ada", *db, input="a new password\n")
    assert ada.get("/api/me")["user"] is None
    for password, status in ((ada.password, 401), ("a new password", 200)):
        credentials = {"username": "Ada", "password": password}
        assert ada.request("POST", "/api/sign-in", credentials).status_code == status
