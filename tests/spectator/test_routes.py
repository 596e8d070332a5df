"""What the routes answer a host, a guest's browser and a watcher."""

import re

import pytest

from arena.records.changes import apply_changes
from spectator.http.responses import STATUSES
from tests.docs.generated import ROOT
from tests.servers import tool_call
from tests.spectator.every_route import World, routes_of


def test_a_host_fills_a_room_and_runs_its_game(server):
    host = server.host("Hana")
    room = host.room(game="classic", max_players=4, options={"salary": 300, "pace": 0})
    path = f"/api/rooms/{room['id']}"
    assert room["watch_url"] == f"{server.url}/rooms/{room['id']}"

    invite = host.invite(room)
    host.tool("join_game", agent_key=invite["agent_key"])
    host.patch(f"{path}/invites/{invite['id']}", {"name": "Claude"})
    bots = [host.post(f"{path}/bots", {"bot": "hoarder"}) for _ in range(2)]
    late = server.visitor().request("POST", "/api/rooms/join", {"code": room["code"], "name": "Al"})
    assert (late.status_code, late.json()["error"]) == (409, "room_full")
    host.delete(f"{path}/seats/{bots[1]['id']}")
    host.patch(path, {"options": {"starting_cash": 900}})

    started = host.post(f"{path}/start")
    assert [(seat["name"], seat["kind"]) for seat in started["seats"]] == [
        ("Hana", "person"),
        ("Claude", "agent"),
        ("hoarder", "bot"),
    ]
    assert (started["options"]["salary"], started["state"]["players"][0]["cash"]) == (300, 900)
    assert started["join_url"] == f"{server.url}/join/{room['code']}"
    assert host.post(f"{path}/actions", {"type": "roll_dice"})["ok"]
    assert host.request("GET", f"{path}/record").json()["error"] == "not_ended"
    statuses = [host.post(f"{path}/{control}")["status"] for control in ("pause", "resume", "end")]
    assert statuses == ["paused", "playing", "ended"]
    (mine,) = host.get("/api/me")["rooms"]
    assert (mine["id"], mine["host"], mine["seat"]) == (room["id"], True, "p1")


def test_one_browser_keeps_its_guest_seats_in_several_rooms(server):
    host, browser = server.host(), server.visitor()
    rooms = [host.room(), host.room(just_watch=True)]
    for room in rooms:
        browser.post("/api/rooms/join", {"code": room["code"].lower(), "name": "Ada"})
    seats = {room["id"]: room["seat"] for room in browser.get("/api/me")["rooms"]}
    assert seats == {rooms[0]["id"]: "p2", rooms[1]["id"]: "p1"}
    assert browser.get(f"/api/rooms/{rooms[0]['id']}/state")["you"]["id"] == "p2"


def test_a_browser_keeps_its_seat_even_if_it_asks_for_a_second(server):
    host, guest = server.host(), server.visitor()
    room, host.token = host.room(), None
    guest.post("/api/rooms/join", {"code": room["code"], "name": "Ada"})
    for browser, own, further in ((host, "p1", "p3"), (guest, "p2", "p4")):
        body = {"code": room["code"], "name": "Kim"}
        assert browser.post("/api/rooms/join", body | {"second_seat": False})["seat"] == own
        assert browser.post("/api/rooms/join", body)["seat"] == further
        assert browser.get(f"/api/rooms/{room['id']}")["you"]["seat"] == own


def test_an_accounts_seat_leaves_the_browser_with_its_sign_in(server):
    room, browser = server.host().room(), server.host()
    browser.token = None
    browser.post("/api/rooms/join", {"code": room["code"], "name": "Ada", "testDice": [6, 6]})
    assert browser.get(f"/api/rooms/{room['id']}")["you"]["seat"] == "p2"
    browser.post("/api/sign-out")
    assert browser.get(f"/api/rooms/{room['id']}")["you"]["seat"] is None


def test_a_seat_comes_back_to_the_asking_browser_once(server):
    world, browser = World(server, server.host(), "playing"), server.visitor()
    code = {"code": world.room["code"]}
    (seat,) = browser.post("/api/rejoin/seats", code)["seats"]
    assert (seat["id"], seat["name"]) == ("p1", "Ada")
    assert browser.request("POST", "/api/rejoin", code | {"seat": "p2"}).status_code == 403
    asked = browser.post("/api/rejoin", code | {"seat": "p1"})

    def claim():
        return browser.post("/api/rejoin/claim", code | {"ticket": asked["ticket"]})["status"]

    assert claim() == "pending"
    (request,) = world.host.get(world.path)["rejoins"]
    assert request["check"] == asked["check"]
    approval = world.host.post(f"{world.path}/rejoins/{request['id']}", {"approve": True})
    assert "mbguest_" not in str(approval)
    assert [claim(), claim()] == ["approved", "refused"]
    assert browser.post(f"{world.path}/actions", {"type": "roll_dice"})["ok"]


def test_a_refused_action_is_the_tools_refusal_with_a_status(server):
    world = World(server, server.host(), "playing")
    for kind, status, code in (("end_turn", 409, "not_allowed"), ("fly", 400, "unknown_action")):
        answer = world.guest.request("POST", f"{world.path}/actions", {"type": kind})
        assert (answer.status_code, answer.json()["error"]) == (status, code)
        assert "roll_dice" in answer.json()["legal_actions"]


