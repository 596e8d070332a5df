"""What clients do to a call costs the model nothing, and nothing meant is dropped in silence."""

import json

import pytest

from arena import ActionError
from arena.tools.catalog import TOOLS
from arena.tournament.running.changes import ChangeSignal
from arena.tournament.running.remote_entrants import RemoteEntrants
from bots.remote.client import HttpTools, connected
from tests.servers import tool_call

HELLO = {"type": "say", "payload": {"text": "Hello"}}
PAY = {"type": "send_money", "payload": {"to": "p2", "amount": 5}}
FILLERS = {"string": "", "boolean": False, "integer": 0, "number": 0, "object": {"json": ""}}
FILLERS["array"] = [{"type": "", "payload": FILLERS["object"]}]


def listed(visitor, query=""):
    return visitor.post(f"/api/mcp{query}", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})


def schemas(visitor, query=""):
    return {tool["name"]: tool["inputSchema"] for tool in listed(visitor, query)["result"]["tools"]}


@pytest.fixture(params=["mcp", "http"])
def act(request, server):
    """Sends take_action for the first seat of a game that is past version 0."""
    host = server.host()
    by_mcp = request.param == "mcp"
    room = host.room(just_watch=by_mcp, options={"pace": 0})
    keys = [host.invite(room)["agent_key"] for _ in "ab"]
    for key in keys:
        host.tool("join_game", agent_key=key)
    host.post(f"/api/rooms/{room['id']}/start")
    host.tool("take_action", agent_key=keys[1], **HELLO)

    def act(**arguments):
        if by_mcp:
            return host.tool("take_action", agent_key=keys[0], **arguments)
        return host.request("POST", f"/api/rooms/{room['id']}/actions", arguments).json()

    act.is_a_person = not by_mcp
    return act


def test_a_clients_fillers_additions_and_wrappers_cost_nothing(act):
    blank = {"note": "", "action_id": "", "expected_version": 0, "dry_run": False, "detail": ""}
    for arguments in (
        PAY | blank,
        PAY | {"toolCallId": "call_1", "sessionId": "s", "action": "sendMessage"},
        PAY | {"wait": "true", "timeout_seconds": "20", "action_id": "null"},
        PAY | {"payload": {"json": json.dumps(PAY["payload"])}},
        PAY | {"amount": 5},
        {"kwargs": json.dumps(PAY)},
    ):
        reply = act(**arguments)
        assert reply.keys() - {"woke_because"} == {"ok", "state"}, reply
    assert reply["state"]["you"]["cash"] == 1500 - 6 * 5


def test_an_argument_that_has_no_effect_is_mentioned_or_refused(act):
    assert "'reason'" in act(**PAY, reason="To be kind")["warning"]
    assert "expected_version of 0" in act(**HELLO, expected_version=0)["warning"]
    assert "does not wait" in act(**PAY, dry_run=True, wait=True)["warning"]
    assert "note was cut" in act(**PAY, note="x" * 2001)["warning"]
    assert "warning" not in act(**PAY, action_id="a")
    again = act(type="send_money", payload={"to": "p2", "amount": 9}, action_id="a")
    assert "nothing was done" in again["warning"]
    for misplaced in ({"amount": 6}, {"issueShares": False}, {"params": {"issue_shares": False}}):
        assert "go inside payload" in act(**PAY, **misplaced)["message"]
    assert act(**PAY, dryrun=True)["error"] == "bad_payload"
    assert act(**HELLO)["state"]["you"]["cash"] == 1500 - 3 * 5


def test_a_gift_is_called_one_in_the_preview_the_reply_and_its_retry(act):
    gift = {"type": "send_money", "payload": PAY["payload"] | {"issue_shares": True}}
    preview = act(**gift, dry_run=True)["dry_run"]
    reply = act(**gift, action_id="gift")
    assert preview["warnings"] == [reply["warning"]]
    assert reply["warning"] == "This $5 is a gift, and buys no shares: p2 issues none."
    assert act(**gift, action_id="gift") == reply
    if act.is_a_person:
        for_people = ["This $5 is a gift, and buys no shares: Agent issues none."]
        assert preview["for_people"]["warnings"] == reply["for_people"]["warnings"] == for_people


def test_then_is_read_however_it_is_sent(act):
    as_text = PAY | {"payload": json.dumps(PAY["payload"])}
    for then, done in (
        ([PAY, PAY], 3),
        (json.dumps([PAY, as_text]), 3),
        ([json.dumps(PAY), PAY | {"payload": {"json": as_text["payload"]}}, None, ""], 3),
        (PAY | {"note": "", "wait": None}, 2),
        ("[]", 1),
        (FILLERS["array"], 1),
        *[(filler, None) for filler in ("", 0, False, "null")],
        (["roll_dice"], 2),
    ):
        reply = act(**PAY, then=then)
        assert (reply.get("done"), "warning" in reply) == (done, False), reply
    assert "must be a list" in act(**HELLO, then="[{")["message"]
    assert "Did you mean then" in act(**HELLO, actions=[PAY])["message"]
    wrong = act(**HELLO, then=[HELLO, {"type": "roll_dice", "payload": {"six": 1}}])
    assert (wrong["entry"], wrong["done"], wrong["stopped_because"]) == (2, 2, "refusal")


