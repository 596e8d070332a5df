"""A bot is one `decide` method."""

from collections.abc import Awaitable
from hashlib import blake2b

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


def seat_seed(game_seed: int | str, seat: str) -> int:
    """Return the seed of a seat's bot. The dice cannot be worked out from it."""
    return int.from_bytes(blake2b(f"{game_seed}/bot/{seat}".encode(), digest_size=6).digest())
