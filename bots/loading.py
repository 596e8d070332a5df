"""Turns a PLAYER, as the command line and tournament files write it, into a SeatPlayer."""

import os
from collections.abc import Mapping
from pathlib import Path

from arena.engine.errors import ArenaError, closest, quoted
from arena.play.bot import Bot
from arena.players.protocol import SeatPlayer
from arena.players.revision import BotRevision
from arena.players.spec import PROVIDERS, PlayerSpec
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from bots.isolated.file_bot import FileBot, load_file_bot
from bots.isolated.messages import ancestry_of
from bots.isolated.player import FileBotPlayer
from bots.reference import REFERENCE, SLOW
from bots.runtime.bot_player import BotPlayer

LLM_FORMS = " or ".join(f"{provider}:MODEL" for provider in PROVIDERS)
_REVISIONS = {
    ancestry_of(kind)[0]: BotRevision(name, kind.revision) for name, kind in REFERENCE.items()
}


def make_player(spec: PlayerSpec | str) -> SeatPlayer:
    """Return the player that a spec names, without using the network.

    Raise ArenaError for an unknown bot, a broken file or a missing key.
    """
    if isinstance(spec, str):
        spec = PlayerSpec.model_construct(player=spec.strip())
    if spec.is_llm:
        from bots.llm.player import LlmPlayer

        return LlmPlayer(spec)
    bot = find_bot(spec.player)
    if isinstance(bot, FileBot):
        return FileBotPlayer(bot)
    return BotPlayer(bot, trusted=True, slow=issubclass(bot, SLOW))


def make_without_key(spec: PlayerSpec) -> SeatPlayer:
    """Return a player as make_player does, but a banker in a model's place, which needs no key."""
    if not spec.is_llm:
        return make_player(spec)
    from bots.llm.checks import check_settings

    check_settings(spec)
    return make_player("banker")


async def check_player(
    spec: PlayerSpec | str, spending_cap: SpendingCap | None = None
) -> SeatUsage:
    """Raise ArenaError as make_player does, or if a provider refuses key, model or settings.

    Return what the check used: it may call the model, if the spending cap allows.
    """
    player = make_player(spec)
    if not isinstance(player, BotPlayer | FileBotPlayer):
        from bots.llm.player import LlmPlayer

        assert isinstance(player, LlmPlayer)
        return await player.check(spending_cap)
    return SeatUsage()


def find_bot(player: str) -> type[Bot] | FileBot:
    """Return a reference bot by its name, or the bot that path/to/file.py:Class names."""
    if player.lower() in REFERENCE:
        return REFERENCE[player.lower()]
    path, colon, name = player.rpartition(":")
    if player.endswith(".py"):
        return load_file_bot(player, "")
    if colon and path.endswith(".py"):
        return load_file_bot(path, name)
    raise ArenaError(f"There is no bot called {quoted(player)}. {_advice(player)}")


def revision_of(bot: type[Bot] | FileBot) -> BotRevision | None:
    """Return the revision of the reference bot that a bot is or most nearly subclasses, if any."""
    ancestry = bot.ancestry if isinstance(bot, FileBot) else ancestry_of(bot)
    return next(filter(None, map(_REVISIONS.get, ancestry)), None)


def player_revision(player: SeatPlayer) -> BotRevision | None:
    """Return `revision_of` a player's bot, or None for a model."""
    if isinstance(player, FileBotPlayer):
        return revision_of(player.bot)
    return revision_of(player.kind) if isinstance(player, BotPlayer) else None


def own_code(player: SeatPlayer) -> Mapping[Path, str]:
    """Return the digest of each of the user's files that a player runs."""
    return player.bot.code if isinstance(player, FileBotPlayer) else {}


def load_failure(player: SeatPlayer) -> str:
    """Return how importing a bot's file ended its process, or nothing if it can play."""
    return str(player.bot.load_failure or "") if isinstance(player, FileBotPlayer) else ""


def _advice(player: str) -> str:
    """Return a sentence that helps with a name which is no bot's."""
    provider, colon, model = player.partition(":")
    if provider in PROVIDERS:
        return "Only bots can play here." if colon else f"Name the model: {provider}:MODEL."
    if player == "remote":
        return "A remote agent plays only in a tournament, a gauntlet, a comparison or an exam."
    if colon and os.path.isfile(f"{provider}.py"):
        return f"Did you mean {provider}.py:{model}?"
    meant = closest(provider, PROVIDERS if colon else [*REFERENCE, "remote"])
    if meant is None:
        return f"Choose from {', '.join(REFERENCE)}, path/to/file.py:Class, {LLM_FORMS}."
    return f"Did you mean {meant}{colon}{model}?"
