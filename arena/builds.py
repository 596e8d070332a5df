"""Chooses between the source and its compiled build. It runs before the engine is imported.

A compiled wheel has its extension modules beside the source, where Python prefers them. A checkout
keeps them in `build/compiled/`, and uses them only while the source is what they were built from.
"""

import json
import os
import sys
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Final

ROOT: Final = Path(__file__).resolve().parents[1]
COMPILED: Final = ROOT / "build" / "compiled"
MANIFEST: Final = "source.json"  # in COMPILED: the digest of each file that it was built from
PLAIN_VARIABLE: Final = "ARENA_PLAIN"
_LIBRARY: Final = "arena_compiled__mypyc"  # holds the code of every compiled module
_SUFFIX: Final = EXTENSION_SUFFIXES[0]


def choose_build() -> None:
    """Make imports find the compiled modules if they are current and wanted, or else the source."""
    has_extensions = (ROOT / f"arena/engine/table{_SUFFIX}").exists()
    if has_extensions and (plain_is_asked_for() or is_checkout()):
        sys.meta_path.insert(0, _Finder(ROOT, ".py"))
    if plain_is_asked_for() or not is_checkout():
        return
    if has_extensions:
        _stay_plain("The compiled files beside the source are from an earlier `make fast`.")
    elif (COMPILED / MANIFEST).exists():
        if changed := _changed_file():
            _stay_plain(f"{changed} has changed since `make fast`.")
        elif not (COMPILED / f"{_LIBRARY}{_SUFFIX}").exists():
            _stay_plain("`make fast` compiled for another version of Python.")
        else:
            sys.meta_path.insert(0, _Finder(COMPILED, _SUFFIX))


def is_compiled() -> bool:
    """Return whether this process runs the compiled engine."""
    return _LIBRARY in sys.modules


def is_checkout() -> bool:
    """Return whether the arena runs from its repository, and not from an installed wheel."""
    return (ROOT / "mypyc_build").is_dir()


def plain_is_asked_for() -> bool:
    return os.environ.get(PLAIN_VARIABLE, "") not in ("", "0")


def digest_of(file: Path) -> str:
    """Return the hash of a source file, or nothing if it is gone."""
    return sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def _changed_file() -> str | None:
    built_from: dict[str, str] = json.loads((COMPILED / MANIFEST).read_bytes())
    return next((name for name, was in built_from.items() if digest_of(ROOT / name) != was), None)


def _stay_plain(cause: str) -> None:
    fix = "Run `make fast` to compile again, or `make plain` to remove the build."
    print(f"{cause} Running the source as plain Python. {fix}", file=sys.stderr)
    os.environ[PLAIN_VARIABLE] = "1"  # so that workers agree, and do not each say it again


class _Finder:
    """Takes a module of ours from under `folder`, if it has a file there with this suffix."""

    def __init__(self, folder: Path, suffix: str) -> None:
        self._folder, self._suffix = folder, suffix

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != _LIBRARY and not name.startswith(("arena.", "bots.")):
            return None
        file = self._folder / (name.replace(".", "/") + self._suffix)
        return spec_from_file_location(name, file) if file.is_file() else None
