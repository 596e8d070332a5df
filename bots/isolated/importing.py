"""Imports a bot's file, in the process that it has to itself."""

import builtins
import hashlib
import importlib.util
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from arena.engine.errors import ArenaError, did_you_mean, quoted
from arena.engine.text import clean_text
from arena.loader.own_imports import is_meant, is_on_path, module_file, redirecting_import
from arena.play.bot import Bot
from bots.isolated.messages import ancestry_of
from bots.isolated.own_code import is_installed

NAMESAKES = "arena_bot_modules"  # the package for helpers that are named like installed modules
_POLICY_BOT = "arena.rl.policy_bot.PolicyBot"  # by name, as importing it needs an extra


def class_in(path: Path, name: str, given: str) -> type[Bot]:
    """Return a Bot class from a user's file, or raise ArenaError saying what is wrong with it.

    `given` is the path as the user wrote it.
    """
    module = _module_at(path, given)
    bots = dict(_bots_in(module))
    if not name:
        own = [key for key, value in bots.items() if value.__module__ == module.__name__]
        raise ArenaError(f"Name the class too, as in {given}:{own[-1] if own else 'Class'}.")
    if name not in bots:
        if isinstance(instance := getattr(module, name, None), Bot):
            fix = f"Name its class, as in {given}:{type(instance).__name__}"
            raise ArenaError(f"{name} in {given} is an instance, and each game makes one. {fix}.")
        if hasattr(module, name):
            raise ArenaError(f"{name} in {given} must be a subclass of arena.Bot.")
        raise ArenaError(f"{given} has no bot called {quoted(name)}. {did_you_mean(name, bots)}")
    kind = bots[name]
    if kind.decide is Bot.decide:
        raise ArenaError(f"{name} in {given} needs a method decide(self, view).")
    try:
        signature = inspect.signature(kind)
        signature.bind(**{"seed": 0} if "seed" in signature.parameters else {})
    except TypeError as error:
        raise ArenaError(f"{name} in {given} may need no argument but seed: {error}.") from None
    return kind


def _bots_in(module: ModuleType) -> Iterator[tuple[str, type[Bot]]]:
    """Yield each bot's class under its name. A PolicyBot is made from a function, so one counts."""
    for name, value in vars(module).items():
        if inspect.isclass(value) and issubclass(value, Bot) and value is not Bot:
            yield name, value
        elif isinstance(value, Bot) and _POLICY_BOT in ancestry_of(type(value)):
            yield name, _class_of_copies(value, name, module)


def _class_of_copies(original: Bot, name: str, module: ModuleType) -> type[Bot]:
    """Return a class whose instances are shallow copies of a bot."""

    def start(bot: Bot) -> None:
        vars(bot).update(vars(original))

    return type(name, (type(original),), {"__init__": start, "__module__": module.__name__})


def _module_at(path: Path, given: str) -> ModuleType:
    name = f"arena_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _open_to_imports(path.parent)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        said = clean_text(traceback.format_exception_only(error)[-1])
        where = f"{given}, line {line}" if line else given
        raise ArenaError(f"Cannot load {where}: {said}") from error
    return module


def _open_to_imports(folder: Path) -> None:
    """Let the bot import the files beside it.

    The folder goes last on the path, so that libraries keep their own modules. A helper that one of
    those would hide is handed to the bot's code alone.
    """
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != folder]
    sys.path.append(str(folder))
    hidden = {
        name: file
        for _, name, _ in pkgutil.iter_modules([str(folder)])
        if is_on_path(name, elsewhere)
        and (file := module_file(name, [str(folder)]))
        and not is_installed(file)
    }
    if not hidden:
        return

    def is_own(name: str, importer: Path) -> bool:
        file = hidden.get(name.partition(".")[0])
        if file is None or not importer.is_relative_to(folder) or is_installed(importer):
            return False
        return is_meant(file, name, importer)

    spec = ModuleSpec(NAMESAKES, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[NAMESAKES] = importlib.util.module_from_spec(spec)
    builtins.__import__ = redirecting_import(NAMESAKES, is_own)
