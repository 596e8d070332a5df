"""Keeps each game folder's Python in a package of its own, so that no two games share a module."""

import builtins
import hashlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Final

from arena.loader.own_imports import is_meant, is_on_path, module_file, redirecting_import

PACKAGE_PREFIX: Final = "arena_game_"

_folders: dict[str, Path] = {}  # by package


def package_for(folder: Path, name: str) -> str:
    """Return the name of a package for this folder and edit."""
    package = PACKAGE_PREFIX + hashlib.sha256(f"{folder}{name}".encode()).hexdigest()[:16]
    if package not in _folders:
        if not _folders:
            sys.meta_path.insert(0, _GameFinder())
        _folders[package] = folder
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = module_from_spec(spec)
        sys.path_importer_cache.pop(str(folder), None)  # its list of files may be out of date
    return package


class _GameFinder:
    """Has the modules of games' packages loaded by `_GameLoader`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in _folders else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _GameLoader(name, spec.loader.path)
        return spec


class _GameLoader(SourceFileLoader):
    """Runs a game's module, in which even a plain `import helper` gets that game's own."""

    def exec_module(self, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        own_import = redirecting_import(package, partial(_is_own, package))
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
        super().exec_module(module)

    def set_data(self, path: str, data: object, *, _mode: int = 0) -> None:
        """Keep no bytecode, which would hide an edit made within the same second."""


def _is_own(package: str, name: str, importer: Path) -> bool:
    """Return whether a module is in the game's folder, or in one within it that is on the path."""
    top, own, elsewhere = name.partition(".")[0], sys.modules[package].__path__, []
    for entry in (Path(entry).resolve() for entry in sys.path):
        games = [] if entry.is_relative_to(sys.prefix) else _games_holding(entry)
        if not games:
            elsewhere.append(str(entry))
        elif package in games and str(entry) not in own:
            own.append(str(entry))
    if top == "arena" or PathFinder.find_spec(top, own) is None:
        return False
    file = module_file(top, own)
    return not is_on_path(top, elsewhere) or (file is not None and is_meant(file, name, importer))


def _games_holding(path: Path) -> list[str]:
    return [package for package, folder in _folders.items() if path.is_relative_to(folder)]
