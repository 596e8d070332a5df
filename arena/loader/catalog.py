"""Finds games' folders: shipped, listed in ARENA_GAMES, installed, or named by a path."""

import os
from functools import cache
from pathlib import Path
from typing import Final

from arena.engine.errors import SetupError, did_you_mean, quoted
from arena.files.problems import FileLine
from arena.files.toml_tables import read_toml
from arena.loader.cells import slug

DEFAULT_GAME: Final = "mortgage"
SHIPPED: Final = Path(__file__).resolve().parents[1] / "games"
PICTURES: Final = (".svg", ".png", ".jpg", ".jpeg", ".webp")

# Folders that this process has loaded, by id, so that their code and art can be found again.
loaded_folders: dict[str, Path] = {}


@cache
def shipped_games() -> dict[str, Path]:
    """Return the folders of the games in this package by id, the default game first."""
    folders = sorted(_games_in(SHIPPED), key=lambda folder: folder.name != DEFAULT_GAME)
    return {folder.name: folder for folder in folders}


def offered_games() -> dict[str, Path]:
    """Return the folder of every game that can be named by its id."""
    games = dict(shipped_games())
    for folder in (*_listed_folders(), *_installed_folders()):
        game_id = _declared_id(folder)
        if games.setdefault(game_id, folder) != folder:
            raise SetupError(
                f"The games in {games[game_id]} and {folder} both have the id {game_id}. "
                f"Change the id in {folder / 'game.toml'}."
            )
    return games


def offered_folder(game_id: str) -> Path | None:
    """Return an offered game's folder. A shipped game is found without looking for others."""
    return shipped_games().get(game_id) or offered_games().get(game_id)


def find_folder(id_or_path: str | os.PathLike[str], beside: Path = Path()) -> Path:
    """Return the folder that an id or a path names, or raise SetupError.

    An id wins over a folder of the same name, which ./name reaches. A relative path starts from
    `beside`.
    """
    if isinstance(id_or_path, str) and (offered := offered_folder(id_or_path)):
        return offered
    name = os.fspath(id_or_path)
    path = beside / os.path.expanduser(name)
    folder = path.parent if path.name == "game.toml" else path
    if name and os.path.isfile(folder / "game.toml"):
        return folder
    if name and os.path.isdir(folder):
        raise SetupError(f"{folder} has no game.toml. `arena games new PATH` starts a game.")
    raise SetupError(
        f"There is no game or folder {quoted(name)}. {did_you_mean(name, offered_games())}"
    )


def known_folder(game_id: str) -> Path | None:
    """Return the folder of a game that this process has loaded or that is offered."""
    return loaded_folders.get(game_id) or offered_folder(game_id)


def assets_of(folder: Path) -> dict[str, Path]:
    """Return the only files of a game that a browser may fetch, by their path within it."""
    pictures = [file for file in sorted(folder.glob("art/*")) if file.suffix.lower() in PICTURES]
    files = [file for file in (*pictures, folder / "decorations.js") if file.is_file()]
    inside = [file for file in files if file.resolve().is_relative_to(folder.resolve())]
    return {file.relative_to(folder).as_posix(): file for file in inside}


def find_asset(game_id: str, path: str) -> Path | None:
    """Return the file at a path within a game, if a browser may fetch it."""
    folder = known_folder(game_id)
    return assets_of(folder).get(path) if folder else None


def _games_in(folder: Path) -> list[Path]:
    if (folder / "game.toml").is_file():
        return [folder.resolve()]
    return [file.parent.resolve() for file in sorted(folder.glob("*/game.toml"))]


def _listed_folders() -> list[Path]:
    folders = []
    for entry in os.environ.get("ARENA_GAMES", "").split(os.pathsep):
        if entry := entry.strip():
            path = Path(entry).expanduser()
            if not path.is_dir():
                raise SetupError(
                    f"ARENA_GAMES lists {entry}, which is not a folder. "
                    f"List game folders, or folders of them, separated by '{os.pathsep}'."
                )
            folders += _games_in(path)
    return folders


@cache
def _installed_folders() -> list[Path]:
    """Return the folders of games installed as packages.

    An `arena.games` entry point names a package that is a game folder or holds some.
    """
    from importlib.metadata import entry_points

    folders = []
    for entry in entry_points(group="arena.games"):
        try:
            target = entry.load()
            for path in getattr(target, "__path__", [target]):
                folders += _games_in(Path(path))
        except Exception as error:
            raise SetupError(
                f"The installed game {entry.name} ({entry.value}) cannot be found: {error}. "
                "Its entry point must name a package or a path; mend or uninstall it."
            ) from error
    return folders


def _declared_id(folder: Path) -> str:
    """Return the id in a folder's game.toml.

    A broken game goes by its folder's name, so that asking for it shows its problems.
    """
    settings = read_toml(FileLine(folder / "game.toml", 1, []))
    declared = None if settings is None else settings.values.get("id")
    return declared.strip() if isinstance(declared, str) else slug(folder.name)
