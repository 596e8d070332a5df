"""`arena serve`: the server."""

import typer

from arena.cli.flags.server import Db, Host, Port, PublicUrl
from arena.cli.output.terminal import say
from arena.cli.reviewer import review_game
from arena.cli.serving import load_settings, open_roster


def serve(
    host: Host = None, port: Port = None, db: Db = None, public_url: PublicUrl = None
) -> None:
    """Host rooms for people, agents and bots."""
    settings = load_settings(host, port, db, public_url)

    from spectator.server import run, serving

    async def main() -> None:
        async with serving(settings, await open_roster(settings), reviewer=review_game) as server:
            lines = [f"Page: {server.url}", f"MCP:  {server.mcp_url}"]
            if settings.public_url:
                lines.append(f"Listening at {server.local_url}")
            elif server.listener.is_open_to_all:
                lines.append("Other machines use this one's IP number in place of 127.0.0.1.")
            if not settings.database_url:
                lines.append(f"Data: {settings.database}")
            say(*lines, "Ctrl-C stops the server and loses nothing.")
            await server.stopped()

    run(main)


def register(app: typer.Typer) -> None:
    app.command()(serve)