def test_a_key_in_a_later_entry_is_never_published(server):
    host, _, (key, other) = server.agents()
    then = [PAY | {"agent_key": key}, {"type": "say", "payload": {"text": key}}]
    reply = host.tool("take_action", agent_key=key, **PAY, then=then)
    assert (reply["entry"], reply["state"]["state_version"]) == (2, 2)
    assert "agent_key alone" in reply["message"] and key not in json.dumps(reply)
    reply = host.tool("take_action", agent_key=key, **PAY, then=[PAY | {"agent_key": other}])
    assert reply["entry"] == 1 and other not in json.dumps(reply)


@pytest.mark.anyio
async def test_a_remote_client_learns_how_far_a_list_got(server):
    _, _, (key, _) = server.agents()
    async with connected(server.url) as connection:
        with pytest.raises(ActionError) as caught:
            await HttpTools(connection, key).take_action(**PAY, then=[{"type": "end_turn"}])
    assert caught.value.progress["done"] == 1


def test_every_tool_takes_a_call_with_every_argument_filled_in(server):
    host, _, (key, _) = server.agents()
    for name, schema in schemas(host).items():
        filled = {arg: FILLERS[field["type"]] for arg, field in schema["properties"].items()}
        filled |= {"agent_key": key} | ({"type": "roll_dice"} if "type" in filled else {})
        result = host.post("/api/mcp", tool_call(f"arena__{name}", json.dumps(filled)))["result"]
        assert not result["isError"], result
        assert "Ignored" not in result["content"][0]["text"]


@pytest.mark.parametrize("depth", [90, 950, 5000])
def test_deep_json_inside_text_is_refused_cleanly(server, depth):
    host, _, (key, _) = server.agents()
    deep = '{"text":' + "[" * depth + "]" * depth + "}"
    for payload in (deep, {"json": deep}):
        reply = host.tool("take_action", agent_key=key, type="say", payload=payload)
        assert reply["error"] == "bad_payload"


def test_the_other_tools_mention_what_they_ignore(server):
    host, _, (key, _) = server.agents()
    assert "'Agent 1'" in host.tool("join_game", agent_key=key, player_name="Ada")["warning"]
    assert "'verbose'" in host.tool("get_game_state", agent_key=key, verbose=True)["warning"]
    assert host.tool("get_rules", subject="loans").endswith("'subject'.")
    assert host.tool("get_rules", topic="definition", subject="loans")["page"] == 1


def test_an_expected_version_of_0_guards_a_seat_that_last_saw_version_0(server):
    host, _, (first, second) = server.agents()
    for key in (first, second):
        host.tool("get_game_state", agent_key=key)
    guarded = HELLO | {"expected_version": 0}
    assert host.tool("take_action", agent_key=first, **guarded).keys() == {"ok", "state"}
    assert host.tool("take_action", agent_key=second, **guarded)["error"] == "stale_version"
    assert host.tool("take_action", agent_key=second, **guarded)["ok"]


def test_no_two_waits_need_be_alike(server):
    host, _, (_, key) = server.agents()
    waiting = {"agent_key": key, "timeout_seconds": 0.001}
    replies = [host.tool("take_action", **waiting, **HELLO, wait=True)]
    for _ in range(5):
        replies.append(host.tool("wait_for_turn", **waiting, wait_id=replies[-1]["wait_id"]))
    assert len({reply["wait_id"] for reply in replies}) == 6
    assert not any("warning" in reply for reply in replies)
    at_once = host.tool("wait_for_turn", agent_key=key, timeout_seconds=0)
    assert at_once["woke_because"] == "timeout" and "0 does not wait" in at_once["warning"]


def test_a_tournament_entrant_can_shorten_and_vary_its_waits(server, monkeypatch, tmp_path):
    monkeypatch.setattr("arena.tournament.running.remote_entrants.HOLD_SECONDS", 3600)
    entrants = RemoteEntrants(tmp_path, ["Ada"], ChangeSignal())
    monkeypatch.setattr(server.rooms, "entrant_hooks", [entrants.join])
    host, key = server.visitor(), entrants.invite("Ada")
    call = {"agent_key": key, "timeout_seconds": 0.01, "toolCallId": "call_1"}
    first = host.tool("join_game", **call)
    second = host.tool("join_game", **call, wait_id=first["wait_id"], player_name="Eve")
    assert (first["status"], second["status"]) == ("wait", "wait")
    assert first["wait_id"] != second["wait_id"]
    assert "warning" not in first and "player_name" in second["warning"]


@pytest.mark.anyio
async def test_a_remote_harness_leaves_unknown_arguments_for_the_room_to_judge(server):
    _, _, (key, _) = server.agents()
    async with connected(server.mcp_url, print) as connection:
        reply = await HttpTools(connection, key).take_action(**HELLO, extra={"self": "me"})
    assert "'self'" in reply["warning"]


def nested(schema):
    yield schema
    for inner in schema.get("properties", {}).values():
        yield from nested(inner)


def test_the_schemas_keep_to_what_gemini_and_strict_mode_take(server):
    visitor = server.visitor()
    usual, plain, strict = (schemas(visitor, f"?schema={name}") for name in ("", "plain", "strict"))
    for name in (tool["name"] for tool in TOOLS):
        for part in nested(usual[name]):
            assert part["type"] != "object" or part["properties"]
        for part in nested(plain[name]):
            assert part.keys() <= {"type", "description", "enum", "properties", "required"}
            assert part["type"] != "object" or part is plain[name]
        assert strict[name]["additionalProperties"] is False
        assert strict[name]["required"] == list(usual[name]["properties"])
        for argument, field in strict[name]["properties"].items():
            assert ("null" in field["type"]) != (argument in usual[name].get("required", ()))
            assert "object" not in field["type"]
    assert "plain or strict" in listed(visitor, "?schema=stirct")["error"]["message"]
