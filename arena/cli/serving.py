"""The first steps of every command that starts a server: settings, roster and browser."""

import os
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.players.roster import Roster
    from spectator.settings import Settings


def load_settings(
    host: str | None = None,
    port: int | None = None,
    db: str | None = None,
    public_url: str | None = None,
) -> "Settings":
    """Return the server's settings from the environment, with these flags laid over them."""
    from spectator.settings import Settings

    return Settings.load(arena_host=host, arena_port=port, database_url=db, public_url=public_url)


def private_settings(port: int | None) -> "Settings":
    """Return settings for this machine and this run alone, whatever the environment says."""
    from spectator.settings import IN_MEMORY

    settings = load_settings("127.0.0.1", port, IN_MEMORY)
    return settings.model_copy(
        update={"public_url": None, "rate_limits": False, "arena_seats": None}
    )


async def open_roster(settings: "Settings") -> "Roster":
    """Load the players that the server offers, and check its LLM seats with their providers."""
    from bots.roster import load_roster

    roster = load_roster(settings.arena_seats)
    await roster.check()
    return roster


def open_in_browser(url: str, no_browser: bool) -> None:
    """Open a page in the user's browser, unless that is unwanted or there is no screen."""
    # With no screen, Linux would start a text browser in this very terminal.
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    if not no_browser and (sys.platform != "linux" or any(map(os.environ.get, screens))):
        # Some launchers return only when the browser closes.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
