"""Plays a seat with the Python client of mcp 1.x: play_mcp1.py KEY URL|COMMAND..."""

import asyncio
import json
import os
import sys
from importlib.metadata import version

from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.plain_agent import play


async def main(key, command, *args):
    assert version("mcp").startswith("1.")
    transport = (
        stdio_client(StdioServerParameters(command=command, args=args, env=dict(os.environ)))
        if args
        else streamable_http_client(command)
    )
    async with transport as streams, ClientSession(*streams[:2]) as session:
        await session.initialize()
        assert len((await session.list_tools()).tools) == 5

        async def call(tool, **arguments):
            result = await session.call_tool(tool, {"agent_key": key, **arguments})
            return json.loads(result.content[0].text)

        state, moves = await play(call)
    print(f"{state['status']} after {moves} moves")


asyncio.run(main(*sys.argv[1:]))
