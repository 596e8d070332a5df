"""Uses `arena serve` until it has stored every kind of row, and keeps what it stored and said."""

import gzip
import shutil
import sqlite3
from contextlib import closing

from benchmarks.plain_agent import move
from tests.servers import ServerProcess, until

OPTIONS = {"pace": 0, "round_limit": 3}
ONCE = {"idempotency-key": "the same request"}


def play_out(host, keys):
    """Play the seats of these keys to the game's end, and return the last state."""

    def state_if_ended():
        for key in keys:
            state = host.tool("get_game_state", agent_key=key)
            while action := move(state):
                state = host.tool("take_action", agent_key=key, **action).get("state", {})
                state = state or host.tool("get_game_state", agent_key=key)
        return state["status"] == "game_ended" and state

    return until(state_if_ended, "the game's end")


def ended_room(host):
    """A model, a bot, an agent with a refused call, and another whose seat went to a stand-in."""
    room = host.room(name="Ended", game="pocket", just_watch=True, options=OPTIONS)
    path, key = f"/api/rooms/{room['id']}", host.invite(room, "Agent")["agent_key"]
    host.tool("join_game", agent_key=key)
    host.post(f"{path}/bots", {"bot": "Model"})
    host.post(f"{path}/bots", {"bot": "hoarder"})
    host.tool("join_game", agent_key=host.invite(room, "Absent")["agent_key"])
    for step in ("start", "pause", "seats/p4/stand-in", "resume"):
        host.post(f"{path}/{step}")
    assert "error" in host.tool("take_action", agent_key=key, type="fly")
    host.tool("take_action", agent_key=key, type="say", payload={"text": "Hi"}, note="Be polite.")
    play_out(host, [key])
    host.post(f"{path}/review")
    until(lambda: host.get(f"{path}/review")["status"] == "done")
    return room


def room_at(host, ended, name):
    """A started room at a position of the ended one, and the keys of its agents."""
    origin = {"from": {"room": ended["id"], "version": 12}, "seats": [{"kind": "agent"}] * 4}
    room = host.post(
        "/api/rooms", origin | {"name": name, "just_watch": True, "options": {"pace": 0}}
    )
    path = f"/api/rooms/{room['id']}"
    keys = [
        host.post(f"{path}/invites/{i['id']}/key")["agent_key"] for i in host.get(path)["invites"]
    ]
    for key in keys:
        host.tool("join_game", agent_key=key)
    host.post(f"{path}/start")
    return room, keys


def served_tournament(host):
    """A stopped tournament whose remote entrant has a key and has yet to call."""
    body = {"name": "Open", "entrants": ["remote", "random"], "game": "pocket", "deals": 1}
    path = (
        "/api/tournaments/"
        + host.post("/api/tournaments", body | {"options": {"round_limit": 1}})["id"]
    )
    name = host.get(path)["remotes"][0]["name"]
    key = host.post(f"{path}/entrants/{name}/key")["entrant_key"]
    host.post(f"{path}/stop")
    return {"path": path, "key": key}


def make_server_data(made, scratch):
    """Write the database, the data folder and a record, and return what a test needs of them."""
    (data := scratch / "server").mkdir()
    with closing(ServerProcess(data, env={"ARENA_SEATS": "seats.toml"})) as server:
        host = server.host("ada")
        ended = ended_room(host)
        rematch = host.request("POST", f"/api/rooms/{ended['id']}/rematch", None, ONCE).json()
        short, keys = room_at(host, ended, "Played on")
        for key in keys * 3:
            if action := move(host.tool("get_game_state", agent_key=key)):
                host.tool("take_action", agent_key=key, **action)
        host.post(f"/api/rooms/{short['id']}/end")
        record = host.request("GET", f"/api/rooms/{short['id']}/record").content
        (made / "from-position.jsonl").write_bytes(record)

        playing, keys = room_at(host, ended, "Playing")
        say = {"type": "say", "payload": {"text": "Once"}}
        orders = {"type": "set_orders", "payload": {"buy_keeping": 200, "bid_percent": 80}}
        retried = {"agent_key": keys[0], "action_id": "first", **say, "then": [orders]}
        assert host.tool("take_action", **retried)["done"]
        tournament = served_tournament(host)

        rooms = [f"/api/rooms/{room['id']}" for room in (ended, rematch, short, playing)]
        paths = [*rooms, *(f"{room}/steps" for room in (rooms[0], *rooms[2:])), "/api/rooms"]
        paths += [f"{rooms[0]}/review", tournament["path"]]
        found = {
            "account": {"username": host.username, "password": host.password},
            "answers": {path: host.get(path) for path in paths},
            "files": {
                path: host.request("GET", path).text
                for path in (f"{rooms[0]}/record", f"{rooms[0]}/transcript", f"{rooms[2]}/record")
            },
            "done": {"path": f"{rooms[0]}/rematch", "headers": ONCE, "token": host.token},
            "keys": keys,
            "retried": retried,
            "tournament": tournament,
        }
        assert server.terminate() == 0
    with closing(sqlite3.connect(server.db)) as database:
        dump = "\n".join(database.iterdump())
    (made / "database.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))
    shutil.copytree(data / "tournaments", made / "data/tournaments")
    return found
