"""Makes a bot and words its crash. A bot's own process imports this, so it loads no library."""

import inspect
import traceback
from functools import lru_cache
from pathlib import Path
from typing import cast

import arena
from arena import Bot


@lru_cache(maxsize=64)  # asking takes as long as several rolls of a simulated game
def _takes_seed(kind: type) -> bool:
    return "seed" in inspect.signature(kind).parameters


def new_bot(kind: type[Bot], seed: int) -> Bot:
    """Return a new bot with its seed, which its constructor gets too if it takes one."""
    bot = kind(seed=seed) if _takes_seed(cast(type, kind)) else kind()
    bot.seed = seed
    return bot


def describe_crash(error: BaseException, source: str = "decide") -> str:
    """Describe an exception, with the last line of the bot's own code that it came through."""
    here = Path(__file__).parent
    ours = [Path(arena.__file__).parent, Path(traceback.__file__).parent]
    ours += [here, here.with_name("isolated")]
    frames = traceback.extract_tb(error.__traceback__)
    ours.append(Path("arena"))  # a compiled module's path is relative
    theirs = [f for f in frames if not any(Path(f.filename).is_relative_to(p) for p in ours)]
    where = "".join(f" ({Path(f.filename).name}, line {f.lineno})" for f in (theirs or frames)[-1:])
    said = traceback.format_exception_only(error)[-1].strip()
    return f"{source} raised {said[:300]}{where}"
