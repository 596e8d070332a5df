"""The server's own replay page with its scripts, styles and pictures, as files for a site."""

import hashlib
from pathlib import Path
from urllib.parse import unquote

import spectator
from arena.engine.model.definition import Json
from arena.loader.catalog import find_asset
from arena.loader.look.themes import stylesheet
from arena.publish.pages import site_environment

ART = "game-assets"
_STATIC = Path(spectator.__file__).parent / "static"


def replay_page_files() -> dict[str, bytes]:
    """Return replay.html and all that it may load but for games, by path in the site."""
    files = {
        f"static/{file.relative_to(_STATIC).as_posix()}": file.read_bytes()
        for file in sorted(_STATIC.rglob("[!.]*"))
        if file.is_file()
    }
    template = site_environment().get_template("published_replay.html")
    page = template.render(root="./", embedded=False)
    return files | {"themes.css": stylesheet().encode(), "replay.html": page.encode()}


def digest_of(files: dict[str, bytes]) -> str:
    """Return a hash of the scripts. Newer ones may need more of a game's file."""
    scripts = (data for name, data in files.items() if name.endswith(".js"))
    return hashlib.sha256(b"".join(scripts)).hexdigest()


def art_of(look: Json) -> list[str]:
    """Return the paths in the site of the pictures and decorations in a game's look."""
    addresses = [*look.get("art", {}).values(), *look.get("decorations", ())]
    return [unquote(address).lstrip("/") for address in addresses]


def find_art(name: str) -> Path | None:
    """Return the file on this machine for one of those paths."""
    game, _, path = name.removeprefix(f"{ART}/").partition("/")
    return find_asset(game, path) if name.startswith(f"{ART}/") else None
