"""Follows `extends` from a game's folder, reading the game.toml of each folder on the way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final

from arena.engine.errors import SetupError, quoted
from arena.files.problems import FileLine, Problem
from arena.files.toml_tables import TomlTable, read_toml
from arena.loader.catalog import find_folder
from arena.loader.cells import ID, ID_RULE, slug
from arena.loader.limits import MAX_LAYERS

FOLDER_FORMAT: Final = 1
_KEYS: Final = (
    *("format", "id", "name", "blurb", "extends", "options", "anchors", "loops", "junctions"),
    *("entrances", "buildings", "tiles", "cards", "layout", "bands", "aspect", "theme", "colours"),
)


@dataclass(frozen=True, slots=True)
class GameLayer:
    """One folder in a chain of games that extend each other."""

    id: str
    folder: Path
    settings: TomlTable  # its game.toml

    def file(self, name: str) -> FileLine | None:
        """Return the first line of a file in this folder, or None if there is no such file."""
        path = self.folder / name
        return FileLine(path, 1, self.settings.place.problems) if path.exists() else None


@dataclass(frozen=True, slots=True)
class GameSource:
    """A game's folder and all the folders that it extends."""

    layers: list[GameLayer]  # the game itself is last, after all that it extends
    complete: bool  # False if a game.toml could not be read or found

    @property
    def own(self) -> GameLayer:
        return self.layers[-1]

    def code_place(self) -> FileLine:
        """Return where to report a failure that leaves no trace of the author's code."""
        return self.own.file("rules.py") or self.own.settings.place

    def settings_for(self, key: str) -> TomlTable:
        """Return the game.toml whose value for `key` counts."""
        found = (layer.settings for layer in reversed(self.layers) if key in layer.settings)
        return next(found, self.own.settings)

    def merged(self, table: str) -> dict[str, TomlTable]:
        """For each key of a table that games add to, return the table whose value counts."""
        tables = [layer.settings.table(table) for layer in self.layers]
        return {key: each for each in tables for key in each}

    def layers_from(self, name: str) -> list[GameLayer]:
        """Return the layer whose file of that name counts, then those that may amend it."""
        holders = [i for i, layer in enumerate(self.layers) if layer.file(name)]
        return self.layers[max(holders, default=0) :]


def read_source(folder: Path, problems: list[Problem]) -> GameSource:
    """Read a game's game.toml and those that it extends, adding what is wrong to `problems`."""
    layers: list[GameLayer] = []
    while True:
        place = FileLine(folder / "game.toml", 1, problems)
        settings = read_toml(place)
        layers.insert(0, _layer(folder, TomlTable({}, place, {}) if settings is None else settings))
        if settings is None or not _is_readable(settings):
            return GameSource(layers, complete=False)
        settings.allow(_KEYS)
        if not (parent := settings.text("extends")):
            return GameSource(layers, complete=True)
        try:
            folder = find_folder(parent, beside=folder)
        except SetupError as error:
            settings.at("extends").report("extends names no game.", str(error))
            return GameSource(layers, complete=False)
        if any(folder.samefile(layer.folder) for layer in layers):
            cause = f"Extending {quoted(parent)} goes round in a circle."
            settings.at("extends").report(cause, "Extend another game, or none.")
            return GameSource(layers, complete=False)
        if len(layers) == MAX_LAYERS:
            cause = f"Over {MAX_LAYERS} games extend one another."
            settings.at("extends").report(cause, "Merge some of them.")
            return GameSource(layers, complete=False)


def _layer(folder: Path, settings: TomlTable) -> GameLayer:
    game_id = settings.text("id", slug(folder.resolve().name) or "game")
    if not ID.match(game_id):
        settings.at("id").report(f"{quoted(game_id)} cannot be a game's id.", ID_RULE)
    return GameLayer(game_id, folder, settings)


def _is_readable(settings: TomlTable) -> bool:
    version = settings.whole_number("format", 1, 1, 1_000_000)
    if version > FOLDER_FORMAT:
        cause = f"This game is in format {version}, and this release reads format {FOLDER_FORMAT}."
        settings.at("format").report(cause, "Upgrade Mortgage Arena.")
    return version <= FOLDER_FORMAT
