"""Agents are given the same advice and tile sheets as the page."""

from tests.browser.positions import start_from


def test_a_refusal_has_a_payload_that_works_and_get_rules_has_tile_sheets(server, monkeypatch):
    start_from(monkeypatch, cash={"p1": 55}, owns={"p1": ["boardwalk"]}, dice=[(1, 2)])
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0})
    key, other = (host.invite(room)["agent_key"] for _ in range(2))
    for each in (key, other):
        host.tool("join_game", agent_key=each)
    host.post(f"/api/rooms/{room['id']}/start")

    def act(type, payload=None):
        return host.tool("take_action", agent_key=key, type=type, payload=payload)

    act("roll_dice")
    way = act("buy_property")["advice"]["ways"][0]
    assert (way["type"], way["raises"], way["most"]) == ("take_loan", 5, 360)
    assert act(way["type"], way["payload"])["ok"] and act("buy_property")["ok"]

    sheet = host.tool("get_rules", agent_key=key, topic="tile:Baltic Ave")
    path = f"/api/rooms/{room['id']}/tiles/baltic-ave"
    assert sheet == host.get(path)
    rent = {"label": "Rent now", "value": "$4"}
    assert rent in sheet["figures"] and rent not in host.get(f"{path}?version=2")["figures"]
    assert "Did you mean" in host.tool("get_rules", agent_key=key, topic="tile:baltic")["message"]
