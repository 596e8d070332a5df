"""The two bots that a review needs. The command line hands them in."""

from collections.abc import Callable
from dataclasses import dataclass

from arena.analysis.rollouts.values import bot_label
from arena.play.bot import Bot
from arena.play.game import View


@dataclass(frozen=True, slots=True)
class ReviewBots:
    """The coach, which proposes moves, and the quick bot that plays every seat in rollouts."""

    coach: type[Bot]
    rollout: type[Bot]
    opinion: Callable[[View], float] | None = None  # the coach's of a position; higher is better
    effort: float = 1.0  # the part of the usual rollouts that is played

    def labels(self) -> dict[str, str]:
        """Return their names and revisions, as a review records them."""
        return {"coach": bot_label(self.coach), "rollout_bot": bot_label(self.rollout)}
