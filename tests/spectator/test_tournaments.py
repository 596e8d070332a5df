"""Tournaments that a server runs, through its routes."""

from contextlib import closing

import pytest
import tomlkit

from bots.reference import REFERENCE
from tests.bots.fake_provider import Answer
from tests.servers import LiveServer, until
from tests.tournament.helpers import ThreadWorkers, arena

QUICK = {"entrants": ["hoarder", "landlord"], "deals": 2, "options": {"round_limit": 3}}
SLOW = QUICK | {"pace": 20}


def begin(host, body=QUICK):
    return f"/api/tournaments/{host.post('/api/tournaments', {'name': 'Cup'} | body)['id']}"


def once_it_is(status, visitor, path):
    until(lambda: visitor.get(path)["status"] == status, f"the tournament to be {status}")
    return visitor.get(path)


def refusal(visitor, method, path, body=None):
    response = visitor.request(method, path, body)
    return response.status_code, response.json()["message"]


def room_of(url):
    return "/api/rooms/" + url.split("/rooms/")[1].removesuffix("/replay")


def test_anyone_with_the_link_follows_it_to_the_same_results_as_the_command_line(server, tmp_path):
    host, watcher = server.host(), server.visitor()
    path = begin(host)
    ended = once_it_is("ended", watcher, path)
    assert (ended["games"], ended["is_host"], host.get(path)["is_host"]) == (4, False, True)
    [listed] = host.get("/api/tournaments")["tournaments"]
    assert (listed["status"], listed["games"], listed["url"]) == ("ended", 4, ended["url"])
    assert watcher.get("/api/tournaments")["tournaments"] == []
    assert server.host().get("/api/tournaments")["tournaments"] == []

    page = watcher.get(f"{path}/games?offset=1&limit=2")
    assert (page["total"], len(page["games"])) == (4, 2)
    game = page["games"][0]
    for each in [*game["players"], *ended["entrants"]]:
        assert each["revision"] == REFERENCE[each["name"]].revision
    replay = watcher.get(room_of(game["replay_url"]) + "/replay")
    assert replay["steps"]
    assert replay["seed"] in watcher.request("GET", f"{path}/games/{game['id']}/record").text
    assert replay["seed"] in watcher.request("GET", f"{path}/games.csv").text
    assert "<h1>Cup</h1>" in watcher.request("GET", f"{path}/report.html").text

    flags = ["--entrants", "hoarder,landlord", "--deals", 2, "--set", "round_limit=3", "--json"]
    alone = arena("tournament", *flags, "--seed", ended["seed"], "--out", tmp_path).json
    assert alone["entrants"] == watcher.get(f"{path}/results.json")["entrants"]

    host.delete(path)
    assert refusal(watcher, "GET", room_of(game["replay_url"]))[0] == 404, "though it was open"


def test_only_its_host_controls_it_and_nothing_is_given_away_before_the_end(server):
    host, other, stranger = server.host(), server.host(), server.visitor()
    path = begin(host, SLOW)
    [game] = until(lambda: stranger.get(path)["running"], "a game")
    assert stranger.get(room_of(game["watch_url"]))["status"] == "playing"
    assert stranger.get(path)["seed"] is None
    for name in ("report.html", "results.json", "games.csv", f"games/{game['id']}/record"):
        assert refusal(host, "GET", f"{path}/{name}")[0] == 403
    for method, action in (("POST", "/stop"), ("POST", "/resume"), ("DELETE", "")):
        assert refusal(stranger, method, path + action)[0] == 401
        assert refusal(other, method, path + action)[0] == 403
    assert refusal(stranger, "POST", "/api/tournaments", QUICK)[0] == 401
    assert "is running" in refusal(host, "POST", "/api/tournaments", QUICK)[1]

    stopped = host.post(f"{path}/stop")
    assert (stopped["status"], stopped["running"]) == ("stopped", [])
    assert host.post(f"{path}/resume")["status"] == "running"
    host.delete(path)
    assert refusal(host, "GET", path)[0] == 404
    assert refusal(host, "GET", room_of(game["watch_url"]))[0] == 404


