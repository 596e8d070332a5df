"""POST /api/rooms with `from`."""

import pytest

BANKER = {"kind": "bot", "bot": "banker"}


@pytest.fixture(scope="module")
def ended(server):
    host, room, keys = server.agents(3)
    host.tool("take_action", agent_key=keys[2], type="resign")
    host.tool("take_action", agent_key=keys[0], type="roll_dice")
    assert host.post(f"/api/rooms/{room['id']}/end")["version"] == 3
    return host, {"room": room["id"], "version": 2}


def test_seats_go_to_whom_the_request_says(server, ended):
    host, at = ended
    made = host.post("/api/rooms", {"from": at, "seats": [BANKER, {"kind": "agent"}, None]})
    path = f"/api/rooms/{made['id']}"
    [invite] = host.get(path)["invites"]
    key = host.post(f"{path}/invites/{invite['id']}/key")["agent_key"]
    assert host.tool("join_game", agent_key=key, player_name="Zed")["joined"]
    started = host.post(f"{path}/start")
    assert [seat["name"] for seat in started["seats"]] == ["banker", "Zed", "Agent 3"]
    assert (started["from"]["version"], started["seed"]) == (2, None)
    assert host.tool("get_game_state", agent_key=key)["you"]["id"] == "p2"
    assert server.visitor().request("POST", "/api/rooms", {"from": at}).status_code == 401


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"version": 3}, "over at move 3. Choose from 0 to 2"),
        ({"version": -1}, "no such move"),
        ({"version": "2"}, "from.version: "),
        ({"game": "classic"}, "Leave out game"),
        ({"max_players": 4}, "Leave out max_players"),
        ({"seed": 4}, "no field 'seed'"),
        ({"options": {"starting_cash": 9}}, "starting_cash cannot change"),
        ({"seats": [None]}, "Give all 3"),
        ({"seats": ["me", None, None]}, "seats.0: Input should be an object."),
        ({"seats": [None, None, BANKER]}, "Agent 3 is bankrupt"),
        ({"seats": [{"kind": "me"}, {"kind": "me"}, None]}, "Only one"),
        ({"seats": [{"kind": "me"}, None, None], "just_watch": True}, "just_watch"),
        ({"seats": [{"kind": "bot"}, None, None]}, "names the bot"),
        ({"seats": [{"kind": "bot", "bot": "bankr"}, None, None]}, "Did you mean banker"),
        ({"seats": [{"kind": "person", "name": "Al"}, None, None]}, "their own name"),
        ({"from": None, "name": "New", "seats": []}, "seats goes with from"),
    ],
)
def test_what_makes_no_sense_at_a_position_is_refused_by_name(ended, body, message):
    host, at = ended
    sent = {"from": at | body} if "version" in body else {"from": at} | body
    response = host.request("POST", "/api/rooms", sent)
    assert (response.status_code, response.json()["error"]) == (400, "bad_payload")
    assert message in response.json()["message"]
