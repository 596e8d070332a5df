"""The two bots that a review needs. The command line hands them in."""

from dataclasses import dataclass

from arena.analysis.rollouts.values import bot_label
from arena.play.bot import Bot


@dataclass(frozen=True, slots=True)
class ReviewBots:
    """The coach, which proposes moves, and the quick bot that plays every seat in rollouts."""

    coach: type[Bot]
    rollout: type[Bot]

    def labels(self) -> dict[str, str]:
        """Return their names and revisions, as a review records them."""
        return {"coach": bot_label(self.coach), "rollout_bot": bot_label(self.rollout)}
