"""What `arena mcp` does: serves the five tools on standard input and output."""

import logging
from urllib.parse import parse_qs

from mcp.server.stdio import stdio_server

from arena.engine.errors import ArenaError
from arena.tools.server import TOOLS_BY_SCHEMA, UNKNOWN_SCHEMA, make_server
from bots.remote.client import mcp_address
from bots.remote.relay import open_relay
from bots.remote.reporting import Report


async def serve_stdio(url: str, report: Report) -> bool:
    """Pass calls on to the arena until the client leaves, and return whether it ever answered."""
    address = mcp_address(url)
    schema = parse_qs(url.strip().partition("?")[2]).get("schema", [""])[-1]
    if schema not in TOOLS_BY_SCHEMA:
        raise ArenaError(UNKNOWN_SCHEMA)
    # The library logs a traceback for each failure that the relay reports in one line.
    logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
    async with open_relay(address, schema, report) as relay:
        await relay.look_for_arena()
        server = make_server(relay.list_tools, relay.call_tool)
        if relay.identity:  # it may be of another release
            server.version, server.instructions = relay.identity.version, relay.instructions
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        except* BrokenPipeError:
            pass  # the client left without waiting for a reply
    return relay.identity is not None
