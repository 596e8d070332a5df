"""Makes a bot and words its crash. A bot's own process imports this, so it loads no library."""

import traceback
from pathlib import Path

import arena
from arena.play.bot import new_bot

__all__ = ["describe_crash", "new_bot", "where_raised"]


def describe_crash(error: BaseException, source: str = "decide") -> str:
    """Describe an exception, with the last line of the bot's own code that it came through."""
    said = traceback.format_exception_only(error)[-1].strip()
    return f"{source} raised {said[:300]}{where_raised(error)}"


def where_raised(error: BaseException) -> str:
    """Return " (FILE, line N)", or nothing if the exception came through none of the bot's code."""
    here = Path(__file__).parent
    ours = [Path(arena.__file__).parent, Path(traceback.__file__).parent]
    ours += [here, here.with_name("isolated"), here.with_name("simulator")]
    ours += [Path("arena"), Path("bots/simulator")]  # a compiled module's path is relative
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not any(Path(f.filename).is_relative_to(p) for p in ours)]
    return "".join(f" ({Path(f.filename).name}, line {f.lineno})" for f in theirs[-1:])
