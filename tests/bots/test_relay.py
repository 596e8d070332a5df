"""What `arena mcp` does when something other than an arena's reply comes back."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from mcp import types

from bots.remote.relay import open_relay

pytestmark = pytest.mark.anyio
JSON = "application/json"


class Proxy(BaseHTTPRequestHandler):
    """Passes each request to `server.answer`, and hangs up if that returns nothing."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        headers = {k: v for k, v in self.headers.items() if k.lower().startswith("mcp-")}
        if answer := self.server.answer(json.loads(body), headers):
            status, kind, text = answer
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(monkeypatch):
    monkeypatch.setattr("bots.remote.relay.PATIENCE_SECONDS", 0.01)
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.address = f"http://ada:secret@127.0.0.1:{proxy.server_port}/api/mcp"
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()


async def call(relay, name, **arguments):
    params = types.CallToolRequestParams(name=name, arguments=arguments)
    result = await relay.call_tool(None, params)
    reply = json.loads(result.content[0].text)
    assert result.is_error == ("error" in reply)
    return reply


def rpc(**fields):
    return json.dumps({"jsonrpc": "2.0", "id": 1} | fields)


def discovery(name):
    return {
        "supportedVersions": ["2026-07-28"],
        "capabilities": {},
        "resultType": "complete",
        "_meta": {types.SERVER_INFO_META_KEY: {"name": name, "version": "1"}},
    }


@pytest.mark.parametrize(
    "instead", [None, (502, "text/html", "Bad gateway"), (200, JSON, '{"jsonrpc": "2.0", "res')]
)
async def test_a_move_whose_reply_is_lost_is_not_sent_again(server, proxy, monkeypatch, instead):
    monkeypatch.setattr("bots.remote.relay.PATIENCE_SECONDS", 3)
    host, _, (key, _) = server.agents()

    def answer(message, headers):
        reply = host.request("POST", "/api/mcp", message, headers)
        is_move = message["params"].get("name") == "take_action"
        return instead if is_move else (reply.status_code, JSON, reply.text)

    proxy.answer, reported = answer, []
    async with open_relay(proxy.address, "", reported.append) as relay:
        gift = {"type": "send_money", "payload": {"to": "p2", "amount": 1}}
        refusal = await call(relay, "take_action", agent_key=key, **gift)
        assert refusal["error"] == "busy" and "may have been made" in refusal["message"]
        assert (await call(relay, "get_game_state", agent_key=key))["you"]["cash"] == 1499
    assert [line.split()[:3] for line in reported] == [
        ["No", "arena", "answers"],
        ["The", "arena", "at"],
    ]


@pytest.mark.parametrize(
    "answer",
    [
        (200, "text/html", "<h1>Welcome</h1>"),
        (200, JSON, '{"hello": 1}'),
        (404, "text/plain", "Not here"),
        (501, "text/html", "No POST"),
        (200, JSON, rpc(error={"code": -32601, "message": "Method not found"})),
        (200, JSON, rpc(error={"code": -32602, "message": "Invalid request parameters"})),
        (200, JSON, rpc(result={})),
        (200, JSON, rpc(result=discovery("weather"))),
    ],
)
async def test_what_is_no_arena_is_named_once_and_gets_no_key(proxy, answer):
    received, reported = [], []

    def answering(message, _):
        received.append(message)
        return *answer[:2], answer[2].replace('"id": 1', f'"id": {message["id"]}')

    proxy.answer = answering
    async with open_relay(proxy.address, "", reported.append) as relay:
        await relay.look_for_arena()
        refusal = await call(relay, "join_game", agent_key="mbagent_mine")
    assert reported == [refusal["message"]] and "is not an arena" in reported[0]
    assert "mbagent_mine" not in str(received) and "secret" not in reported[0]
    assert relay.identity is None


async def test_https_to_a_plain_server_is_told_to_use_http(server):
    reported = []
    async with open_relay(server.mcp_url.replace("http", "https"), "", reported.append) as relay:
        await relay.look_for_arena()
    assert len(reported) == 1 and "begin --url with http://" in reported[0]


async def test_a_server_that_never_answers_holds_no_call(proxy, monkeypatch):
    monkeypatch.setattr("bots.remote.relay.FIRST_CONTACT_SECONDS", 0.05)
    over = threading.Event()
    proxy.answer = lambda *_: over.wait() and None
    try:
        async with open_relay(proxy.address, "", print) as relay:
            assert "No arena answers" in (await call(relay, "get_rules"))["message"]
    finally:
        over.set()
