"""Transcripts on a server: who gets them, remote agents' attempts, and the commands."""

import re

import pytest

from arena.tournament.storage.folder import TournamentFolder
from arena.transcripts.files import read_transcript
from tests.bots.fake_provider import Answer, act
from tests.cli.helpers import finished, running
from tests.cli.test_bot import seated
from tests.servers import Visitor, until
from tests.tournament.helpers import arena, write_file
from tests.transcripts.helpers import (
    bodies,
    games_in,
    numbers,
    of_kind,
    room_of_models,
    seats_file,
    served,
)

THOUGHT = "A thought for the host alone."
WATCHED = ("", "/replay", "/record", "/steps", "/history", "/events?poll=1&after=0")


def error_of(visitor, path):
    return visitor.request("GET", f"{path}/transcript").json()["error"]


def assert_only_for(host, server, path):
    assert THOUGHT in str(served(host, path)) and host.get(f"{path}/replay")["has_transcript"]
    for other, error in ((server.visitor(), "sign_in"), (server.host(), "forbidden")):
        assert error_of(other, path) == error
        assert not other.get(f"{path}/replay")["has_transcript"]
    for route in WATCHED:
        response = host.request("GET", path + route)
        assert response.is_success and THOUGHT not in response.text


def test_a_rooms_goes_to_its_host_at_the_end(start_server, provider, tmp_path):
    server = start_server(arena_seats=seats_file(tmp_path, provider))
    provider.script = [Answer(thinking=THOUGHT), Answer(delay=60)]
    host, path = room_of_models(server, "fake", "hoarder", show_notes=True, round_limit=30)
    until(lambda: len(provider.requests) == 2)
    assert error_of(host, path) == "not_ended"
    host.post(f"{path}/end")
    until(lambda: numbers(served(host, path)) == [1, 2])
    assert of_kind("reply", served(host, path))[1]["error"]["cause"] == "stopped"
    assert_only_for(host, server, path)


def test_a_served_tournaments_wait_for_its_end(start_server, provider, tmp_path):
    server = start_server(arena_seats=seats_file(tmp_path, provider))
    provider.script = [Answer(thinking=THOUGHT)] * 50
    host = server.host()
    asked = {"entrants": ["fake", "hoarder"], "deals": 1, "options": {"round_limit": 3}}
    played = provider.respond

    def respond(request, answer):  # the second game waits
        is_second = request.state["you"]["id"] != provider.requests[0].state["you"]["id"]
        return played(request, Answer(status=401) if is_second else answer)

    provider.respond = respond
    cup = f"/api/tournaments/{host.post('/api/tournaments', asked | {'luck': False})['id']}"

    def first_game(status):
        until(lambda: host.get(cup)["status"] == status)
        return "/api" + host.get(f"{cup}/games")["games"][-1]["watch_url"].removeprefix(server.url)

    assert error_of(host, first_game("set_aside")) == "withheld"
    provider.respond = played
    host.post(f"{cup}/resume")
    assert_only_for(host, server, first_game("ended"))
    for name in ("", "/games", "/report.html", "/results.json", "/games.csv"):
        assert THOUGHT not in host.request("GET", cup + name).text
    assert len(list(server.settings.arena_data.rglob("transcripts/*.gz"))) == 2
    host.delete(cup)
    assert not list(server.settings.arena_data.rglob("transcripts"))


def test_a_server_can_keep_none(start_server, provider, tmp_path):
    server = start_server(arena_seats=seats_file(tmp_path, provider), keep_transcripts=False)
    host, path = room_of_models(server, "fake", "hoarder", round_limit=4)
    until(lambda: host.get(path)["status"] == "ended")
    assert host.get(path)["spent_usd"] > 0 and served(host, path) == []
    assert not host.get(f"{path}/replay")["has_transcript"]

    host, room, keys = server.agents()
    assert "error" in host.tool("take_action", agent_key=keys[0], type="fly")
    host.post(f"/api/rooms/{room['id']}/end")
    assert served(host, f"/api/rooms/{room['id']}") == []

    provider.script = [Answer(status=401)]
    cup = host.post("/api/tournaments", {"entrants": ["fake", "hoarder"], "deals": 1})
    until(lambda: host.get(f"/api/tournaments/{cup['id']}")["status"] == "set_aside")
    assert not list(server.settings.arena_data.rglob("transcripts"))


