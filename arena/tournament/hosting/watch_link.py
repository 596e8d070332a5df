"""The address at which the command line serves a tournament, kept for when it resumes."""

from pathlib import Path

from pydantic import BaseModel, Field

from arena.accounts.tokens import new_token
from arena.engine.errors import ArenaError
from arena.files.bounded import UnreadableFile, read_json
from arena.files.durable import replace_json

WATCH_LINK_FILE = "watch-link.json"


class WatchLink(BaseModel, frozen=True):
    """A tournament's id, with which anyone may watch it, and the port that it was last on."""

    id: str = Field(default_factory=new_token, pattern="^[0-9a-f]{32}$")
    port: int | None = Field(default=None, ge=1, le=65535)


def read_watch_link(folder: Path) -> WatchLink:
    """Return the link that a folder keeps, or a new one if it keeps none."""
    path = folder / WATCH_LINK_FILE
    try:
        return read_json(path, WatchLink.model_validate) if path.exists() else WatchLink()
    except UnreadableFile:
        raise ArenaError(f"{path} is damaged. Delete it to get a new watch link.") from None


def save_watch_link(folder: Path, link: WatchLink) -> None:
    replace_json(folder / WATCH_LINK_FILE, link.model_dump())
