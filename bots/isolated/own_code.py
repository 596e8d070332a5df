"""Finds all of a bot's own code, which is what identifies it."""

import ast
import hashlib
import pkgutil
import site
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

import arena
from arena.builds import COMPILED
from arena.loader.own_imports import is_meant, is_on_path, module_file, parsed

# Code that uses one of these may name a module or a file in a string.
_LOADERS = frozenset(
    {"import_module", "__import__", "spec_from_file_location", "run_path", "run_module", "exec"}
)


def is_installed(file: Path) -> bool:
    """Return whether a file belongs to Python, a library or the arena."""
    return any(map(file.is_relative_to, _installed_folders()))


@cache
def _installed_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    root = Path(arena.__file__).resolve().parents[1]
    ours = [root / "arena", root / "spectator", root / "bots" / "__init__.py", COMPILED]
    # Only its subpackages, since a user may keep a bot's files in the checkout's bots/.
    ours += [found.parent for found in root.glob("bots/*/__init__.py")]
    return [*(Path(folder).resolve() for folder in folders), *ours]


def digest_of(file: Path) -> str:
    """Return the hash of a file's contents, or nothing if it cannot be read."""
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return ""


def own_files(bot_file: Path, search_path: Sequence[str], loaded: Iterable[str]) -> list[Path]:
    """Return a bot's file and the user's files that it imports or could, however indirectly.

    `search_path` is its `sys.path`, and `loaded` the files that importing it ran. Those that it
    imports later are found by reading the code.
    """
    folder = str(bot_file.parent)
    elsewhere = [entry for entry in search_path if entry != folder]
    found: set[Path] = set()
    pending = [bot_file, *map(Path, loaded)]
    while pending:
        file = pending.pop().resolve()
        if file not in found and file.is_file() and (file == bot_file or not is_installed(file)):
            found.add(file)
            pending += _imported_by(file, folder, elsewhere)
    return sorted(found)


def _imported_by(file: Path, folder: str, elsewhere: list[str]) -> Iterator[Path]:
    nodes = list(ast.walk(parsed(file)))

    def absolute(name: str) -> Iterator[Path]:
        top = name.partition(".")[0]
        beside = module_file(top, [folder])
        if not is_on_path(top, elsewhere):
            return _along(name, [*elsewhere, folder])
        return _along(name, [folder] if beside and is_meant(beside, top, file) else elsewhere)

    for node in nodes:
        if isinstance(node, ast.Import):
            for each in node.names:
                yield from absolute(each.name)
        elif isinstance(node, ast.ImportFrom):
            for each in node.names:
                name = ".".join(filter(None, (node.module, each.name)))
                package = file.parents[min(node.level, len(file.parents)) - 1]
                yield from _along(name, [str(package)]) if node.level else absolute(name)
    if any(getattr(node, "id", getattr(node, "attr", "")) in _LOADERS for node in nodes):
        for text in _strings(nodes):
            if text.endswith(".py"):
                yield file.parent / text
            elif text.startswith("."):
                yield from _along(text[1:], [str(file.parent)])
            else:
                yield from absolute(text)


def _strings(nodes: list[ast.AST]) -> Iterator[str]:
    """Yield the strings that could name a module or a file. An f-string's start ends in "*"."""
    for node in nodes:
        start = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
        text = start.value if isinstance(start, ast.Constant) else None
        if isinstance(text, str) and 1 < len(text) < 200 and text.isprintable():
            yield text + "*" * (start is not node or text.endswith("."))


def _along(name: str, folders: list[str]) -> Iterator[Path]:
    """Yield the files that importing a dotted name runs. "plans.v*" is each module so begun."""
    part, _, rest = name.partition(".")
    parts = [part]
    if part.endswith("*") and not rest:
        own = [folder for folder in folders if not is_installed(Path(folder).resolve())]
        parts = [found.name for found in pkgutil.iter_modules(own)]
        parts = [found for found in parts if found.startswith(part[:-1])]
    for each in filter(str.isidentifier, parts):
        if spec := PathFinder.find_spec(each, folders):
            if spec.origin:
                yield Path(spec.origin)
            if rest and spec.submodule_search_locations is not None:
                yield from _along(rest, [str(Path(folder, each)) for folder in folders])
