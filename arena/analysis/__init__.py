"""Landing odds, win probability, rollouts, luck and ratings."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.analysis.rollouts.values import compare, rollout

__all__ = ["compare", "rollout"]


def __getattr__(name: str) -> object:
    """Import the rollouts on first use: they load numpy, and most bots need only landing odds."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("arena.analysis.rollouts.values"), name)
