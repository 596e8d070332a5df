"""The five tools as an MCP endpoint: Streamable HTTP, stateless, answering in JSON."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Final

import anyio
from mcp import MCPError, types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from arena.engine.model.definition import Definition
from arena.rooms.registry import Rooms
from arena.tools.calls import CallLimiter, ToolReply, call_tool
from arena.tools.server import TOOLS_BY_SCHEMA, UNKNOWN_SCHEMA, Context, make_server, text_result

# The library refuses clients that leave these out, though there is only one thing they can mean.
_ASSUMED_HEADERS: Final = {
    b"accept": b"application/json, text/event-stream",
    b"content-type": b"application/json",
}


class McpEndpoint:
    """The ASGI app that serves the tools. Whoever mounts it must check Host and Origin."""

    def __init__(
        self, rooms: Rooms, default_game: Definition, limiter_for: Callable[[Scope], CallLimiter]
    ) -> None:
        self._rooms = rooms
        self._default_game = default_game
        self._limiter_for = limiter_for
        server = make_server(self._list_tools, self._call_tool)
        self._sessions = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    def running(self) -> AbstractAsyncContextManager[None]:
        """Return the context manager inside which it can serve."""
        return self._sessions.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        kept = [header for header in scope["headers"] if header[0] not in _ASSUMED_HEADERS]
        scope["headers"] = [*kept, *_ASSUMED_HEADERS.items()]
        await self._sessions.handle_request(scope, receive, send)

    async def _list_tools(self, context: Context, _params: object) -> types.ListToolsResult:
        assert isinstance(context.request, Request)
        schema = context.request.query_params.get("schema", "")
        if schema not in TOOLS_BY_SCHEMA:
            raise MCPError(types.INVALID_PARAMS, UNKNOWN_SCHEMA)
        return types.ListToolsResult(tools=TOOLS_BY_SCHEMA[schema])

    async def _call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        assert isinstance(context.request, Request)
        limiter = self._limiter_for(context.request.scope)
        call = call_tool(self._rooms, self._default_game, limiter, params.name, params.arguments)
        # A quick call is not worth the task that watches its client, which costs 0.01 ms.
        may_wait = "wait" in f"{params.name} {params.arguments}"
        reply = await (_unless_hung_up(context.request, call) if may_wait else call)
        return text_result(reply.text, reply.is_error)


async def _unless_hung_up(request: Request, call: Awaitable[ToolReply]) -> ToolReply:
    """Await the call, but cancel it if its client hangs up, to free its place among the waits."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        scope.cancel()

    with anyio.CancelScope() as scope:
        watcher = asyncio.create_task(watch())
        try:
            return await call
        finally:
            watcher.cancel()
    return ToolReply("The client has gone.", is_error=True)
