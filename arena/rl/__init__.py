"""Environments to train agents in, and a bot that plays a trained policy. See docs/training.md."""

from arena.extras import needs_extra

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(needs_extra("arena.rl", "rl"), name=error.name) from None

from arena.rl.all_seats import env
from arena.rl.moves import ENCODING_VERSION
from arena.rl.policy_bot import PolicyBot
from arena.rl.single_seat import SingleSeatEnv

__all__ = ["ENCODING_VERSION", "PolicyBot", "SingleSeatEnv", "env"]
