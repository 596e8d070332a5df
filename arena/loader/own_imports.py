"""Gives the code in a user's folder its own modules, whatever else has their names."""

import ast
import builtins
import importlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.files.bounded import MB, UnreadableFile, read_bytes

Import = Callable[..., ModuleType]
MAX_PARSED_BYTES = 2 * MB  # a larger file is a table of data, and parsing it would take gigabytes
_usual_import = builtins.__import__


def redirecting_import(package: str, is_own: Callable[[str, Path], bool]) -> Import:
    """Return an `__import__` that takes a module from `package` if `is_own(name, importer)`."""
    answers: dict[tuple[str, str], bool] = {}

    def own_import(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top, importer = name.partition(".")[0], (globals or {}).get("__file__")
        if not level and isinstance(importer, str):
            if (name, importer) not in answers:
                answers[name, importer] = is_own(name, Path(importer))
            if answers[name, importer]:
                module = _usual_import(f"{package}.{name}", globals, locals, fromlist)
                return module if fromlist else importlib.import_module(f"{package}.{top}")
        return _usual_import(name, globals, locals, fromlist, level)

    return own_import


def module_file(name: str, folders: Sequence[str]) -> Path | None:
    """Return the file of a module or package in these folders, without running it."""
    spec = PathFinder.find_spec(name, list(folders))
    return Path(spec.origin) if spec and spec.origin else None


def is_on_path(name: str, folders: Sequence[str]) -> bool:
    """Return whether Python has such a module of its own, or finds one in these folders."""
    ours = name in ("arena", "bots", "spectator")  # an editable install may be in no folder
    return ours or name in sys.stdlib_module_names or module_file(name, folders) is not None


def is_meant(file: Path, name: str, importer: Path) -> bool:
    """Return whether `import name` means the user's `file` rather than an installed namesake.

    It does if the file has something that the importer takes from that module. A bot's file never
    does: an entrant called random.py must not replace Python's for the bots beside it.
    """
    if inner := name.split(".")[1:]:
        return file.stem == "__init__" and any(f.stem == inner[0] for f in file.parent.iterdir())
    tree, taken = parsed(file), _names_taken(name, parsed(importer))
    if file == importer or any(map(_is_bot_class, tree.body)):
        return False
    offered = set(_names_bound(tree))
    if file.stem == "__init__":
        offered |= {each.stem for each in file.parent.iterdir()}
    return "*" in offered or not taken or not taken.isdisjoint(offered)


def parsed(file: Path) -> ast.Module:
    """Return a file's syntax tree, which is empty if it is compiled, broken or very large."""
    try:
        with warnings.catch_warnings(action="ignore"):  # importing it shows them
            return ast.parse(read_bytes(file, MAX_PARSED_BYTES))
    except (UnreadableFile, SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _names_bound(node: ast.AST) -> Iterator[str]:
    """Yield the names that some code assigns, defines or imports at its top level."""
    for inner in ast.iter_child_nodes(node):
        if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield inner.name
        elif isinstance(inner, ast.alias):
            yield inner.asname or inner.name
        elif isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
            yield inner.id
        else:
            yield from _names_bound(inner)


def _is_bot_class(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and "Bot" in (
        ast.unparse(base).rpartition(".")[2] for base in node.bases
    )


def _names_taken(module: str, tree: ast.AST) -> set[str]:
    """Return the attributes and submodules of a module that some code names."""
    taken: set[str] = set()
    aliases = {module}
    for node in ast.walk(tree):
        dotted = []
        if isinstance(node, ast.Import):
            dotted = [each.name for each in node.names]
            aliases |= {each.asname for each in node.names if each.asname and each.name == module}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            dotted = [f"{node.module}.{each.name}" for each in node.names]
        taken |= {each.split(".")[1] for each in dotted if each.startswith(f"{module}.")}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in aliases:
            taken.add(node.attr)
    return taken - {"*"}
