"""The bottom rung, and the fuzzer."""

from random import Random

from arena.engine.registry.actions import Action
from arena.play.bot import Bot
from arena.play.view.base_view import View
from arena.testing import random_action


class RandomBot(Bot):
    """Plays any legal action but resigning."""

    def decide(self, view: View) -> Action:
        return random_action(view, Random(f"{self.seed}/{view.version}"))