def test_the_link_to_a_live_game_gives_its_seed_and_record_once_the_tournament_ends(server):
    host, watcher = server.host(), server.visitor()
    path = begin(host, SLOW | {"deals": 1})

    def end_a_game(besides=None):
        def live():
            rooms = [room_of(game["watch_url"]) for game in watcher.get(path)["running"]]
            return [room for room in rooms if room != besides]

        [room] = until(live, "a game")
        host.post(f"{room}/end")
        return room

    first = end_a_game()
    assert (watcher.get(first)["seed"], refusal(watcher, "GET", f"{first}/record")[0]) == (
        None,
        403,
    )
    last = end_a_game(besides=first)
    once_it_is("ended", watcher, path)
    for room in (first, last):
        shown = watcher.get(room)
        assert (shown["withheld"], shown["you"]["sees_notes"]) == (False, True)
        assert shown["seed"] in watcher.request("GET", f"{room}/record").text


def test_a_server_runs_only_so_many(server, monkeypatch):
    monkeypatch.setattr("arena.tournament.hosting.manager.MAX_RUNNING", 1)
    first = server.host()
    path = begin(first, SLOW)
    assert refusal(server.host(), "POST", "/api/tournaments", QUICK)[0] == 503
    first.delete(path)


def test_a_bad_request_is_refused_by_name(server):
    host = server.host()
    for change, said in [
        ({"entrants": ["hoarder", "bankr"]}, "Did you mean banker?"),
        ({"entrants": ["hoarder", "my_bots.py:Keen"]}, "There is no bot"),
        ({"entrants": ["hoarder", "remot"]}, "Did you mean remote?"),
        ({"entrants": ["hoarder", {"player": "remote", "name": ".."}]}, "cannot be named"),
        ({"format": "leaderboard"}, "arena tournament"),
        ({"entrants": ["hoarder", "openai:fake"]}, "There is no bot"),
        ({"entrants": ["hoarder", {"player": "random", "prompt": "x"}]}, "An entrant is"),
        ({"entrants": ["hoarder", 7]}, "player"),
        ({"entrants": ["hoarder"] * 17}, "2 to 16"),
        ({"entrants": "hoarder"}, "2 to 16"),
        ({"deals": 201}, "Choose 200 deals or fewer"),
        ({"format": "nockout"}, "Unknown format 'nockout'. Did you mean knockout?"),
        ({"deals": True}, "whole number"),
        ({"deels": 3}, "Did you mean deals?"),
        ({"seed": 3}, "no field"),
        ({"game": "arena/games/classic"}, "There is no game"),
        ({"game": ["classic"]}, "game cannot be a list"),
        ({"options": {"round_limit": 0}}, "round_limit must be from 1"),
        ({"options": {"lons": False}}, "Did you mean loans?"),
        ({"options": []}, "options cannot be a list"),
        ({"pace": 0.001}, "pace must be"),
    ]:
        status, message = refusal(host, "POST", "/api/tournaments", QUICK | change)
        assert (status, said in message) == (400, True), message
    assert host.get("/api/tournaments")["tournaments"] == []


@pytest.fixture
def provider(provider, monkeypatch):
    monkeypatch.setattr("arena.tournament.hosting.manager.ProcessWorkers", ThreadWorkers)
    return provider


def seats_file(folder, provider, cap):
    seat = provider.spec(
        name="Oracle", price={"input": 0.0, "output": 1000.0}, max_output_tokens=25
    )
    seats = {"accounts": ["ada"], "room_cap_usd": cap, "seats": [seat]}
    (folder / "seats.toml").write_text(tomlkit.dumps(seats))
    return folder / "seats.toml"


def test_an_llm_seat_is_for_permitted_accounts_and_within_the_cap(start_server, provider, tmp_path):
    server = start_server(arena_seats=seats_file(tmp_path, provider, 0.07))
    body = QUICK | {"entrants": ["Oracle", "hoarder"]}
    assert refusal(server.host(), "POST", "/api/tournaments", body)[0] == 400
    aside = once_it_is("set_aside", server.visitor(), begin(server.host("ada"), body))
    assert 0 < aside["cost_usd"] <= aside["budget_usd"] == 0.07
    assert "Oracle cannot play now" in aside["reason"]


def test_a_restarted_server_plays_on(provider, tmp_path):
    seats = seats_file(tmp_path, provider, 10)
    provider.script = [Answer(), Answer(delay=60)]
    with closing(LiveServer(tmp_path, arena_seats=seats)) as server:
        path = begin(server.host("ada"), QUICK | {"entrants": ["Oracle", "hoarder"], "deals": 1})
        until(lambda: not provider.script, "a call to hang")
    with closing(LiveServer(tmp_path, arena_seats=seats)) as server:
        assert once_it_is("ended", server.visitor(), path)["games"] == 2
