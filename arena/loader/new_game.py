"""Starts a new game as a copy of another."""

import re
from pathlib import Path

import tomlkit

from arena.engine.errors import SetupError
from arena.engine.model.definition import Definition
from arena.files.bounded import MB, read_bytes
from arena.files.text import read_text
from arena.loader import catalog
from arena.loader.cells import slug
from arena.loader.extends import GameLayer, GameSource, read_source
from arena.loader.loading import load_game

# What a game.toml can amend in each file. A copy of the file must keep all of its amendments.
_AMENDED_BY = {"board.csv": "tiles", "decks.toml": "cards"}
_MAX_COPIED_BYTES = 100 * MB  # of each file


def copy_game(original: str, target: Path) -> str:
    """Write a working copy of a game, with its own board and decks to edit, and return its id."""
    definition = load_game(original)
    source = read_source(catalog.find_folder(original), [])
    game_id = slug(target.resolve().name) or "game"
    while game_id in catalog.shipped_games() or any(game_id == each.id for each in source.layers):
        game_id = f"my-{game_id}"
    files = _own_files(source) | _inherited_files(source)
    files[Path("game.toml")] = _settings(source, definition, game_id).encode()
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise SetupError(f"{target} already exists. Name a new or empty folder.")
        for name, content in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(content)
    except OSError as error:
        raise SetupError(f"{target} cannot be written ({error.strerror}).") from None
    return game_id


def _own_files(source: GameSource) -> dict[Path, bytes]:
    folder = source.own.folder
    package = re.escape(f"arena.games.{folder.name}").encode()
    files = {}
    for file in folder.rglob("*"):
        name = file.relative_to(folder)
        if _is_compiled_source(file):  # it would hide the author's edits
            continue
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            files[name] = read_bytes(file, _MAX_COPIED_BYTES)
            if file.suffix == ".py":  # the copy must import its own files, not the original's
                files[name] = re.sub(rb"\bfrom %b\b\.?" % package, b"from .", files[name])
    return files


def _is_compiled_source(file: Path) -> bool:
    source = file.with_name(f"{file.name.partition('.')[0]}.py")
    return file.suffix in (".so", ".pyd") and source.exists()


def _inherited_files(source: GameSource) -> dict[Path, bytes]:
    files = {}
    for name, table in _AMENDED_BY.items():
        *earlier, _ = layers = source.layers_from(name)
        place = layers[0].file(name)
        if place and not any(table in layer.settings for layer in earlier):
            files[Path(name)] = read_bytes(place.file, _MAX_COPIED_BYTES)
    return files


def _settings(source: GameSource, original: Definition, game_id: str) -> str:
    """Return the copy's game.toml.

    It spells out all that was inherited, unless there is code or art to go on inheriting.
    """
    settings = tomlkit.parse(read_text(source.own.folder / "game.toml"))
    settings["id"] = game_id
    settings["name"] = game_id.replace("-", " ").title()
    parents = source.layers[:-1]
    if all(map(_is_plain, parents)):
        for parent in reversed(parents):
            for key, value in parent.settings.values.items():
                if key != "options":  # some are not inherited
                    settings.setdefault(key, value)
        for table, values in (("options", original.options), ("anchors", original.anchors)):
            for key, value in values.items():
                settings.setdefault(table, {}).setdefault(key, value)
        settings.pop("extends", None)
    elif not catalog.offered_folder(source.own.settings.text("extends")):
        settings["extends"] = parents[-1].folder.resolve().as_posix()
    return tomlkit.dumps(settings)


def _is_plain(layer: GameLayer) -> bool:
    has_files = any(map(layer.file, ("rules.py", "theme.toml", "decorations.js", "art")))
    return not has_files and not any(key in layer.settings for key in ("tiles", "cards", "colours"))
