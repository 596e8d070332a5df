"""`arena mcp`: the five tools for a client that speaks only stdio."""

import os
import sys
from typing import Annotated

import typer

from arena.cli.flags.common import INTERRUPTED
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError


def mcp(
    url: Annotated[str, typer.Option(help="The server's address, or its MCP address.")],
) -> None:
    """Serve the five tools on stdio, and pass each call on to a server."""
    import anyio

    from bots.remote.stdio import serve_stdio
    from spectator.runtime.signals import stopping_with

    def report(line: str) -> None:
        say(f"arena: {line}", err=True)

    if sys.__stdin__ is None or sys.__stdout__ is None:
        raise ArenaError("Standard input or output is closed. Let an MCP client start the command.")
    if sys.stdin.isatty():
        report("This command is for an MCP client to start, as SETUP.md shows. Ctrl-C ends it.")
    # The thread that reads standard input cannot be cancelled, and there is nothing to save.
    with stopping_with(lambda: os._exit(INTERRUPTED)):
        if not anyio.run(serve_stdio, url, report):
            raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command()(mcp)
