"""A bot is one `decide` method."""

import inspect
from collections.abc import Awaitable
from functools import lru_cache
from hashlib import blake2b
from typing import cast

from arena.engine.registry.actions import Action
from arena.play.game import View


class Bot:
    """The base class of every bot. A subclass has a `decide` method."""

    seed: int = 0  # set before a game, so that a bot that uses chance can be repeatable

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def decide(self, view: View) -> Action | Awaitable[Action]:
        """Return the seat's next action. It is called whenever one is owed, and may be async."""
        raise NotImplementedError(f"{type(self).__name__} needs a decide(self, view) method.")


@lru_cache(maxsize=64)  # asking takes as long as several rolls of a simulated game
def _takes_seed(kind: type) -> bool:
    return "seed" in inspect.signature(kind).parameters


def new_bot(kind: type[Bot], seed: int) -> Bot:
    """Return a new bot with its seed, which its constructor gets too if it takes one."""
    bot = kind(seed=seed) if _takes_seed(cast(type, kind)) else kind()
    bot.seed = seed
    return bot


def seat_seed(game_seed: int | str, seat: str) -> int:
    """Return the seed of a seat's bot. The dice cannot be worked out from it."""
    return int.from_bytes(blake2b(f"{game_seed}/bot/{seat}".encode(), digest_size=6).digest())
