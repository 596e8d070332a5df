"""`arena replay`: watch a record, or check it."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.server import NoBrowser, Port
from arena.cli.output.terminal import say
from arena.cli.serving import open_in_browser, open_roster, private_settings


def replay(
    file: Annotated[Path, typer.Argument(help="A record, from a room or a tournament.")],
    verify: Annotated[
        bool,
        typer.Option(
            "--verify",
            help="Play it again from its seed. Exits 1 on any difference, "
            "and 2 if it was played under other rules.",
        ),
    ] = False,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Open a game's record in the browser, or verify it."""
    from arena.records import verifying
    from arena.records.reading import read_record

    record = read_record(file)
    if verify:
        verdict = verifying.verify(record)
        say(verdict.message)
        raise typer.Exit(verdict.exit_code)

    from spectator.server import run, serving

    settings = private_settings(port)

    async def main() -> None:
        async with serving(settings, await open_roster(settings), port is None) as server:
            room = server.rooms.show_record(record, keep=True)
            page = f"{server.url}/rooms/{room.id}/replay"
            say(f"Replay: {page}", "Ctrl-C stops.")
            open_in_browser(page, no_browser)
            await server.stopped()

    run(main)


def register(app: typer.Typer) -> None:
    app.command()(replay)
