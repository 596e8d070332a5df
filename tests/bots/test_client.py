"""The loop over HTTP, through the official MCP client."""

import json
import socket

import anyio
import pytest

from arena.engine.errors import ActionError, ArenaError
from arena.players.protocol import SeatContext
from bots.remote.client import HttpTools, connected, mcp_address, play_over_http
from bots.runtime.bot_player import BotPlayer
from tests.bots.tables import Passive

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("http://localhost:8000", "http://localhost:8000/api/mcp"),
        (" localhost:8000/ ", "http://localhost:8000/api/mcp"),
        ("https://localhost/arena/api/mcp/", "https://localhost/arena/api/mcp"),
    ],
)
def test_the_servers_address_will_do(url, address):
    assert mcp_address(url) == address


@pytest.mark.parametrize(
    "url",
    ["", "ftp://localhost", "localhost:port", "http://[", "a b", "127.0.0.300", "local..host"],
)
def test_what_is_no_address_is_refused(url):
    with pytest.raises(ArenaError, match="is not an address"):
        mcp_address(url)


async def test_a_wrong_key_is_one_plain_error(server):
    with pytest.raises(ActionError) as raised:
        await play_over_http(BotPlayer(Passive), server.url, "mbagent_wrong")
    assert raised.value.code == "invalid_key"


async def test_a_wrong_address_is_one_plain_error(server, monkeypatch):
    monkeypatch.setattr("bots.remote.client.FIRST_CONTACT_SECONDS", 0.05)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url in (f"127.0.0.1:{deaf.getsockname()[1]}", f"{server.url}/elsewhere"):
            with pytest.raises(ArenaError, match="No arena answers at"):
                await play_over_http(BotPlayer(Passive), url, "mbagent_any")


class Lossy:
    """A connection on which the first answer to every action is lost after the server has acted."""

    def __init__(self, connection):
        self.connection, self.tries = connection, []

    async def call(self, tool, **arguments):
        answer = await self.connection.call(tool, **arguments)
        if tool == "take_action":
            self.tries.append(arguments["action_id"])
            if self.tries.count(arguments["action_id"]) == 1:
                raise ActionError("busy", "Lost.")
        return answer


async def test_a_lost_answer_is_asked_for_again_and_acts_once(server):
    host, room, keys = server.agents(round_limit=2, strict_order=True)
    async with connected(server.url) as connection, anyio.create_task_group() as tasks:
        lossy = Lossy(connection)
        context = SeatContext(HttpTools(lossy, keys[0]))
        tasks.start_soon(BotPlayer(Passive).play, context)
        await play_over_http(BotPlayer(Passive), server.url, keys[1])

    record = host.request("GET", f"/api/rooms/{room['id']}/record").text.splitlines()
    own = [step for step in map(json.loads, record) if step.get("seat") == "p1"]
    assert len(lossy.tries) == 2 * len(own) > 0
    assert context.usage.faults == {}
