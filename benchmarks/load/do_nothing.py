"""The baselines: a tool that does nothing, on the mcp library and bare uvicorn."""

import socket
import sys
from typing import Any

import uvicorn
from mcp import types
from mcp.server import MCPServer
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from benchmarks.load.client import LOOPBACK
from spectator.runtime.process import run


def nothing(size: int) -> str:
    return '"' + "x" * (size - 2) + '"'


async def _answer(
    _context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    text = nothing(**params.arguments or {})
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


def leanest() -> StreamableHTTPSessionManager:
    """Serve it from the low-level server with no tracing or schema check, as the arena does."""
    server = Server("nothing", get_tool_input_schema=lambda _name: None, on_call_tool=_answer)
    server.middleware.clear()
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)


def ordinary() -> StreamableHTTPSessionManager:
    """Serve it as a decorated function on MCPServer, as the library's manual has it."""
    server = MCPServer("nothing", subscriptions=False, log_level=None)

    @server.tool("nothing", structured_output=False)
    async def tool(size: int) -> str:
        return nothing(size)

    settings = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(stateless_http=True, json_response=True, transport_security=settings)
    return server.session_manager


KINDS = {"leanest": leanest, "ordinary": ordinary}


async def serve() -> None:
    sessions = KINDS[sys.argv[1]]()
    app = StreamableHTTPASGIApp(sessions)
    config = uvicorn.Config(app, lifespan="off", log_config=None, timeout_keep_alive=600)
    with socket.create_server((LOOPBACK, 0)) as bound:
        print(f"http://{LOOPBACK}:{bound.getsockname()[1]}")
        async with sessions.run():
            await uvicorn.Server(config).serve([bound])


if __name__ == "__main__":
    run(serve)
