"""The flags and first steps of every command that starts a server."""

import os
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from arena.players.roster import Roster
    from spectator.settings import Settings

Host = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="127.0.0.1 unless given; 0.0.0.0 lets other machines in."),
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="N", help="Usually 8000; 0 picks a free one."),
]
Db = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A SQLite file or a postgresql:// address (DATABASE_URL)."),
]
PublicUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The address that a tunnel or proxy gives this server."),
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def load_settings(
    host: str | None = None,
    port: int | None = None,
    db: str | None = None,
    public_url: str | None = None,
) -> "Settings":
    from spectator.settings import Settings

    return Settings.load(arena_host=host, arena_port=port, database_url=db, public_url=public_url)


def private_settings(port: int | None) -> "Settings":
    """For this machine alone and this run alone, whatever the environment says of a real server."""
    from spectator.settings import IN_MEMORY

    settings = load_settings("127.0.0.1", port, IN_MEMORY)
    return settings.model_copy(
        update={"public_url": None, "rate_limits": False, "arena_seats": None}
    )


async def open_roster(settings: "Settings") -> "Roster":
    from bots.roster import load_roster

    roster = load_roster(settings.arena_seats)
    await roster.check()
    return roster


def show(url: str, no_browser: bool) -> None:
    # With no screen, Linux would start a text browser in this very terminal.
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    if not no_browser and (sys.platform != "linux" or any(map(os.environ.get, screens))):
        # Some launchers return only when the browser closes.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
