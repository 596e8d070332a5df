"""The `random` bot, the ladder's bottom rung. It is also the fuzzer."""

from random import Random
from typing import ClassVar

from mypy_extensions import mypyc_attr

from arena import Action, Bot, View
from arena.testing import random_action


@mypyc_attr(allow_interpreted_subclasses=True)
class RandomBot(Bot):
    """Plays any legal action but resigning."""

    revision: ClassVar[int] = 1

    def decide(self, view: View) -> Action:
        return random_action(view, Random(f"{self.seed}/{view.version}"))