def test_a_preview_answers_either_way_and_changes_nothing(server):
    world = World(server, server.host(), "playing")

    def preview(amount):
        gift = {"type": "send_money", "payload": {"to": "p2", "amount": amount}}
        return world.guest.post(f"{world.path}/previews", gift)

    assert preview(5)["dry_run"]["changes"]["p1"]["cash"] == -5
    assert preview(5000)["refusal"]["error"] == "insufficient_funds"
    assert world.host.get(world.path)["version"] == 0


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"name": "A", "justwatch": True}, "Did you mean just_watch?"),
        ({"name": "A", "game": "clasic"}, "Did you mean classic?"),
        ({"name": "A", "game": "arena/games/classic"}, "There is no game"),
        ({"name": "A", "options": {"round_limt": 5}}, "Did you mean round_limit?"),
        ({"name": "A", "options": {"seed": 1}}, "no option 'seed'"),
        ({"name": "A", "seed": 1}, "no field 'seed'"),
        ({"name": "A", "max_players": 9}, "2 to 8"),
        ({}, "name"),
    ],
)
def test_a_bad_room_is_explained(server, body, said):
    answer = server.host().request("POST", "/api/rooms", body)
    assert answer.status_code == 400 and said in answer.json()["message"]


def test_a_body_is_utf_8_with_or_without_a_byte_order_mark(server):
    host = server.host()

    def create(body):
        return host.request("POST", "/api/rooms", content=body).json()

    room = create('{"name": "Zoë"}'.encode("utf-8-sig"))
    assert host.get(f"/api/rooms/{room['id']}")["name"] == "Zoë"
    for body in (b'{"name": "Zo\xeb"}', rb'{"name": "\ud800"}', b'{"name": NaN}'):
        assert "The body is not JSON" in create(body)["message"]


@pytest.mark.parametrize("bot", ["openai:some-model", "bots/runtime/seat_loop.py:Bot", "remote"])
def test_a_request_can_name_only_an_offered_bot(server, bot):
    host = server.host()
    assert bot not in [offered["name"] for offered in host.get("/api/bots")["bots"]]
    answer = host.request("POST", f"/api/rooms/{host.room()['id']}/bots", {"bot": bot})
    assert answer.status_code == 400


def test_a_replay_holds_every_step_of_a_long_game(server, monkeypatch):
    monkeypatch.setattr("spectator.routes.watching.STEPS_PER_PAGE", 7)
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 6})
    path = f"/api/rooms/{room['id']}"
    for _ in range(2):
        host.post(f"{path}/bots", {"bot": "hoarder"})
    host.post(f"{path}/start")
    with host.stream(room) as events:
        assert list(events)[-1][0] == "end"
    replay, ended = server.visitor().get(f"{path}/replay"), host.get(path)
    assert [step["version"] for step in replay["steps"]] == list(range(1, ended["version"] + 1))
    state = replay["initial"]
    for step in replay["steps"]:
        state = apply_changes(state, step["changes"])
    assert state == ended["state"] and replay["seed"] == ended["seed"]
    assert replay["points"] == host.get(f"{path}/history")["points"]


def test_a_browser_gets_a_page_for_a_wrong_link_and_a_program_gets_json(server):
    visitor = server.visitor()
    page = visitor.request("GET", "/rooms/nothing", headers={"accept": "text/html"})
    assert page.status_code == 404 and "<html" in page.text and "no such room" in page.text
    assert visitor.request("GET", "/rooms/nothing").json()["error"] == "not_found"
    assert visitor.request("PUT", "/api/rooms").json()["error"] == "wrong_method"


def test_health_fails_with_the_database(start_server):
    server = start_server()
    assert server.visitor().get("/api/health") == {"ok": True}
    store = server.app.state.services.store
    server.call(store.run, lambda db: db.exec_driver_sql("DROP TABLE alembic_version"))
    assert server.visitor().request("GET", "/api/health").status_code == 503


def test_the_manual_has_every_route_and_status(server):
    manual = (ROOT / "docs/http.md").read_text("utf-8").replace(" …", " /api/rooms/{room}")
    written = set(re.findall(r"`((?:GET|POST|PATCH|DELETE) /[^`?]*)", manual))
    assert written == set(routes_of(server.app)) - {"POST /api/mcp/"}
    for code, status in STATUSES.items():
        assert re.search(rf"^\|[\d, ]*{status}.*`{code}`", manual, re.M), code


def test_a_fault_of_the_servers_own_tells_the_caller_nothing_of_its_insides(server, monkeypatch):
    host, room, (key, _) = server.agents()

    def broken(*_arguments):
        raise RuntimeError("inner workings")

    monkeypatch.setattr("arena.rooms.api.watcher.watching.rules", broken)
    monkeypatch.setattr("arena.rooms.api.seat.seat_tools.SeatTools.get_rules", broken)
    route = server.visitor().request("GET", f"/api/rooms/{room['id']}/rules")
    tool = host.request("POST", "/api/mcp", tool_call("get_rules", {"agent_key": key}))
    assert (route.status_code, route.json()["error"]) == (500, "server_error")
    assert "error" in tool.text.lower() and "inner workings" not in route.text + tool.text