def test_a_remote_agents_refused_calls_are_kept_without_keys(server):
    host, room, (key, rivals) = server.agents()
    bare, providers = key.partition("_")[2], "sk-proj-" + "Zz" * 20
    host.tool("take_action", agent_key=key, type="roll_dice")
    assert "error" in host.tool("take_action", agent_key=key, type="say", payload={"text": key})
    assert "error" in host.tool("take_action", agent_key=key, type=bare.upper(), note=providers)
    assert "error" in host.tool("get_game_state", agent_key=rivals, detail=f"{'x' * 25}{key}")
    host.post(f"/api/rooms/{room['id']}/end")
    assert "error" in host.tool("take_action", agent_key=key, type="end_turn")
    lines = served(host, f"/api/rooms/{room['id']}")
    assert [(line["seat"], line["number"], line["version"], line["error"]) for line in lines] == [
        ("p1", 1, 1, "bad_payload"),
        ("p1", 2, 1, "unknown_action"),
        ("p2", 1, 1, "bad_payload"),
    ]
    said = {"agent_key": "[hidden]", "type": "say", "payload": {"text": "[hidden]"}}
    assert (lines[0]["tool"], lines[0]["arguments"]) == ("take_action", said)
    for secret in (bare[:6], rivals[8:16], providers):
        assert secret.lower() not in str(lines).lower()


def test_an_entrants_attempts_and_faults_are_kept_over_a_kill(tmp_path):
    file = write_file(tmp_path, ["remote", "hoarder"], luck=False)
    key = None
    for attempts in (2, 1):
        with running("tournament", file, "--port", 0, "--no-browser") as process:
            said = ""
            while "Waiting for" not in said:
                said += process.stdout.readline() or finished(process)
            key = key or re.search(r"mbentrant_\w+", said)[0]
            agent = Visitor(re.search(r"http://127\.0\.0\.1:\d+", said)[0])
            with agent.client:
                seats = agent.tool("join_game", agent_key=key)["agent_key"]
                for _ in range(attempts):
                    assert "error" in agent.tool("take_action", agent_key=seats, type=key)
    [lines] = games_in(tmp_path / "cup-results").values()
    assert [line["number"] for line in lines] == [1, 2, 3]
    assert "mbentrant" not in str(lines)
    [faults] = TournamentFolder.read(tmp_path / "cup-results").usage_by_entrant()["remote"]
    assert faults.faults == {"malformed": 3}


def test_arena_bot_writes_its_own(server, provider, tmp_path):
    file = tmp_path / "new" / "calls.jsonl.gz"
    provider.script = [Answer([act("fly")])]
    flags = *provider.flags(), "--transcript", file
    with seated(server, "openai:fake", *flags, round_limit=4) as (process, host, path, key):
        finished(process)
    lines = list(read_transcript(file))
    assert bodies(lines) == [request.body for request in provider.requests]
    assert key not in str(lines) and of_kind("fault", lines)[0]["fault"] == "malformed"

    record = tmp_path / "game.jsonl"
    record.write_bytes(host.request("GET", f"{path}/record").content)
    with running("replay", record, "--transcript", file, "--no-browser", "--port", 0) as process:
        url, _, room = process.stdout.readline().split()[1].partition("/rooms")
        reader = Visitor(url)
        with reader.client:
            assert served(reader, f"/api/rooms{room.removesuffix('/replay')}") == lines
    file.write_bytes(file.read_bytes() * 2)
    assert "another game" in arena("replay", record, "--transcript", file, code=1).err


@pytest.mark.parametrize(("player", "why"), [("banker", "only for"), ("openai:fake", "plain file")])
def test_arena_bot_refuses_a_transcript_that_it_cannot_write(player, why, tmp_path, provider):
    flags = provider.flags() * (player != "banker")
    seat = "--url", provider.url, "--key", "mbagent_0"
    assert why in arena("bot", player, *seat, *flags, "--transcript", tmp_path, code=1).err
