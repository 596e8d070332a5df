"""Passes an MCP client's requests on to an arena, which may be away or not yet started."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Final, TypeVar
from urllib.parse import urlsplit

import anyio
import httpx2
from mcp import Client, MCPError, types
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError
from pydantic import ValidationError

from arena.engine.errors import quoted
from arena.tools.client_habits import tool_name
from arena.tools.server import SERVER_NAME, TOOLS_BY_SCHEMA, text_result
from bots.remote.client import FIRST_CONTACT_SECONDS, new_client
from bots.remote.reporting import Report
from bots.runtime.backoff import retry

T = TypeVar("T")

# This version has no handshake, so one client outlasts the server's restarts.
_PROTOCOL: Final = "2026-07-28"
PATIENCE_SECONDS = 3.0  # with the longest wait, still under the minute that clients allow a call
_MAYBE_MOVED: Final = (
    "The move may have been made: look with get_game_state, or send it with the same action_id."
)


class _NoArenaError(Exception):
    """No arena answered. `sent` says whether one may have got the request all the same."""

    def __init__(self, message: str, sent: bool = False) -> None:
        super().__init__(message)
        self.sent = sent


class Relay:
    """Stands for an arena before a client, and reports once each time that it goes or comes."""

    def __init__(self, client: Client, address: str, schema: str, report: Report) -> None:
        self._client = client
        parts = urlsplit(address)
        # A model reads the errors, so they leave out a proxy's password.
        self._address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        self._schema = schema
        self._report = report
        self._answering = False
        self._reported: str | None = None
        self.identity: types.Implementation | None = None  # None until an arena has answered
        self.instructions: str | None = None

    async def look_for_arena(self) -> None:
        """Try once to reach the arena, and report if that fails."""
        try:
            await self._identify()
        except _NoArenaError as failure:
            self._report_once(failure)
        except MCPError:
            pass  # its rate limit, which the client's first call will meet

    async def list_tools(self, _context: object, _params: object) -> types.ListToolsResult:
        """Return the arena's tools, or this release's while it is away: a client asks only once."""
        if self._answering:
            with suppress(_NoArenaError), anyio.move_on_after(FIRST_CONTACT_SECONDS):
                listed = await self._send(self._client.session.list_tools)
                return types.ListToolsResult(tools=listed.tools)
        return types.ListToolsResult(tools=TOOLS_BY_SCHEMA[self._schema])

    async def call_tool(
        self, _context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        """Return the arena's reply, or refuse as `busy`. What may have arrived is not repeated."""
        # The library would send 1e999 or NaN as null, which can mean "all of it". Text is refused.
        arguments = json.loads(json.dumps(params.arguments), parse_constant=str)
        call = partial(self._client.session.call_tool, params.name, arguments)
        try:
            result = await retry(
                partial(self._send, call),
                lambda error: isinstance(error, _NoArenaError) and not error.sent,
                first=0.2,
                longest=1.0,
                patience=PATIENCE_SECONDS,
            )
        except _NoArenaError as failure:
            self._report_once(failure)
            message = str(failure)
            if tool_name(params.name) == "take_action":
                message += f" {_MAYBE_MOVED if failure.sent else 'No move was made.'}"
            refusal = {"error": "busy", "message": message, "legal_actions": []}
            return text_result(json.dumps(refusal, separators=(",", ":")), is_error=True)
        return types.CallToolResult(content=result.content, is_error=result.is_error)

    async def _send(self, request: Callable[[], Awaitable[T]]) -> T:
        if not self._answering:
            await self._identify()  # first, so that no key goes to what is no arena
        try:
            return await request()
        except MCPError as error:
            if _is_refusal(error):
                raise
            self._answering = False
            sent = not isinstance(error.__cause__, httpx2.ConnectError)
            raise _NoArenaError(self._away(), sent) from None

    async def _identify(self) -> None:
        """Ask what answers at the address, and raise _NoArenaError unless it is an arena."""
        try:
            with anyio.fail_after(FIRST_CONTACT_SECONDS):
                found = await self._client.session.send_discover(_PROTOCOL)
            discovered = types.DiscoverResult.model_validate(found)
            identity = types.Implementation.model_validate(
                (discovered.meta or {}).get(types.SERVER_INFO_META_KEY)
            )
        except (ConnectionClosedError, RequestTimeoutError, TimeoutError) as error:
            if (cause := str(error.__cause__)).startswith("[SSL"):
                raise _NoArenaError(
                    f"No secure connection to {self._address} can be made: {cause}. "
                    "If the server has no certificate, begin --url with http://."
                ) from None
            raise _NoArenaError(self._away()) from None
        except MCPError as error:
            if _is_refusal(error) and error.code != types.INVALID_PARAMS:
                raise
            raise _NoArenaError(self._no_arena(quoted(error.message))) from None
        except ValidationError:
            raise _NoArenaError(self._no_arena("it does not say what it is")) from None
        if identity.name != SERVER_NAME:
            raise _NoArenaError(self._no_arena(f"it is {quoted(identity.name)}"))
        if self._reported:
            self._report(f"The arena at {self._address} answers now.")
        self._answering, self._reported = True, None
        self.identity, self.instructions = identity, discovered.instructions

    def _away(self) -> str:
        return (
            f"No arena answers at {self._address}. Start it with `arena serve`, or correct --url. "
            "Calls go through as soon as it is up."
        )

    def _no_arena(self, why: str) -> str:
        return (
            f"What answers at {self._address} is not an arena ({why}). Give --url the address "
            "that `arena serve` prints, and see that the server is running."
        )

    def _report_once(self, failure: _NoArenaError) -> None:
        if self._reported != str(failure):
            self._reported = str(failure)
            self._report(self._reported)


def _is_refusal(error: MCPError) -> bool:
    """Return whether an arena sent the error, and not a proxy or the client's own library."""
    return error.code == types.INVALID_PARAMS or (
        isinstance(error.data, dict) and "error" in error.data
    )


@asynccontextmanager
async def open_relay(address: str, schema: str, report: Report) -> AsyncIterator[Relay]:
    """Open a Relay to an MCP address, for the tools in one of the forms in TOOLS_BY_SCHEMA."""
    async with new_client(address + f"?schema={schema}" * bool(schema), _PROTOCOL) as client:
        yield Relay(client, address, schema, report)
