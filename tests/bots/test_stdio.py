"""`arena mcp` as a process, behind the official stdio client or bare pipes."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from arena.engine.errors import ArenaError
from benchmarks.plain_agent import OVER, play
from tests.cli.helpers import invoke
from tests.servers import ARENA, PATIENCE, LiveServer, tool_call, until

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}}
HELLO |= {"clientInfo": {"name": "test", "version": "1"}}


class Piped:
    """`arena mcp` after the handshake, for a client that writes its own JSON-RPC."""

    def __init__(self, process):
        self.process = process
        self.welcome = self.ask("initialize", HELLO)["result"]
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def send(self, message):
        self.process.stdin.write(json.dumps(message) + "\n")
        self.process.stdin.flush()

    def ask(self, method, params=None):
        self.send({"jsonrpc": "2.0", "id": "asked", "method": method, "params": params or {}})
        reply = json.loads(self.process.stdout.readline())
        assert reply.pop("id") == "asked"
        return reply

    def tool(self, name, **arguments):
        reply = self.ask("tools/call", {"name": name, "arguments": arguments})
        return json.loads(reply["result"]["content"][0]["text"])

    def leave(self):
        """Close its input, and return its exit status and the lines of its errors."""
        errors = self.process.communicate(timeout=PATIENCE)[1]
        return self.process.returncode, errors.splitlines()


@contextmanager
def piped(url):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*ARENA, "mcp", "--url", url], encoding="utf-8", **pipes) as process:
        try:
            yield Piped(process)
        finally:
            process.kill()


@pytest.mark.anyio
async def test_two_seats_play_a_whole_game_through_one_command(server, tmp_path):
    host, room, keys = server.agents(round_limit=4)
    command = StdioServerParameters(
        command=sys.executable, args=[*ARENA[1:], "mcp", "--url", server.url]
    )
    played = []

    async def seat(key):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, {"agent_key": key, **arguments})
            return json.loads(result.content[0].text)

        played.append(await play(call, wait=True))

    with (tmp_path / "errors").open("w") as errors:
        async with Client(stdio_client(command, errors)) as client, Client(server.mcp_url) as http:
            assert client.protocol_version == http.protocol_version == "2026-07-28"
            assert (client.server_info, client.instructions) == (
                http.server_info,
                http.instructions,
            )
            assert await client.list_tools() == await http.list_tools()
            assert await client.call_tool("get_rules") == await http.call_tool("get_rules")
            with pytest.raises(MCPError, match="64 KB"):
                await client.call_tool("get_rules", {"topic": "x" * 70_000})
            async with anyio.create_task_group() as seats:
                for key in keys:
                    seats.start_soon(seat, key)
    assert [state["status"] in OVER and moves > 5 for state, moves in played] == [True, True]
    assert host.get(f"/api/rooms/{room['id']}")["status"] == "ended"
    assert (tmp_path / "errors").read_text() == ""


def test_an_old_client_gets_what_it_would_over_http_and_can_cancel_and_leave(server):
    host, _, (key, waiter) = server.agents()
    path = "/api/mcp?schema=strict"

    def over_http(method, params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = host.request("POST", path, content=json.dumps(message)).json()
        return {name: value for name, value in reply.items() if name != "id"}

    def a_wait_is_open():
        return server.rooms.context.open_waits

    def open_wait(id):
        client.send(tool_call("wait_for_turn", {"agent_key": waiter}) | {"id": id})
        until(a_wait_is_open, "the wait to open")

    def gift(amount):
        payload = {"to": "p2", "amount": amount}
        return {"agent_key": key, "type": "send_money", "payload": payload, "dry_run": True}

    with piped(server.url + path) as client:
        assert client.welcome == over_http("initialize", HELLO)["result"]
        assert client.ask("tools/list") == over_http("tools/list", {})
        for name, arguments in [
            ("get_game_state", {"agent_key": key, "detail": None, "é\u2028\x1b": [None]}),
            ("get_game_state", json.dumps({"agent_key": key})),
            ("get_game_state", {"agent_key": "mbagent_wrong"}),
            ("get_game_state", [key]),
            ("functions.get_rules", None),
            ("no such tööl", {}),
            *(("take_action", gift(n)) for n in (5, "5", 1.005, True, 10**30)),
        ]:
            params = {"name": name, "arguments": arguments}
            assert client.ask("tools/call", params) == over_http("tools/call", params), params
        for amount in (float("inf"), float("nan")):
            refusal = client.tool("take_action", **gift(amount))
            assert refusal["error"] == "bad_payload" and "missing" not in refusal["message"]

        open_wait(7)
        cancel = {"method": "notifications/cancelled", "params": {"requestId": 7}}
        client.send({"jsonrpc": "2.0"} | cancel)
        until(lambda: not a_wait_is_open(), "the wait to end")
        # Had the wait run out instead, its reply would be the next line.
        assert client.ask("ping")["result"] == {}
        open_wait(8)
        output, errors = client.process.communicate(timeout=PATIENCE)
    assert (client.process.returncode, errors) == (0, "") and "woke_because" not in output


def test_it_starts_before_the_server_outlasts_it_and_ends_on_a_signal(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        with piped(f"127.0.0.1:{port}") as client:
            assert len(client.ask("tools/list")["result"]["tools"]) == 5
            deaf.close()
            with closing(LiveServer(tmp_path, arena_port=port)) as server:
                key = server.agents()[2][0]
                assert client.tool(
                    "take_action", agent_key=key, type="say", payload={"text": "Hi"}
                )["ok"]
            refusal = client.tool("take_action", agent_key=key, type="resign")
            with closing(LiveServer(tmp_path, arena_port=port)):
                assert client.tool("get_game_state", agent_key=key)["state_version"] == 1
            client.process.send_signal(signal.SIGTERM)
            client.process.wait(PATIENCE)  # though its input is still open
            status, errors = client.leave()
    away, back = (line.removeprefix("arena: ") for line in errors[:2])
    assert status == 130 and errors[2:] == errors[:2]
    assert f"No arena answers at http://127.0.0.1:{port}/api/mcp" in away and "arena serve" in away
    assert back.endswith("answers now.")
    assert (refusal["error"], refusal["message"]) == ("busy", f"{away} No move was made.")


def test_it_fails_if_it_never_reached_an_arena(server):
    with piped(f"{server.url}/elsewhere") as client:
        status, [error] = client.leave()
    assert status == 1 and "is not an arena" in error


@pytest.mark.parametrize("stream", ["__stdin__", "__stdout__"])
def test_a_closed_stream_is_named(server, monkeypatch, stream):
    monkeypatch.setattr(sys, stream, None)
    with pytest.raises(ArenaError, match="Standard input or output is closed"):
        invoke("mcp", "--url", server.url)


@pytest.mark.parametrize(
    ("url", "said"),
    [("ftp://localhost", "is not an address"), ("localhost:1?schema=x", "plain or strict")],
)
def test_an_address_that_can_never_work_is_refused_at_once(url, said):
    with pytest.raises(ArenaError, match=said):
        invoke("mcp", "--url", url)
