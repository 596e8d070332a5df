"""The five tools, as an agent meets them over HTTP."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import pytest

from arena.engine.errors import ActionError
from arena.rooms.api.seat import waits
from arena.testing import scenario
from arena.tools.catalog import TOOLS
from benchmarks.agent_cost import __main__ as agent_cost
from tests.docs.generated import ROOT, assert_current
from tests.servers import until


def test_the_way_in_is_told_one_refusal_at_a_time(server):
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0})
    first, second = host.invite(room), host.invite(room, "Named")
    assert first["agent_key"] in first["text"] and server.mcp_url in first["text"]

    def roll(invite):
        return host.tool("take_action", agent_key=invite["agent_key"], type="roll_dice")

    assert roll(first)["error"] == "not_joined"
    for invite, name in ((first, "Claude"), (second, "Named"), (first, "Claude")):
        reply = host.tool("join_game", agentKey=f' "{invite["agent_key"]}" ', playerName="Claude")
        assert (reply["state"]["status"], reply["state"]["you"]["name"]) == (
            "waiting_for_start",
            name,
        )
    assert roll(first)["error"] == "not_started"
    host.post(f"/api/rooms/{room['id']}/start")
    assert roll(second)["error"] == "not_your_turn"
    host.post(f"/api/rooms/{room['id']}/pause")
    assert roll(first)["error"] == "paused"
    host.post(f"/api/rooms/{room['id']}/resume")
    assert roll(first)["ok"]
    host.post(f"/api/rooms/{room['id']}/end")
    assert roll(first)["error"] == "game_over"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"type": "rol_dice"}, "unknown_action"),
        ({"type": "roll_dice", "payload": {"dice": [6, 6]}}, "bad_payload"),
        ({"type": "roll_dice", "payload": "{not json"}, "bad_payload"),
        ({"type": "roll_dice", "wiat": True}, "bad_payload"),
        ({"type": "end_turn"}, "not_allowed"),
        ({"type": "send_money", "payload": {"to": "p2", "amount": 1501}}, "insufficient_funds"),
        ({"type": "roll_dice", "expected_version": 7}, "stale_version"),
    ],
)
def test_a_refusal_has_its_code_and_changes_nothing(server, arguments, code):
    host, _, (key, _) = server.agents()
    before = host.tool("get_game_state", agent_key=key, detail="full")
    refusal = host.tool("take_action", agent_key=key, **arguments)
    assert refusal["error"] == code
    assert refusal["legal_actions"] == [action["type"] for action in before["legal_actions"]]
    assert host.tool("get_game_state", agent_key=key, detail="full") == before


def test_a_sloppy_call_acts_once_however_often_it_is_sent(server):
    host, _, (key, _) = server.agents()
    gift = {"type": "send_money", "payload": '{"to": "agent 2", "amount": "$1,200"}', "note": None}
    preview = host.tool("take_action", agent_key=key, dryRun="true", **gift)
    assert preview["dry_run"]["changes"]["p2"]["cash"] == 1200
    replies = [host.tool("take_action", agent_key=key, actionId=1, **gift) for _ in range(2)]
    assert replies[0] == replies[1] and replies[0]["state"]["you"]["cash"] == 300


def test_an_agent_cannot_publish_its_key_by_mistake(server):
    host, room, (key, _) = server.agents()
    for said in ({"payload": {"text": f"It is {key}"}}, {"payload": {"text": "Hi"}, "note": key}):
        refusal = host.tool("take_action", agent_key=key, type="say", **said)
        assert refusal["error"] == "bad_payload" and key not in refusal["message"]
    assert host.get(f"/api/rooms/{room['id']}")["version"] == 0


def test_test_dice_are_dropped(server):
    rolls = set()
    while len(rolls) < 2:
        host, room, (key, _) = server.agents()
        loaded = {"testDice": [6, 6]}
        assert host.tool("take_action", agent_key=key, type="roll_dice", payload=loaded, **loaded)[
            "ok"
        ]
        rolled = host.get(f"/api/rooms/{room['id']}/steps")["steps"][0]["events"][0]
        rolls.add(tuple(rolled["dice"]))


def test_a_third_wait_replaces_the_oldest_and_revoking_ends_the_rest(server):
    host, room, (_, key) = server.agents()
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(host.tool, "wait_for_turn", agent_key=key) for _ in range(3)]
        until(lambda: any(call.done() for call in calls))
        invite = host.get(f"/api/rooms/{room['id']}")["invites"][1]["id"]
        host.delete(f"/api/rooms/{room['id']}/invites/{invite}")
        replies = [call.result() for call in calls]
    outcomes = sorted(reply.get("woke_because") or reply["error"] for reply in replies)
    assert outcomes == ["invalid_key", "invalid_key", "replaced"]


def test_the_rules_need_no_key_and_with_one_are_the_rooms_own(server):
    host, _, (key, _) = server.agents(game="classic", salary=321)
    assert "take_loan" in host.tool("get_rules")
    own = host.tool("get_rules", agent_key=key)
    assert "$321" in own and "take_loan" not in own
    assert host.tool("get_rules", topic="nothing")["error"] == "bad_payload"


def test_the_longest_wait_is_as_described():
    assert waits.MAX_WAIT_SECONDS == 50 and "At most 50," in str(TOOLS)


def test_a_turn_is_cheap_for_a_model():
    plain = agent_cost.measure({}, games=3)
    assert plain.bytes / plain.turns <= 3000
    thrifty = agent_cost.measure({"wait": True, "orders": True}, games=3)
    assert thrifty.calls / thrifty.turns <= 1 and thrifty.bytes / thrifty.turns <= 2000
    judging = agent_cost.measure({"lists": True, "orders": True}, "banker", 4, judges=True)
    assert judging.calls / judging.turns < 1 and judging.bytes / judging.turns < 2000


def test_the_fixed_texts_are_within_15_percent_of_release_1():
    sizes = agent_cost.fixed_text().values()
    for size, first in zip(sizes, (3796, 736, 727, 10944), strict=True):
        assert size <= 1.15 * first


def test_the_public_state_has_every_field_that_the_manual_promises():
    game = scenario("mortgage", players=2, owns={"p1": {"boardwalk": 0}}, dice=[(2, 4)])
    game.apply("p1", "create_ipo", {"ticker": "A", "properties": ["boardwalk"]})
    game.apply("p1", "take_loan", {"amount": 10, "term": 5})
    game.apply("p1", "propose_trade", {"to": "p2", "give": {"cash": 1}})
    game.apply("p1", "roll_dice")
    game.apply("p1", "start_auction")
    public = game.public()
    manual = (ROOT / "docs/agents.md").read_text("utf-8").split("### The public state")[1]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", manual.split("## Errors")[0], re.M)
    assert len(rows) > 9
    for names, holds in rows:
        shapes = re.findall(r"\{(.*?)\}", holds)
        for name, shape in zip_longest(re.findall(r"\w+", names), shapes):
            value = list(public[name].values()) if name == "deeds" else public[name]
            if shape and value:
                assert set(shape.split(", ")) <= set(value[0] if type(value) is list else value)


def test_the_manual_shows_the_real_tools_state_and_refusal():
    rows = ["| Tool or argument | What a model is told |", "|---|---|"]
    for tool in TOOLS:
        schema = tool["input_schema"]
        names = [
            name + "?" * (name not in schema.get("required", ())) for name in schema["properties"]
        ]
        rows.append(f"| **`{tool['name']}({', '.join(names)})`** | {tool['description']} |")
        own = (
            item for item in schema["properties"].items() if item[0] not in ("agent_key", "detail")
        )
        rows += [f"| `{name}` | {field['description']} |" for name, field in own]
    assert_current("docs/agents.md", "tools", "\n".join(rows))

    owns = {"p1": {"park-place": 0, "boardwalk": 0}, "p2": {"baltic-ave": 0}}
    game = scenario("mortgage", players=2, owns=owns, dice=[(2, 4)])
    game.apply("p1", "roll_dice")
    fields = [f"{json.dumps(name)}: {json.dumps(v)}" for name, v in game.state("p1").items()]
    assert_current("docs/agents.md", "state", "```json\n{" + ",\n ".join(fields) + "}\n```")

    with pytest.raises(ActionError) as refused:
        game.apply("p1", "take_loan", {"amount": 900, "term": 5})
    refusal = {"error": refused.value.code, "message": refused.value.message}
    refusal["legal_actions"] = game.legal_types("p1")
    assert_current("docs/agents.md", "refusal", f"```json\n{json.dumps(refusal)}\n```")
