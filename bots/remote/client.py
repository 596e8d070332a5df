"""The five tools over HTTP, through the official MCP client."""

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp import Client, MCPError
from mcp.types import TextContent

from arena.engine.errors import ActionError, ArenaError, quoted
from arena.engine.model.definition import Json
from arena.players.errors import first_error
from arena.players.protocol import SeatContext, SeatPlayer
from arena.players.spending_cap import SpendingCap
from arena.tools.catalog import MCP_PATH
from bots.remote.reporting import Report, play_reporting
from bots.runtime.backoff import retry

_IN_ANY_REFUSAL = ("error", "message", "legal_actions")
CALL_SECONDS = 120.0  # a wait takes 50, and the room's pace may hold an action before that
FIRST_CONTACT_SECONDS = 5.0


def _silent(line: str) -> None:
    pass


def mcp_address(url: str) -> str:
    """Return a server's MCP address, given that address or the server's own."""
    text = url.strip()
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(parts.geturl()).host.encode("idna")  # what connecting would trip over
    except (ValueError, httpx2.InvalidURL):
        sound = False
    if not sound or not text.isprintable() or " " in text:
        raise ArenaError(f"{quoted(url)} is not an address such as http://localhost:8000.")
    base = parts.path.rstrip("/").removesuffix(MCP_PATH)
    return f"{parts.scheme}://{parts.netloc}{base}{MCP_PATH}"


def new_client(address: str, mode: str = "auto") -> Client:
    """Return an MCP client that allows for long waits, and stays usable after a network error."""
    return Client(
        address,
        mode=mode,
        read_timeout_seconds=CALL_SECONDS,
        validate_tool_results=False,
        keep_open_on_network_error=True,
    )


class Connection:
    """An open MCP client for one server."""

    def __init__(self, client: Client, address: str, report: Report) -> None:
        self._client = client
        self._address = address
        self._report = report
        self._lost = False

    async def call(self, tool: str, /, **arguments: object) -> str:
        """Return a tool's reply as text, or raise its refusal as ActionError.

        A call that cannot get through is refused as `busy`, and can be made again.
        """
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            result = await self._client.call_tool(tool, given)
        except MCPError as error:
            if not self._lost:
                self._report(f"No answer from {self._address}; trying again.")
            self._lost = True
            raise ActionError("busy", f"No answer from {self._address}: {error}") from None
        if self._lost:
            self._report("The server is back.")
        self._lost = False
        text = "".join(part.text for part in result.content if isinstance(part, TextContent))
        if not result.is_error:
            return text
        try:
            refusal = json.loads(text)
            refused = ActionError(refusal["error"], refusal["message"])
            if "done" in refusal:
                refused.progress = {k: v for k, v in refusal.items() if k not in _IN_ANY_REFUSAL}
            raise refused
        except (ValueError, KeyError, TypeError):
            raise ArenaError(f"{self._address} is not an arena: it said {quoted(text)}.") from None


@asynccontextmanager
async def connected(url: str, report: Report = _silent) -> AsyncIterator[Connection]:
    """Open a Connection, or raise ArenaError if no arena answers within a few seconds."""
    address = mcp_address(url)
    mistake: ArenaError | None = None
    async with AsyncExitStack() as stack:
        try:
            client = await retry(
                partial(_open_client, stack, address),
                lambda error: isinstance(error, MCPError),
                first=0.2,
                longest=1.0,
                patience=FIRST_CONTACT_SECONDS,
            )
        except MCPError as error:
            raise ArenaError(
                f"No arena answers at {address} ({error}). Is the server running there?"
            ) from None
        try:
            yield Connection(client, address, report)
        except ArenaError as error:
            mistake = error  # raised here, it would leave the client's task groups wrapped
    if mistake is not None:
        raise mistake


async def _open_client(stack: AsyncExitStack, address: str) -> Client:
    """Return a client that stays open with `stack`, or raise one MCPError and not a group."""
    try:
        return await stack.enter_async_context(new_client(address))
    except* MCPError as errors:
        why = first_error(errors)
    raise why


class HttpTools:
    """The five tools over a Connection, bound to one agent key."""

    in_process = False

    def __init__(self, connection: Connection, key: str, name: str | None = None) -> None:
        self._connection = connection
        self._key = key
        self._name = name

    async def _call(self, tool: str, /, **arguments: object) -> Json:
        reply: Json = json.loads(
            await self._connection.call(tool, agent_key=self._key, **arguments)
        )
        return reply

    async def join_game(self, player_name: str | None = None) -> Json:
        return await self._call("join_game", player_name=player_name or self._name)

    async def get_game_state(self, detail: str | None = None) -> Json:
        return await self._call("get_game_state", detail=detail)

    async def take_action(self, type: str, payload: object = None, **how: Any) -> Json:
        extra = how.pop("extra", None) or {}
        return await self._call("take_action", type=type, payload=payload, **extra, **how)

    async def wait_for_turn(
        self, timeout_seconds: float | None = None, detail: str | None = None
    ) -> Json:
        return await self._call("wait_for_turn", timeout_seconds=timeout_seconds, detail=detail)

    async def get_rules(self, topic: str | None = None) -> str:
        return await self._connection.call("get_rules", agent_key=self._key, topic=topic)


async def play_over_http(
    player: SeatPlayer,
    url: str,
    key: str,
    *,
    name: str | None = None,
    seed: int = 0,
    spending_cap: SpendingCap | None = None,
    report: Report = _silent,
) -> Json:
    """Play the seat of an agent key, and return the state in which it was left."""
    async with connected(url, report) as connection:
        context = SeatContext(HttpTools(connection, key, name), seed, spending_cap=spending_cap)
        return await play_reporting(player, context, report)
