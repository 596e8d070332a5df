"""Whatever is sent to a route or a tool, the answer is a clear refusal and never a 500."""

import json
import logging
import re
import secrets

import pytest

from arena.tools.catalog import TOOLS
from tests.servers import tool_call
from tests.spectator.every_route import TABLE, World, delete_tournaments

MALFORMED = [
    b"{",
    b"\xff\xfe{\0}\0",
    b'{"name": "\xff"}',
    b"[]",
    b"null",
    b'"text"',
    b'{"a": NaN}',
    b'{"a": ' + b"9" * 5000 + b"}",
    b"[" * 30_000,
    b'{"a":' * 5000 + b"1" + b"}" * 5000,
    b" " * 70_000,
]
ODD_VALUES = [
    None,
    True,
    -1,
    1e308,
    10**30,
    float("nan"),
    "",
    " ",
    "\0\n\u202e",
    "\ud800",
    "../../pyproject.toml",
    "x" * 50_000,
    "[" * 20_000,
    [],
    [[None]],
    {"": {"": []}},
    {"pace": 1e308, "loan_rates": {"x": []}},
]
ODD_PARTS = ["%00", "%ff", "%ed%a0%80", "..%2f..%2fpyproject.toml", "9" * 5000, "-1", "\u00b2"]
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


@pytest.fixture(scope="module")
def host(server):
    return server.host()


@pytest.fixture(autouse=True)
def nothing_crashes(caplog, host):
    yield
    delete_tournaments(host)
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


def status_of(visitor, method, path, **sent):
    with visitor.opened(method, path, **sent) as response:
        what = f"{method} {path[:80]} {str(sent)[:200]}"
        assert response.status_code < 500, what
        if response.is_client_error:
            refusal = json.loads(response.read())
            detail = refusal["error"] if "jsonrpc" in refusal else refusal
            assert detail["message"] and len(response.content) < 4000, what
        return response.status_code


@pytest.mark.parametrize("route", [route for route in TABLE if "sign-out" not in route])
def test_every_route_refuses_nonsense(server, host, route):
    world = World(server, host, TABLE[route].stage)
    visitor = world.guest if TABLE[route].allowed == {"guest"} else host

    def request(**instead):
        return world.request(route, fresh=secrets.token_hex(4), **instead)

    method, path, body = request()
    for name in re.findall(r"\{(\w+)\}", route):
        for part in ODD_PARTS:
            status_of(visitor, *request(**{name: part})[:2], json=body)
    if method == "GET":
        for part in ODD_PARTS:
            query = "&".join(f"{name}={part}" for name in ("after", "limit", "offset", "topic"))
            status_of(visitor, method, f"{path}?{query}&detail={part}&next={part}")
        return
    for content in MALFORMED:
        status = status_of(visitor, method, path, content=content)
        assert status >= 400 or (body is None and len(content) < 10_000), content[:20]
    for name in body or ():
        for value in ODD_VALUES:
            status_of(visitor, method, path, content=json.dumps(request()[2] | {name: value}))


@pytest.mark.parametrize("header", ["authorization", "cookie", "last-event-id", "host", "range"])
def test_odd_headers(server, host, header):
    world = World(server, host, "playing")
    port = server.url.rpartition(":")[2]
    for value in (b"\xff", b"Bearer \xff", b"9" * 5000, b"-1", b"a:b:[", b"\xb2"):
        value = f"arena_seats_{port}=".encode() + value if header == "cookie" else value
        for path in (world.path, f"{world.path}/events", "/api/me", "/", "/themes.css"):
            status_of(server.visitor(), "GET", path, headers={header: value})


def call_with(host, tool, arguments, modern):
    message, headers = tool_call(tool, arguments), {}
    if modern:
        message["params"]["_meta"] = MODERN
        headers = {"mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call"}
        headers["mcp-name"] = tool
    response = host.request("POST", "/api/mcp", headers=headers, content=json.dumps(message))
    what = f"{tool} {ascii(arguments)[:300]}: {response.text[:300]}"
    assert response.status_code < 500 and len(response.content) < 16_000, what
    if "error" in response.json():
        assert response.json()["error"]["code"] in (-32700, -32600, -32602), what
    elif (result := response.json()["result"]).get("isError"):
        assert json.loads(result["content"][0]["text"])["message"], what


@pytest.mark.parametrize("modern", [False, True], ids=["2025", "2026"])
@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool["name"])
def test_every_tool_refuses_nonsense(server, host, tool, modern):
    world = World(server, host, "waiting" if tool["name"] == "join_game" else "offer")
    usual = {"agent_key": world.key}  # with an offer to answer, it is never kept waiting
    if tool["name"] == "take_action":
        usual |= {"type": "set_orders", "payload": {"auto_roll": False}}
    for value in ODD_VALUES:
        call_with(host, tool["name"], value, modern)
        for name in [*tool["input_schema"]["properties"], str(value)]:
            call_with(host, tool["name"], usual | {name: value}, modern)


def test_every_field_of_every_action_refuses_nonsense(server, host):
    world = World(server, host, "playing")
    world.act("roll_dice")
    actions = host.get(f"{world.path}/reference")["actions"]
    fields = {field["name"]: action["type"] for action in actions for field in action["fields"]}
    assert len(fields) > 15
    for name, kind in fields.items():
        for value in ODD_VALUES:
            body = {"type": kind, "payload": json.dumps({name: value}), "dry_run": True}
            status_of(world.guest, "POST", f"{world.path}/actions", json=body)
