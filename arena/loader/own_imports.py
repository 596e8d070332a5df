"""Gives the code in a user's folder its own modules, whatever else has their names."""

import ast
import builtins
import importlib
import symtable
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

Import = Callable[..., ModuleType]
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
    try:
        source = decode_source(file.read_bytes())
        tree, taken = ast.parse(source), _names_taken(name, ast.parse(importer.read_bytes()))
        symbols = symtable.symtable(source, file.name, "exec").get_symbols()
    except (OSError, SyntaxError, ValueError):
        return False
    if file == importer or any(map(_is_bot_class, tree.body)):
        return False
    offered = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    if file.stem == "__init__":
        offered |= {each.stem for each in file.parent.iterdir()}
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    return has_star or not taken or not taken.isdisjoint(offered)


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
