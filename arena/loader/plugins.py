"""Loads a game's rules.py. Stored games know it by the game's id, never by a path."""

import hashlib
import importlib
import traceback
from pathlib import Path
from typing import Final

from arena.engine.model.definition import Plugin
from arena.files.bounded import MB, UnreadableFile, read_bytes
from arena.files.problems import FileLine, Problem
from arena.loader.catalog import SHIPPED, known_folder
from arena.loader.errors import GameError
from arena.loader.game_modules import package_for

_MAX_CODE_BYTES: Final = 10 * MB

_loaded: dict[str, Plugin] = {}


def find_plugin(name: str) -> Plugin:
    """Return the code as it was loaded under this name, or else that game's code as it is now."""
    if name == "speed_die":
        from arena.engine.variants import speed_die

        return Plugin(name, speed_die.register)
    if name in _loaded:
        return _loaded[name]
    game_id = name.partition("@")[0]
    folder = known_folder(game_id)
    if folder is None or not (folder / "rules.py").is_file():
        return Plugin(name, None)
    problems: list[Problem] = []
    plugin = load_plugin(game_id, FileLine(folder / "rules.py", 1, problems))
    if plugin is None:
        raise GameError(folder, problems)
    return Plugin(name, plugin.register)


def load_plugin(game_id: str, place: FileLine) -> Plugin | None:
    """Import the rules.py at `place`, or report why it cannot be used and return None."""
    folder = place.file.parent.resolve()
    try:
        if folder.parent == SHIPPED:
            name, package = game_id, f"arena.games.{folder.name}"
        else:
            name = f"{game_id}@{_digest(folder)}"
            package = package_for(folder, name)
        register = getattr(importlib.import_module(f"{package}.rules"), "register", None)
    except UnreadableFile as error:
        FileLine(error.path, 1, place.problems).report(error.cause, error.fix)
        return None
    except (Exception, SystemExit) as error:
        report_crash(error, place)
        return None
    if not callable(register):
        place.report("There is no register function.", "Add one: def register(rules): ...")
        return None
    _loaded[name] = Plugin(name, register)
    return _loaded[name]


def report_crash(error: BaseException, place: FileLine) -> None:
    """Report an exception at the last line of the author's code that ran, or else at `place`."""
    folder = place.file.parent
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    for filename, line in frames:
        if Path(filename).is_relative_to(folder.resolve()):
            file = folder / Path(filename).relative_to(folder.resolve())
            place = FileLine(file, line or 1, place.problems)
    fix = "Mend the code." if place.file.suffix == ".py" else "Mend the game and check it again."
    place.report(f"{type(error).__name__}: {str(error).rstrip('.')}.", fix)


def _digest(folder: Path) -> str:
    sources = b"\0".join(read_bytes(file, _MAX_CODE_BYTES) for file in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
