"""The MCP server that offers the five tools, whichever way it is reached."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import Any, Final

from mcp import types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server

from arena.engine.model.definition import Json
from arena.tools.catalog import INSTRUCTIONS, TOOLS, with_plain_schema, with_strict_schema
from arena.tools.client_habits import decoded
from arena.version import VERSION

Context = ServerRequestContext[Any]

SERVER_NAME: Final = "mortgage-arena"
UNKNOWN_SCHEMA: Final = "The schema in the address is plain or strict."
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


TOOLS_BY_SCHEMA: Final = {  # by the `schema` in the address
    "": _listed(TOOLS),
    "plain": _listed(map(with_plain_schema, TOOLS)),
    "strict": _listed(map(with_strict_schema, TOOLS)),
}


def make_server(
    list_tools: Callable[[Context, object], Awaitable[types.ListToolsResult]],
    call_tool: Callable[[Context, types.CallToolRequestParams], Awaitable[types.CallToolResult]],
) -> Server[Any]:
    """Return a server with the arena's name and instructions, which the two functions answer."""
    server = Server(
        SERVER_NAME,
        title="Mortgage Arena",
        version=VERSION,
        instructions=INSTRUCTIONS,
        get_tool_input_schema=lambda _name: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # In place of tracing, which adds a tenth to the library's cost for a call.
    server.middleware[:] = [_decode_arguments]
    return server


def text_result(text: str, is_error: bool) -> types.CallToolResult:
    """Return a tool's result as one block of text.

    Structured output would double the bytes, and some clients then hide the text.
    """
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], is_error=is_error)


async def _decode_arguments(ctx: Context, call_next: CallNext) -> HandlerResult:
    """Pass on arguments that came as JSON text as an object, which the library demands."""
    if ctx.params and isinstance(text := ctx.params.get("arguments"), str):
        ctx = replace(ctx, params={**ctx.params, "arguments": decoded(text or "{}")})
    return await call_next(ctx)
