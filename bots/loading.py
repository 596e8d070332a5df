"""Turns a PLAYER, as the command line and tournament files write it, into a SeatPlayer."""

import hashlib
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType

from arena.engine.errors import ArenaError, closest, did_you_mean, quoted
from arena.engine.text import clean_text
from arena.play.bot import Bot
from arena.players.protocol import SeatPlayer
from arena.players.spec import PROVIDERS, PlayerSpec
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from bots.reference import REFERENCE
from bots.runtime.bot_player import BotPlayer

LLM_FORMS = " or ".join(f"{provider}:MODEL" for provider in PROVIDERS)


def make_player(spec: PlayerSpec | str) -> SeatPlayer:
    """Return the player that a spec names, without using the network.

    Raise ArenaError for an unknown bot, a broken file or a missing key.
    """
    if isinstance(spec, str):
        spec = PlayerSpec.model_construct(player=spec.strip())
    if spec.is_llm:
        from bots.llm.player import LlmPlayer

        return LlmPlayer(spec)
    kind = bot_class(spec.player)
    return BotPlayer(kind, trusted=kind in REFERENCE.values())


async def check_player(
    spec: PlayerSpec | str, spending_cap: SpendingCap | None = None
) -> SeatUsage:
    """Raise ArenaError as make_player does, or if a provider refuses key, model or settings.

    Return what the check used: it may call the model, if the spending cap allows.
    """
    player = make_player(spec)
    if not isinstance(player, BotPlayer):
        from bots.llm.player import LlmPlayer

        assert isinstance(player, LlmPlayer)
        return await player.check(spending_cap)
    return SeatUsage()


def bot_class(player: str) -> type[Bot]:
    """Return a reference bot by its name, or the class that path/to/file.py:Class names."""
    if player.lower() in REFERENCE:
        return REFERENCE[player.lower()]
    path, colon, name = player.rpartition(":")
    if player.endswith(".py"):
        return _class_in(Path(player), None)
    if colon and path.endswith(".py"):
        return _class_in(Path(path), name)
    raise ArenaError(f"There is no bot called {quoted(player)}. {_advice(player)}")


def _advice(player: str) -> str:
    """Return a sentence that helps with a name which is no bot's."""
    provider, colon, model = player.partition(":")
    if provider in PROVIDERS:
        return "Only bots can play here." if colon else f"Name the model: {provider}:MODEL."
    if player == "remote":
        return "A remote agent plays only in a tournament or a gauntlet."
    meant = closest(provider, PROVIDERS if colon else [*REFERENCE, "remote"])
    if meant is None:
        return f"Choose from {', '.join(REFERENCE)}, path/to/file.py:Class, {LLM_FORMS}."
    return f"Did you mean {meant}{colon}{model}?"


def _class_in(path: Path, name: str | None) -> type[Bot]:
    """Return a Bot class from a user's file, or raise ArenaError saying what is wrong with it."""
    module = _module_at(path)
    bots = {
        key: value
        for key, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, Bot) and value is not Bot
    }
    if not name:
        own = [key for key, value in bots.items() if value.__module__ == module.__name__]
        raise ArenaError(f"Name the class too, as in {path}:{own[-1] if own else 'Class'}.")
    if name not in bots:
        if hasattr(module, name):
            raise ArenaError(f"{name} in {path} must be a subclass of arena.Bot.")
        raise ArenaError(f"{path} has no bot called {quoted(name)}. {did_you_mean(name, bots)}")
    kind = bots[name]
    if kind.decide is Bot.decide:
        raise ArenaError(f"{name} in {path} needs a method decide(self, view).")
    try:
        signature = inspect.signature(kind)
        signature.bind(**{"seed": 0} if "seed" in signature.parameters else {})
    except TypeError as error:
        raise ArenaError(f"{name} in {path} may need no argument but seed: {error}.") from None
    return kind


def _module_at(given: Path) -> ModuleType:
    """Import a user's file, once."""
    path = given.expanduser().resolve()
    if not path.is_file():
        beside = [found.name for found in path.parent.glob("*.py")]
        advice = f" {did_you_mean(path.name, beside)}" if beside else ""
        raise ArenaError(f"There is no file {given}.{advice}")
    # Named after the whole path, since two entrants may each bring a bot.py.
    name = f"arena_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        said = clean_text(traceback.format_exception_only(error)[-1])
        where = f"{given}, line {line}" if line else given
        raise ArenaError(f"Cannot load {where}: {said}") from None
    return module
