"""The five tools as an MCP endpoint: Streamable HTTP, stateless, answering in JSON."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from importlib.metadata import version
from typing import Any, Final

import anyio
from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from arena.engine.model.definition import Definition, Json
from arena.rooms.registry import Rooms
from arena.tools.calls import CallLimiter, ToolReply, call_tool
from arena.tools.catalog import INSTRUCTIONS, TOOLS, with_plain_schema, with_strict_schema
from arena.tools.client_habits import decoded

_ACTING: Final = ("join_game", "take_action")


def _listed(tools: Iterable[Json]) -> list[types.Tool]:
    return [
        types.Tool(
            **tool,
            # Clients ask their user before each call of a tool that does not say it is harmless.
            annotations=types.ToolAnnotations(
                read_only_hint=tool["name"] not in _ACTING,
                destructive_hint=False,
                open_world_hint=False,
            ),
        )
        for tool in tools
    ]


_LISTED: Final = {  # by the `schema` in the address
    "": _listed(TOOLS),
    "plain": _listed(map(with_plain_schema, TOOLS)),
    "strict": _listed(map(with_strict_schema, TOOLS)),
}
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
        server = Server(
            "mortgage-arena",
            title="Mortgage Arena",
            version=version("mortgage-arena"),
            instructions=INSTRUCTIONS,
            get_tool_input_schema=lambda _name: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # In place of tracing, which adds a tenth to the library's cost for a call.
        server.middleware[:] = [_decode_arguments]
        self._sessions = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    def running(self) -> AbstractAsyncContextManager[None]:
        """Return the context manager inside which it can serve."""
        return self._sessions.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        kept = [header for header in scope["headers"] if header[0] not in _ASSUMED_HEADERS]
        scope["headers"] = [*kept, *_ASSUMED_HEADERS.items()]
        await self._sessions.handle_request(scope, receive, send)

    async def _list_tools(
        self, context: ServerRequestContext[Any], _params: object
    ) -> types.ListToolsResult:
        assert isinstance(context.request, Request)
        schema = context.request.query_params.get("schema", "")
        if schema not in _LISTED:
            raise MCPError(types.INVALID_PARAMS, "The schema in the address is plain or strict.")
        return types.ListToolsResult(tools=_LISTED[schema])

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        assert isinstance(context.request, Request)
        limiter = self._limiter_for(context.request.scope)
        call = call_tool(self._rooms, self._default_game, limiter, params.name, params.arguments)
        # A quick call is not worth the task that watches its client, which costs 0.01 ms.
        may_wait = "wait" in f"{params.name} {params.arguments}"
        reply = await (_unless_hung_up(context.request, call) if may_wait else call)
        # Text alone: structured output doubles the bytes, and some clients then hide the text.
        text = types.TextContent(type="text", text=reply.text)
        return types.CallToolResult(content=[text], is_error=reply.is_error)


async def _decode_arguments(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
    """Pass on arguments that came as JSON text as an object, which the library demands."""
    if ctx.params and isinstance(text := ctx.params.get("arguments"), str):
        ctx = replace(ctx, params={**ctx.params, "arguments": decoded(text or "{}")})
    return await call_next(ctx)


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
