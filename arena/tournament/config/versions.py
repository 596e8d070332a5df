"""Refuses two versions of a bot if one would run the other's code, which hides any change."""

import ast
import filecmp
import os
from itertools import permutations, takewhile
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.loader.own_imports import parsed
from arena.tournament.plan import Setup


def check_versions(setup: Setup) -> None:
    """Raise ArenaError if a bot's file imports from elsewhere what it has its own copy of."""
    helpers = {}
    for given, names in setup.helpers.items():
        file = Path(given.replace("\\", "/")).expanduser().resolve()
        helpers[file] = {(file.parent / name).resolve() for name in names}
    for file, other in permutations(helpers, 2):
        if own := _unused_package(file, other, helpers) or _unused_module(file, other, helpers):
            root = os.path.commonpath([own.parent, file.parent])
            raise ArenaError(
                f"{file} imports another copy of {own}, so it would not play as that version. "
                f"Name a file in {root} that imports the bot's class, and do the same for the "
                "other version. Neither then needs to be installed or on PYTHONPATH."
            )


def _unused_package(file: Path, other: Path, helpers: dict[Path, set[Path]]) -> Path | None:
    """Return the package that the file is in, if importing its name gives another copy."""
    package, twin = _package_of(file), _package_of(other)
    if package is None or twin is None or package == twin or package.name != twin.name:
        return None
    is_own = package / "__init__.py" in helpers[file] | {file}
    # `bots` is the arena's own, which both are meant to share.
    return package if not is_own and package.name in _imports(file) - {"bots"} else None


def _unused_module(file: Path, other: Path, helpers: dict[Path, set[Path]]) -> Path | None:
    """Return the file's own, differing copy of a module that it takes from the other version."""
    for shared in sorted(helpers[file] & helpers[other]):
        own = (file.parent / os.path.relpath(shared, other.parent)).resolve()
        is_unused = own.is_file() and own not in helpers[file] | {file}
        if is_unused and not filecmp.cmp(own, shared, shallow=False):
            return own
    return None


def _package_of(file: Path) -> Path | None:
    """Return the outermost package that holds a file, if any does."""
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents))
    return packages[-1] if packages else None


def _imports(file: Path) -> set[str]:
    """Return the top-level names that a file imports."""
    names = []
    for node in ast.walk(parsed(file)):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}
